"""The rules of `simplify`, one family a file."""
