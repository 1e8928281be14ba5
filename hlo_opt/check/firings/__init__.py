"""Checks each rewrite by itself, on the ops that it matched. Start at `checker.py`."""
