"""The forms that a compiler may be faster at, and the pass that chooses among them."""
