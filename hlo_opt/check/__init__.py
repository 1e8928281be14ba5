"""Shows that two programs give the same results, or finds the rewrite that changed them."""
