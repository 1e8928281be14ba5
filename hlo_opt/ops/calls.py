"""Calls and composites, with the functions that they run."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from hlo_opt.rewrite.function import NewFunction
from hlo_opt.rewrite.node import ARGUMENT, Node, build, copy_ops, region
from hlo_opt.rewrite.rule import Decline
from hlo_opt.rewrite.uses import inputs

__all__ = ["call", "composite"]

Body = Node | Callable[..., Node | Sequence[Node]]


def call(name: str, operands: Sequence[Node], body: Body) -> Node:
    """A call of a new function, which is shared with equal ones of that name.

    `body` is a function of the arguments, or an op to copy with all between it and `operands`.
    """
    return _build("func.call", "callee", name, operands, body, {})


def composite(
    name: str,
    operands: Sequence[Node],
    decomposition: Body,
    attributes: Mapping[str, Any] | None = None,
    version: int = 0,
) -> Node:
    """A composite, whose decomposition is given as the body of a `call` is."""
    if "." not in name.strip("."):
        raise ValueError(f"the name of a composite needs a namespace, as in 'vendor.{name}'")
    attrs: dict[str, Any] = {"name": name}
    attrs |= {"composite_attributes": dict(attributes)} if attributes else {}
    attrs |= {"version": np.int32(version)} if version else {}
    return _build("stablehlo.composite", "decomposition", name, operands, decomposition, attrs)


def _build(
    op: str, key: str, name: str, operands: Sequence[Node], body: Body, attrs: Mapping[str, Any]
) -> Node:
    function = NewFunction(name)
    fill = _copier(body, operands) if isinstance(body, Node) else body
    function.body = region([x.type for x in operands], fill)
    types = [result.type for result in function.body.results]
    node = build(op, operands, types, {**attrs, key: function})
    node.pure = function.body.is_pure
    return node


def _copier(last: Node, operands: Sequence[Node]) -> Callable[..., Sequence[Node]]:
    ops, pending = set[Node](), [last]
    while pending:
        if (value := pending.pop()) not in operands and (op := value.owner or value) not in ops:
            if op.op == ARGUMENT or not op.pure:
                raise Decline(f"the body needs {op}, which is not among the operands")
            ops.add(op)
            pending += inputs(op)

    def copy(*arguments: Node) -> Sequence[Node]:
        copies = dict(zip(operands, arguments, strict=True))
        copy_ops(sorted(ops, key=lambda op: op.ordinal), copies)
        return [copies[result] for result in last.results]

    return copy
