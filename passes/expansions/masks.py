"""IREE and XLA turn a product with a converted boolean into a select, so that NaN * 0 is 0."""

from hlo_opt import Node, expansion, form
from hlo_opt.ops import convert, dynamic_broadcast_in_dim, extents, full, multiply, select
from hlo_opt.patterns import MASK, X, any_of

from ..analysis.views import VIEW_OPS
from .barriers import look_through

_VIEWS = VIEW_OPS | {dynamic_broadcast_in_dim.name}


def _is_mask(x: Node) -> bool:
    x = look_through(x, _VIEWS)
    return x.op == convert.name and x.operands[0].dtype.is_bool


def _selected(mask: Node) -> Node:
    x, *others = mask.operands
    if mask.op in _VIEWS:
        return mask.rebuild([_selected(x), *others])
    # Build the zero first: other ops share it more often, so this order keeps the pass idempotent.
    return select(x, *[full(extents(x), n, mask.dtype) for n in (0, 1)][::-1])


@form(multiply(X, MASK(any_of(convert, *_VIEWS)())), contextual=True)
def mask_product(mask: Node) -> bool:
    """a product of floats with a converted boolean"""
    return mask.dtype.is_float and _is_mask(mask)


@expansion(mask_product, dynamic=True)
def select_mask(x: Node, mask: Node) -> Node:
    """x * convert(p) -> x * select(p, 1, 0)"""
    return x * _selected(mask)
