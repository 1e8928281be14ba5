"""Ops on bounded tensors, which no rule rewrites and no other form is asked about."""

from hlo_opt import Node, form
from hlo_opt.patterns import any_of

_NEED_SHAPES = """bitcast_convert broadcast broadcast_in_dim convolution dynamic_update_slice
fft gather reduce_window reshape scatter"""
_NEED_REALS = "stablehlo.pad", "stablehlo.reverse"
"""These have forms of complex or unsigned elements."""


@form(
    any_of(*(f"stablehlo.{name}" for name in _NEED_SHAPES.split()), *_NEED_REALS)(),
    way_out="give the sizes to precompile with --input-shape, or export the model without bounds",
    bounded=True,
)
def bounded_shape(root: Node) -> bool:
    """an op that indexes, reshapes or slides over a bounded tensor"""
    types = [x.type.text for x in (*root.operands, *root.results) if x.type.is_bounded]
    return any(root.op not in _NEED_REALS or "xcomplex<" in t or "xui" in t for t in types)
