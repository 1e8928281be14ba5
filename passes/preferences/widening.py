"""Products of 16-bit floats, for a processor that can only multiply wider ones."""

from hlo_opt import Node, preference
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from ..expansions.barriers import BARRIER, barrier
from ..expansions.floats import F32
from .dot_forms import TILE, Product
from .narrow_weights import stored


@preference(any_of(o.convolution, o.dot_general)(), stage="algorithm")
def widen_operands(root: Node) -> Node | None:
    """dot(x: f16, W: f16): f32 -> dot(barrier(f32(x)), f32(barrier(W))), or a convolution

    A kernel would convert each element of `x` once for every column. A weight stays narrow, as
    reading it takes longer than converting it.
    """
    if root.dtype is not F32 or root.attrs.get("algorithm"):
        return None
    if root.op == o.dot_general.name and Product(root).rows < TILE:
        return None
    narrow = (_unwidened(x).dtype for x in root.operands if not stored(x))
    if not any(dtype.is_float and dtype.bits == 16 for dtype in narrow):
        return None
    is_exact = all(F32.holds(x.dtype) for x in root.operands)
    return root.rebuild(map(_widened, root.operands)) if is_exact else None


def _unwidened(x: Node) -> Node:
    return x.operands[0] if x.op == o.convert.name and x.dtype.holds(x.operands[0].dtype) else x


def _widened(x: Node) -> Node:
    """The barriers keep the conversion of a weight from being folded, and any other from fusing."""
    source = _unwidened(x)
    if not stored(x):
        return barrier(o.cast(source, F32))
    return o.cast(source if source.op == BARRIER or source.dtype is F32 else barrier(source), F32)
