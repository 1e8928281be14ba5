"""The built-in passes. They use the public API alone, as any plug-in would."""

from . import collapse, composites, inline, promotion, reduction_forms, reorder  # noqa: F401
