"""Puts an optimised program back into its `jax.export.Exported`."""
