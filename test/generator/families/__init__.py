"""The moves, one family a file."""

from . import (  # noqa: F401
    absorption,
    calls,
    control,
    converts,
    dynamic,
    elementwise,
    indexing,
    layouts,
    linear,
    pieces,
    reductions,
    shapes,
    slices,
    windows,
)
