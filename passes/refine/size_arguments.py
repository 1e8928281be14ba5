"""Scalar arguments that pass a size, as in older JAX exports. Those become constants."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from hlo_opt import DYNAMIC, Function, Graph, HloError, InputShapes, Node, Type, warn
from hlo_opt.ops import ELEMENTWISE_OPS, constant

from ..analysis.sizes import is_dynamic, size_operands

_COPYING = {"stablehlo.reshape", "stablehlo.convert", "stablehlo.concatenate"}
_FILLING = {"stablehlo.dynamic_iota", "stablehlo.dynamic_broadcast_in_dim"}


def bind_sizes(
    graph: Graph, function: Function, types: Sequence[Type], shapes: InputShapes
) -> None:
    """Binds those that were given a value, and the leading ones that must be a size."""
    rows = list(zip(function.body.arguments, types, strict=True))
    sizes = {type.shape[d] for x, type in rows for d, n in enumerate(x.shape) if n == DYNAMIC}
    is_leading = True
    for index, (argument, type) in enumerate(rows):
        is_leading &= not type.rank and type.dtype.is_signed
        size = shapes.value_of(index, type)
        if size is None and is_leading and sizes and _is_size(graph, function, argument):
            if len(sizes) > 1:
                problem = f"arg{index} is a size; say which with --input-shape arg{index}=N"
                raise HloError(problem, at=function)
            [size] = sizes
            warn(f"arg{index} is taken to be the size {size}, and is no longer read", function)
        if size is not None:
            graph.replace(argument, constant(size, type.dtype))


def binding_hint(graph: Graph, function: Function) -> str:
    """The end of a message about a shape that stays dynamic, if an argument may be why."""
    for x in function.body.arguments:
        if not x.rank and x.dtype.is_integer and _gives_an_extent(graph, x):
            name = f"arg{x.index}"
            return f"; if {name} is always the same, give it with --input-shape {name}=N"
    return ""


def _is_size(graph: Graph, function: Function, argument: Node) -> bool:
    """That an argument decides a shape is not enough: in `x[:k]`, `k` is data."""
    own, last = function.argument_attrs[argument.index], function.argument_attrs[-1]
    # JAX lets no data decide a shape. Newer exports have this mark, and pass no size to `main`.
    module = graph.modules[0].attrs
    is_jax = module.get("sym_name", "").startswith("jit_")
    is_older_jax = is_jax and "jax.uses_shape_polymorphism" not in module
    # Some versions write an empty sharding on every argument that is data.
    is_unmarked = is_older_jax and not own
    if "jax.global_constant" in own or (is_unmarked and last.get("mhlo.sharding") == ""):
        return bool(_size_uses(graph, argument))
    dynamic = {x for x in function.body.arguments if not x.type.is_static}
    users = (op for x in _filled_to(graph, argument) if is_dynamic(x) for op in graph.users(x))
    meets = (op.op in ELEMENTWISE_OPS and not dynamic.isdisjoint(op.operands) for op in users)
    return _gives_an_extent(graph, argument) and (is_unmarked or any(meets))


def _filled_to(graph: Graph, size: Node) -> Iterator[Node]:
    """The iotas and broadcasts that have this very value as an extent."""
    for op in graph.users(size):
        if op.op in _FILLING and op.operands[-1] is size:
            yield op
        elif op.op in _COPYING:
            yield from _filled_to(graph, op)


def _size_uses(graph: Graph, value: Node) -> dict[Node, set[int]]:
    """The size operands, by op, that are this static integer or are computed from it."""
    seen, pending, places = {value}, [value], defaultdict[Node, set[int]](set)
    while pending:
        for op in graph.users(value := pending.pop()):
            if found := {place for place in size_operands(op) if op.operands[place] is value}:
                places[op] |= found
            elif not is_dynamic(op):
                integers = {x for x in op.results if x.dtype.is_integer or x.dtype.is_bool}
                pending += integers - seen
                seen |= integers
    return places


def _gives_an_extent(graph: Graph, value: Node) -> bool:
    """Whether a dynamic extent comes from this integer. In x[i : i + 2], none comes from i."""
    return any(
        any(DYNAMIC in result.shape for result in op.results)
        and (op.op != "stablehlo.real_dynamic_slice" or not found >= {1, 2})
        for op, found in _size_uses(graph, value).items()
    )
