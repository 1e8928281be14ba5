"""Tuples that are only taken apart, or only put together again."""

from collections.abc import Sequence

from hlo_opt import Node, rule
from hlo_opt.ops import get_tuple_element, tuple_
from hlo_opt.patterns import ANY, INDEX, XS


@rule(get_tuple_element(tuple_(XS), INDEX, ANY), dynamic=True, quantized=True, opaque=True)
def forward_tuple_element(xs: Sequence[Node], index: int) -> Node:
    """get_tuple_element(tuple(xs), i) -> xs[i]"""
    return xs[index]


@rule(tuple_(XS), dynamic=True, quantized=True, opaque=True)
def drop_repacking(root: Node, xs: Sequence[Node]) -> Node | None:
    """tuple(get_tuple_element(t, 0), ..., get_tuple_element(t, n - 1)) -> t"""
    if not xs or any(x.op != "stablehlo.get_tuple_element" for x in xs):
        return None
    whole = xs[0].operands[0]
    in_order = all(x.operands[0] is whole and x.attrs["index"] == i for i, x in enumerate(xs))
    return whole if in_order and whole.type is root.type else None
