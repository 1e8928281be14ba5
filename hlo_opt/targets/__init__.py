"""Targets: what a compiler takes, and the rules that remove what it does not."""
