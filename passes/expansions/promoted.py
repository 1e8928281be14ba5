"""Reductions that convert their operands as they go."""

from hlo_opt import Node, expansion, form
from hlo_opt.patterns import any_of

from ..promotion import PROMOTING_OPS, is_promoted, promote


@form(any_of(*PROMOTING_OPS)(), way_out="convert the operands to the body's type in the export")
def promoted_reduction(root: Node) -> bool:
    """a reduction or scatter whose body is wider than its operands"""
    return is_promoted(root)


@expansion(promoted_reduction, dynamic=True, quantized=True)
def convert_before_reducing(root: Node) -> Node | None:
    """reduce(x, init, wide body) -> reduce(convert(x), convert(init), wide body)"""
    return promote(root)
