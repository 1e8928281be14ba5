"""The parts of a description, as its JSON has them."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Provenance:
    """Of the input. What the file does not show is None."""

    format: str
    stablehlo_version: str | None
    producer: str | None = None
    producer_version: str | None = None
    evidence: str | None = None
    """What in the file shows the producer."""


@dataclass(frozen=True)
class Tensor:
    name: str | None
    dtype: str
    shape: list[int | str] | None
    """A dynamic extent is JAX's expression for it, or else "?". None if the rank is not known."""
    bytes: int | None


@dataclass(frozen=True)
class EntryPoint:
    name: str
    arguments: list[Tensor]
    results: list[Tensor]


@dataclass(frozen=True)
class Weights:
    """Tensors of one element type."""

    count: int
    bytes: int


@dataclass(frozen=True)
class Ops:
    """Ops of one kind."""

    count: int
    flops: int


@dataclass(frozen=True)
class Fit:
    """What `check-target` would say."""

    takes: bool
    refuses: dict[str, int]
    """How many ops have each thing that the target cannot take."""
    must_know: list[str]
    """The custom calls that it lets through, though it does not list them."""


@dataclass(frozen=True)
class Facts:
    provenance: Provenance
    entry_points: list[EntryPoint]
    symbolic_sizes: list[str]
    weights: dict[str, dict[str, Weights]]
    """Under "constants" and "arguments", by element type."""
    ops: dict[str, Ops]
    flops: int
    uncounted: dict[str, int]
    custom_calls: dict[str, int]
    composites: dict[str, int]
    targets: dict[str, Fit]
