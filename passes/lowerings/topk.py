"""Top-k in each of its encodings: a stable sort, and a slice."""

from collections.abc import Sequence

from hlo_opt import DYNAMIC, CustomCall, Node, custom_call, region, tensor
from hlo_opt import ops as o
from hlo_opt.ops import Extent

from ..builders import I32, I64, part
from .signatures import as_results, called_computation, data_operands


@custom_call("mhlo.topk")
def lower_top_k(call: CustomCall) -> Sequence[Node]:
    """@mhlo.topk(x) -> the first k of sort(x, iota)"""
    [x] = data_operands(call, 1)
    k = _count(call, x, -1, _integer(call, "k"))
    return as_results(call, top_k(x, k, call.config.get("largest", True)))


@custom_call("stablehlo.dynamic_top_k")
def lower_dynamic_top_k(call: CustomCall) -> Sequence[Node]:
    """@stablehlo.dynamic_top_k(x, k) -> the first k of sort(x, iota)"""
    x, k = data_operands(call, 2)
    return as_results(call, top_k(x, _count(call, x, -1, k)))


@custom_call("ApproxTopK", "stablehlo.dynamic_approx_top_k")
def lower_approx_top_k(call: CustomCall) -> Sequence[Node]:
    """@ApproxTopK(xs, inits) -> the first k of sort(xs), as an exact answer meets any recall"""
    count, is_dynamic = len(call.types), call.target != "ApproxTopK"
    operands = data_operands(call, 2 * max(count, 1) + is_dynamic)
    inputs, dimension = operands[:count], _integer(call, "reduction_dim")
    comparator = called_computation(call)
    scalars = [tensor((), x.dtype) for x in inputs for _ in "ab"]
    if not inputs or [a.type for a in comparator.arguments] != scalars:
        call.fail(f"expected a comparator of {scalars}")

    k: Extent = operands[-1] if is_dynamic else _integer(call, "top_k")
    k = _count(call, inputs[0], dimension, k)
    if not call.config.get("aggregate_to_topk", True):
        k = _count(call, inputs[0], dimension, _result_extent(call, dimension % inputs[0].rank))
    ordered = o.sort(inputs, comparator, dimension, is_stable=True)
    return as_results(call, [part(x, dimension, 0, k) for x in ordered.results])


def top_k(x: Node, k: Extent, largest: bool = True) -> list[Node]:
    """The k extreme elements along the last dimension, and their indices. Ties keep their order."""
    direction, order = "GT" if largest else "LT", "TOTALORDER" if x.dtype.is_float else None
    scalars = [tensor((), dtype) for dtype in (x.dtype, x.dtype, I32, I32)]
    comparator = region(scalars, lambda a, b, *_: o.compare(a, b, direction, order))
    ordered = o.sort(
        [x, o.ramp(o.extents(x), I32, x.rank - 1)], comparator, x.rank - 1, is_stable=True
    )
    return [part(result, -1, 0, k) for result in ordered.results]


def _integer(call: CustomCall, name: str) -> int:
    if not isinstance(value := call.config.get(name), int):
        call.fail(f"expected an integer attribute {name}")
    return value


def _count(call: CustomCall, x: Node, dimension: int, k: Extent) -> Extent:
    """`k`, as a number if it is constant, once it is known to suit `x`."""
    if not -x.rank <= dimension < x.rank:
        call.fail(f"dimension {dimension} is out of range for {x.type}")
    if isinstance(k, Node):
        if k.rank or not k.dtype.is_integer:
            call.fail(f"expected k to be an integer scalar, but got {k.type}")
        if k.value is None:
            return o.cast(k, I64)
        k = int(k.value)
    if k < 0 or k > x.shape[dimension] != DYNAMIC:
        call.fail(f"cannot take {k} elements along dimension {dimension % x.rank} of {x.type}")
    return k


def _result_extent(call: CustomCall, dimension: int) -> Extent:
    """Without aggregation, the results hold as many candidates as their shape says."""
    shape = call.types[0].shape
    if dimension < len(shape) and shape[dimension] != DYNAMIC:
        return shape[dimension]
    if not (indices := call.config.get("indices_of_shape_operands")):
        call.fail("expected the shape of the results, as aggregate_to_topk is false")
    return o.reshape(o.slice_(call.operands[indices[0]], [dimension], [dimension + 1], [1]), ())
