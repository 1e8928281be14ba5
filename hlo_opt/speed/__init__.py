"""Measures programs on a real compiler: `--benchmark` and `--tune`."""
