"""Functions, and the calls between them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from hlo_opt.ir.attributes import Symbol
from hlo_opt.rewrite.node import Node, Region, build

FUNCTION, MODULE = "func.func", "builtin.module"
CALLEE = {"func.call": "callee", "stablehlo.composite": "decomposition"}


class Function(Node):
    """A function, whose one region is its body. A `Graph` has the methods that change it."""

    __slots__ = ("table",)
    table: dict[str, "Function"]
    """The functions of its module by name, with those that have no body."""

    @property
    def name(self) -> str:
        return str(self.attrs["sym_name"])

    @property
    def symbol(self) -> Symbol:
        """What a call's `callee` is."""
        return Symbol(self.name)

    @property
    def is_public(self) -> bool:
        return self.attrs.get("sym_visibility") != "private"

    @property
    def body(self) -> Region:
        return self.regions[0]

    @property
    def argument_attrs(self) -> Sequence[Mapping[str, Any]]:
        return self.attrs.get("arg_attrs") or [{}] * len(self.body.arguments)

    @property
    def result_attrs(self) -> Sequence[Mapping[str, Any]]:
        return self.attrs.get("res_attrs") or [{}] * len(self.body.results)

    def __call__(self, *operands: Node) -> Node:
        """Builds a call."""
        types = [result.type for result in self.body.results]
        return build("func.call", operands, types, {"callee": self.symbol})


class NewFunction(Symbol):
    """The callee of a new op. Its function is added when the op joins the program."""

    body: Region


def new_callee(op: Node) -> NewFunction | None:
    callee = callee_of(op)
    return callee if isinstance(callee, NewFunction) else None


def would_nest(op: Node, root: Node) -> bool:
    """Whether a new op would replace `root` in a function that was made for an op like it."""
    name = new_callee(op)
    holder = function_of(root) if name else None
    return bool(name and holder and re.fullmatch(rf"{re.escape(name)}(_\d+)?", holder.name))


def function_of(node: Node) -> Function | None:
    """The function that holds an op or an argument, or that it is."""
    while not isinstance(node, Function):
        if node.region is None or node.region.owner is None:
            return None
        node = node.region.owner
    return node


def functions_in(module: Node) -> list[Function]:
    return [op for op in module.regions[0].nodes if isinstance(op, Function) and not op.dead]


def callee_of(node: Node) -> str | None:
    """The name of the function that a call or a composite runs."""
    return node.attrs[CALLEE[node.op]] if node.op in CALLEE else None
