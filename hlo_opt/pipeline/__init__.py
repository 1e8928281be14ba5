"""Pipelines: the registry of passes, their syntax, and running them on a module."""
