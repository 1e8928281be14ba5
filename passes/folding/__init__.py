"""Constant folding: an evaluator on NumPy, by family of ops, and the rules that call it."""
