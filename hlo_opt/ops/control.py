"""Loops, branches and tuples."""

from collections.abc import Sequence

from hlo_opt.ir.types import Type, opaque
from hlo_opt.rewrite.codecs import Int32
from hlo_opt.rewrite.node import Node, Region
from hlo_opt.rewrite.opdef import Nodes, Regions, ResultType, op

__all__ = ["case", "get_tuple_element", "if_", "tuple_", "while_"]


@op("while")
def while_(operands: Nodes, cond: Region, body: Region) -> Sequence[Type]:
    return [operand.type for operand in operands]


@op("if")
def if_(pred: Node, true_branch: Region, false_branch: Region) -> Sequence[Type]:
    return [result.type for result in true_branch.results]


@op("case")
def case(index: Node, branches: Regions) -> Sequence[Type]:
    return [result.type for result in branches[0].results]


@op("tuple")
def tuple_(values: Nodes) -> Type:
    return opaque(f"tuple<{', '.join(value.type.text for value in values)}>")


@op("get_tuple_element")
def get_tuple_element(operand: Node, index: Int32, type: ResultType) -> Type:
    return type
