"""Builds, inside a rule, the ops of a function that lies outside the graph."""

from collections.abc import Callable, Sequence
from typing import Any

from jaxlib.mlir import ir

from hlo_opt import CONSTANT_OPS, CustomCall, Graph, HloError, Node, Region, build, region
from hlo_opt.ops import constant

from ..analysis.names import SHARDINGS

Copier = Callable[[Node, list[Node], list[Region]], Sequence[Node]]


def body_of(module: ir.Module) -> Region:
    """The body of a module's only function, as new nodes: lifted ones must not outlive it."""

    def detach(node: Node, operands: list[Node], regions: list[Region]) -> Sequence[Node]:
        if node.op not in CONSTANT_OPS:
            return copy_op(node, operands, regions)
        if node.value is None:
            raise HloError(f"cannot read a constant of type {node.type}", at=node)
        return [constant(node.value, node.dtype)]

    body = Graph(module).functions[0].regions[0]
    return region([a.type for a in body.arguments], lambda *given: splice(body, given, detach))


def copy_op(node: Node, operands: list[Node], regions: list[Region]) -> Sequence[Node]:
    return build(node.op, operands, [r.type for r in node.results], node.attrs, regions).results


def splice(body: Region, arguments: Sequence[Node], copy: Copier = copy_op) -> list[Node]:
    """Builds the ops of `body` on `arguments`. They get the location of the op being replaced."""
    values: dict[Node, Node] = {}

    def fill(block: Region, given: Sequence[Node]) -> list[Node]:
        values.update(zip(block.arguments, given, strict=True))
        for node in block.ops:
            operands = [values[operand] for operand in node.operands]
            results = copy(node, operands, list(map(nested, node.regions)))
            values.update(zip(node.results, results, strict=True))
        return [values[result] for result in block.results]

    def nested(block: Region) -> Region:
        return region([a.type for a in block.arguments], lambda *given: fill(block, given))

    return fill(body, arguments)


def called_computation(call: CustomCall) -> Region:
    """The one function that a custom call names, as a region."""
    names = call.config.get("called_computations", [])
    if len(names) != 1:
        call.fail(f"expected 1 called computation, but got {len(names)}")
    holder: Any = call.node.origin
    while holder.name != "builtin.module":
        holder = holder.parent
    symbols, name = ir.SymbolTable(holder), names[0].value
    if name not in symbols or len(symbols[name].regions[0].blocks) != 1:
        call.fail(f"expected @{name} to be a function with a body")
    module = ir.Module.create()
    symbols[name].operation.clone(ir.InsertionPoint(module.body))
    return body_of(module)


def with_one_producer(root: Node, values: Sequence[Node]) -> Sequence[Node]:
    """The values, from a single new op if the annotations of `root` need one to stand on."""
    is_identity = any(value in root.operands for value in values)
    if (is_identity and root.annotations) or (values[1:] and SHARDINGS & root.annotations.keys()):
        return build(
            "stablehlo.optimization_barrier", values, [r.type for r in root.results]
        ).results
    return values


def data_operands(call: CustomCall, *counts: int) -> Sequence[Node]:
    """The operands without those that give the results' shapes. There must be one of `counts`."""
    shapes = call.config.get("indices_of_shape_operands", ())
    operands = [x for index, x in enumerate(call.operands) if index not in shapes]
    if counts and len(operands) not in counts:
        call.fail(f"expected {' or '.join(map(str, counts))} operands, but got {len(operands)}")
    if odd := [x.type for x in operands if x.type.is_opaque]:
        call.fail(f"expected ranked tensors without bounds, but got {odd[0]}")
    return operands


def as_results(call: CustomCall, values: Sequence[Node]) -> Sequence[Node]:
    return with_one_producer(call.node, checked(call, values))


def checked(call: CustomCall, values: Sequence[Node]) -> Sequence[Node]:
    """The values, once they are known to have the types that the call declares."""
    types = [value.type for value in values]
    if len(types) != len(call.types) or not all(
        a.may_equal(b) for a, b in zip(types, call.types, strict=True)
    ):
        call.fail(f"expected the results {types}, but got {call.types}")
    return values
