"""CHLO. jaxlib's pass supplies the maths, once for each op and type, and a rule splices it in.

Run on the program itself, that pass would drop annotations and leave ops of the `shape` dialect.
"""

from collections.abc import Mapping, Sequence
from functools import partial, reduce
from typing import Any

from hlo_opt import (
    DYNAMIC,
    CustomCall,
    Graph,
    Node,
    Region,
    Target,
    Type,
    build,
    custom_call,
    lowering,
    op_names,
    ops,
    region,
    register_graph_pass,
    rewritten_natively,
)
from hlo_opt.patterns import any_of

from ..analysis.names import FRONTEND
from ..fitting import DEFAULT, TargetOption
from .signatures import as_results, data_operands, with_one_producer
from .topk import top_k

Formulas = dict[tuple[Any, ...], Region | None]

_OPS = {name for name in op_names() if name.startswith("chlo.")} - {"chlo.constant"}
_NOT_ELEMENTWISE = {"chlo.ragged_dot", "chlo.scan"}
_ENCODED = ("acos", "acosh", "asin", "asinh", "atan", "atanh", "cosh", "erf", "sinh")
_PLATFORMS, _KERNELS = ("cpu", "cu", "hip"), ("digamma", "lgamma")
_PLACEHOLDER = "stablehlo.custom_call"


@register_graph_pass("legalize-chlo")
def legalize_chlo(graph: Graph, target: TargetOption = DEFAULT) -> None:
    """Turns CHLO into StableHLO, keeping shardings and front-end attributes."""
    graph.apply([lower_chlo], target=target, formulas={})


@lowering(any_of(*_OPS)(), dynamic=True, quantized=True)
def lower_chlo(root: Node, *, target: Target, formulas: Formulas) -> Sequence[Node] | None:
    """chlo.op(x, ...) -> its formula in StableHLO"""
    if target.ops[root.op]:
        return None
    if root.op == "chlo.top_k":
        return with_one_producer(root, top_k(root.operands[0], root.attrs["k"]))
    types = [result.type for result in root.results]
    values = _expand(root.op, root.operands, types, root.attrs, root.regions, formulas)
    return values and with_one_producer(root, values)


@custom_call(*(f"mhlo.{name}" for name in _ENCODED))
def lower_encoded_chlo(call: CustomCall) -> Sequence[Node] | None:
    """@mhlo.erf(x), and the like -> the formula of chlo.erf(x)"""
    x = _float_operand(call)
    values = _expand(call.target.replace("mhlo.", "chlo."), [x], [x.type], {}, (), {})
    return values and as_results(call, values)


@custom_call(
    *(f"{where}_{name}_ffi" for where in _PLATFORMS for name in _KERNELS), consumes=[FRONTEND]
)
def lower_gamma_kernel(call: CustomCall) -> Sequence[Node] | None:
    """@cpu_lgamma_ffi(x), and the like -> the formula of chlo.lgamma(x)"""
    x = _float_operand(call)
    values = _expand(f"chlo.{call.target.split('_')[1]}", [x], [x.type], {}, (), {})
    return values and as_results(call, values)


@custom_call("mhlo.tan")
def lower_tan(call: CustomCall) -> Sequence[Node]:
    """@mhlo.tan(x) -> tan(x)"""
    return as_results(call, [ops.tan(_float_operand(call))])


def _float_operand(call: CustomCall) -> Node:
    [x] = data_operands(call, 1)
    if not x.dtype.real.is_float:
        call.fail(f"expected floating-point numbers, but got {x.type}")
    return x


