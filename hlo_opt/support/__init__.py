"""What every layer uses, and what has nothing to do with MLIR."""
