"""The layer over jaxlib's MLIR bindings: contexts, reading, writing, types and constants."""
