"""The algorithms of linear algebra, as loops whose code does not grow with the matrix."""
