"""Passes that trade accuracy for size and speed."""
