"""Optimise a program with Enzyme-JAX, in the Python that has it: `run_enzyme.py INPUT OUTPUT`."""

import sys
from importlib import import_module
from pathlib import Path


def optimize(text: str) -> str:
    """Run the default passes, the same with shape ops pushed down instead of up, and `cse`."""
    enzyme = import_module("enzyme_ad.jax")  # Untyped, and absent where this file is checked.
    pipeline = [
        enzyme.primitives.optimization_passes(),
        enzyme.primitives.optimization_passes(transpose_propagate="down", reshape_propagate="down"),
        "cse",
    ]
    _entry, result = enzyme.enzyme_call.run_pass_pipeline([], text, ",".join(pipeline))
    return str(result)


if __name__ == "__main__":
    source, output = map(Path, sys.argv[1:])
    output.write_text(optimize(source.read_text(encoding="utf-8")), encoding="utf-8")
