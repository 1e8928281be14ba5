"""The moves, one family a file."""

from . import (  # noqa: F401
    absorption,
    algorithms,
    calls,
    control,
    control_idioms,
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
