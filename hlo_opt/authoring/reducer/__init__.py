"""Shrinks a program while it stays interesting: the work behind `hlo-reduce`."""