def _expand(
    name: str,
    operands: Sequence[Node],
    results: Sequence[Type],
    attrs: Mapping[str, Any],
    regions: Sequence[Region],
    formulas: Formulas,
) -> Sequence[Node] | None:
    types = [x.type for x in operands]
    on_scalars = name not in _NOT_ELEMENTWISE and not all(t.is_static for t in (*types, *results))
    if on_scalars:
        attrs = dict(attrs)
        shape, operands = _broadcast(operands, attrs.pop("broadcast_dimensions", None))
        types, results = [t.with_shape(()) for t in types], [t.with_shape(()) for t in results]

    key = (name, *types, *results, repr(attrs))
    if key not in formulas:
        formulas[key] = _formula(name, types, results, attrs, regions)
    if (formula := formulas[key]) is None:
        return None

    values: dict[Node, Node] = {}

    def copy(node: Node, inputs: list[Node]) -> Sequence[Node]:
        if node.op == _PLACEHOLDER:
            return regions[0](*inputs)
        if on_scalars and node.op in ("stablehlo.broadcast_in_dim", "stablehlo.reshape"):
            return inputs
        if on_scalars and inputs:
            return [build(node.op, inputs, node.type.with_shape(operands[0].shape), node.attrs)]
        inner = [region([x.type for x in r.arguments], partial(splice, r)) for r in node.regions]
        new = build(node.op, inputs, [result.type for result in node.results], node.attrs, inner)
        return [ops.broadcast_to(new, shape)] if on_scalars else new.results

    def splice(body: Region, *arguments: Node) -> list[Node]:
        """Its ops are built anew, so that they get the location of the op that is replaced."""
        values.update(zip(body.arguments, arguments, strict=True))
        for node in body.ops:
            copies = copy(node, [values[x] for x in node.operands])
            values.update(zip(node.results, copies, strict=True))
        return [values[result] for result in body.results]

    return splice(formula, *operands)


def _formula(
    name: str,
    operands: Sequence[Type],
    results: Sequence[Type],
    attrs: Mapping[str, Any],
    regions: Sequence[Region],
) -> Region | None:
    """What jaxlib makes of one op, if that is StableHLO. A placeholder stands for its region."""

    def placeholder(body: Region) -> Region:
        given, taken = ([x.type for x in side] for side in (body.results, body.arguments))
        return region(taken, lambda *xs: build(_PLACEHOLDER, xs, given, {"call_target_name": "r"}))

    alone = region(operands, lambda *xs: build(name, xs, results, attrs, map(placeholder, regions)))
    formula = rewritten_natively(alone, "func.func(chlo-legalize-to-stablehlo,cse)")
    is_plain = formula and all(op.op.startswith(("stablehlo.", "func.")) for op in formula.walk())
    return formula if is_plain else None


def _broadcast(
    operands: Sequence[Node], dimensions: Sequence[int] | None
) -> tuple[list[ops.Extent], list[Node]]:
    """The shape that NumPy would broadcast the operands to, and the operands in that shape."""
    rank = max(x.rank for x in operands)
    places = [
        dimensions if dimensions and x.rank < rank else range(rank - x.rank, rank) for x in operands
    ]
    columns: list[list[ops.Extent]] = [[] for _ in range(rank)]
    for x, dims in zip(operands, places, strict=True):
        for d, extent in zip(dims, ops.extents(x), strict=False):
            columns[d] += [] if extent == 1 else [extent]
    shape = [reduce(common_extent, column) if column else 1 for column in columns]
    static = [DYNAMIC if isinstance(n, Node) else n for n in shape]

    def stretch(x: Node, dims: Sequence[int]) -> Node:
        dims = dims[: x.rank]
        # A dynamic extent that meets another may turn out to be 1, or not.
        if any(n == DYNAMIC and columns[d][1:] for n, d in zip(x.shape, dims, strict=True)):
            return ops.dynamic_broadcast_in_dim(x, ops.shape_tensor(shape), static, dims)
        return ops.broadcast_to(x, shape, dims)

    return shape, list(map(stretch, operands, places))


def common_extent(a: ops.Extent, b: ops.Extent) -> ops.Extent:
    if isinstance(a, Node) and isinstance(b, Node):
        return ops.select(ops.compare(a, 1, "EQ"), b, a)
    return b if isinstance(a, Node) else a
