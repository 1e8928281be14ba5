"""IREE and XLA turn a product with a converted boolean into a select, so that NaN * 0 is 0."""

from hlo_opt import Node, expansion, form
from hlo_opt.ops import convert, full_like, multiply, select
from hlo_opt.patterns import MASK, X

from ..analysis.views import viewed, with_source


@form(multiply(X, MASK))
def mask_product(mask: Node) -> bool:
    """a product of floats with a converted boolean"""
    if not mask.dtype.is_float:
        return False
    source = viewed(mask)
    return source.op == convert.name and source.operands[0].dtype.is_bool


@expansion(mask_product, dynamic=True)
def select_mask(x: Node, mask: Node) -> Node:
    """x * convert(p) -> x * select(p, 1, 0)"""
    source = viewed(mask)
    return x * with_source(mask, select(source.operands[0], full_like(source, 1), 0))
