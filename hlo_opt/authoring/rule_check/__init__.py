"""Looks for a program on which a rule is wrong, among those made from its own pattern."""
