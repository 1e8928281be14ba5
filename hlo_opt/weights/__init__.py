"""Weights on their way into a program from a checkpoint, and out of it into an archive."""
