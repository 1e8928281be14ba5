"""Forms of ops that some targets lack, and their expansions, one family a file."""
