"""An iota takes the shape in which it is used."""

from hlo_opt import Node, rule
from hlo_opt.ops import constant, iota
from hlo_opt.patterns import ANY, D, X

from ..analysis.boxes import strides_of
from ..analysis.profitability import no_worse
from ..analysis.views import move_of, view


@rule(iota(ANY, ANY, D))
def unit_iota(root: Node, d: int) -> Node | None:
    """iota along a dimension of extent 1 -> 0"""
    return constant(0, root.dtype, root.shape) if root.shape[d] == 1 else None


@rule(view(X(iota(ANY, ANY, D))))
def view_of_iota(root: Node, x: Node, d: int) -> Node | None:
    """view(iota) -> iota, where the counted dimension stays whole"""
    dims = move_of(root).dims
    if dims is None:
        counted = x.shape[d], strides_of(x.shape)[d]
        rows = enumerate(zip(root.shape, strides_of(root.shape), strict=True))
        target = next((e for e, row in rows if row == counted), None)
    else:
        target = dims[d] if root.shape[dims[d]] == x.shape[d] else None
    return None if target is None else no_worse(root, iota(root.shape, root.dtype, target))
