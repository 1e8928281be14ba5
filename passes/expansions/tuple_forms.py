"""Replaces tuples by their elements. Once calls are inlined, only a signature can keep one."""

from collections.abc import Sequence

from hlo_opt import Node, expansion, form
from hlo_opt.ops import get_tuple_element, tuple_
from hlo_opt.patterns import ANY, INDEX, XS, any_of

from ..fitting import FLATTEN


@expansion(get_tuple_element(tuple_(XS), INDEX, ANY), dynamic=True, quantized=True, opaque=True)
def take_from_tuple(xs: Sequence[Node], index: int) -> Node:
    """get_tuple_element(tuple(xs), i) -> xs[i]"""
    return xs[index]


@form(any_of("func.return")(), way_out=FLATTEN)
def tuple_result(root: Node) -> bool:
    """a function that returns a tuple"""
    return any(x.type.text.startswith("tuple<") for x in root.operands)
