"""What the lowerings of custom calls share: checking a call's operands and results."""

from collections.abc import Sequence

from hlo_opt import CustomCall, Node, Region, build, function_of

from ..analysis.names import SHARDINGS


def called_computation(call: CustomCall) -> Region:
    """The body of the one function that a custom call names."""
    names = call.config.get("called_computations", [])
    if len(names) != 1:
        call.fail(f"expected 1 called computation, but got {len(names)}")
    caller = function_of(call.node)
    if not caller or (callee := caller.table.get(names[0])) is None or not callee.regions:
        call.fail(f"expected @{names[0]} to be a function with a body")
    return callee.body.rebuild(callee.body.results, callee.body.arguments)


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
