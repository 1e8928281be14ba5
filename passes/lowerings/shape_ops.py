"""Sizes that are computed in MLIR's `shape`, `tensor` and `arith` dialects, as PyTorch's are.

A scalar becomes a tensor of rank 0, and `index` becomes i64. A rule starts from an op whose result
StableHLO could give, and translates all that leads to it. The old ops are then unused.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any

from hlo_opt import (
    DYNAMIC,
    TAKE_SHAPES,
    ElementType,
    Graph,
    Node,
    attribute_value,
    build,
    element_type,
    lowering,
    register_graph_pass,
    splat_value,
)
from hlo_opt import ops as o
from hlo_opt.ops import Extent
from hlo_opt.patterns import X, any_of

from ..analysis.names import CUSTOM_CALL, UNKNOWN_INDEX
from ..analysis.regions import EVERY_TYPE
from ..analysis.size_algebra import are_extents
from ..analysis.sizes import is_dynamic
from ..builders import I64, box, entries, scalar, updated
from ..expansions.barriers import look_through
from ..fitting import DEFAULT, TargetOption
from .chlo import common_extent

LONGEST_STEP = 1 << 20
"""With this step, the span of any range that a tensor can hold is exact in f64."""
Formula = Callable[..., Node]
"""Of the op, and its translated operands."""


class _Untranslatable(Exception):
    pass


def _dtype(x: Node) -> ElementType:
    name = x.type.text if x.type.is_opaque else x.dtype.name
    return I64 if name in ("index", "!shape.size", "!shape.shape") else element_type(name)


def _is_foreign(x: Node) -> bool:
    """Whether StableHLO's arithmetic cannot take a value of this type."""
    is_scalar = x.type.is_opaque and not x.type.text.startswith(("tensor", "tuple", "!stablehlo"))
    return is_scalar or x.dtype.name == "index"


def _unsigned(x: Node) -> Node:
    return x if x.dtype.is_bool else o.bitcast_convert(x, element_type(f"ui{x.dtype.bits}"))


def _plain(op: Formula) -> Formula:
    return lambda _, *xs: op(*xs)


def _on_unsigned(op: Formula) -> Formula:
    def formula(_: Node, *xs: Node) -> Node:
        if are_extents(*xs):
            return op(*xs)  # Shape refinement would stop at a bitcast.
        return o.bitcast_convert(op(*map(_unsigned, xs)), xs[0].dtype)

    return formula


def _rounded_quotient(step: int) -> Formula:
    def divide(_: Node, a: Node, b: Node) -> Node:
        is_short = o.compare(o.sign(o.remainder(a, b)) * o.sign(b), step, "EQ")
        return o.select(is_short, a / b + step, a / b)

    return divide


def _compare_integers(op: Node, a: Node, b: Node) -> Node:
    number = op.attrs["predicate"]
    direction = ("EQ", "NE", *("LT", "LE", "GT", "GE") * 2)[number]
    return o.compare(*(map(_unsigned, (a, b)) if number > 5 else (a, b)), direction)  # type: ignore[call-arg]


def _extend_sign(op: Node, x: Node) -> Node:
    return -o.cast(x, _dtype(op)) if x.dtype.is_bool else o.cast(x, _dtype(op))


def _truncate(op: Node, x: Node) -> Node:
    return o.cast(x & 1 if _dtype(op).is_bool else x, _dtype(op))


def _number(x: Node) -> int:
    if x.value is None:
        raise _Untranslatable
    return int(x.value)


def _shape(extents: Sequence[Extent]) -> Node:
    return o.shape_tensor(extents) if extents else o.constant([], I64)


def _broadcast_shapes(_: Node, *shapes: Node) -> Node:
    rank = max(shape.size for shape in shapes)
    rows = [[*[1] * (rank - shape.size), *entries(shape)] for shape in shapes]
    columns = ([n for n in column if n != 1] or [1] for column in zip(*rows, strict=True))
    return _shape([reduce(common_extent, column) for column in columns])


def _mixed(op: Node, operands: Sequence[Node], *names: str) -> list[list[Extent]]:
    """Lists of numbers, of which the unknown ones are the operands in turn."""
    left: Iterator[Node] = iter(operands)
    return [[next(left) if n == UNKNOWN_INDEX else n for n in op.attrs[name]] for name in names]


def _slice(op: Node, operands: Sequence[Node]) -> list[list[Any]]:
    offsets, sizes, strides = _mixed(
        op, operands, "static_offsets", "static_sizes", "static_strides"
    )
    if any(stride != 1 for stride in strides):
        raise _Untranslatable
    return [offsets, sizes]


def _extract_slice(op: Node, x: Node, *operands: Node) -> Node:
    offsets, sizes = _slice(op, operands)
    shape = _sized(op, [n for n in sizes if isinstance(n, Node)])
    return o.reshape_to(box(x, offsets, sizes), shape)


def _insert_slice(op: Node, update: Node, x: Node, *operands: Node) -> Node:
    offsets, sizes = _slice(op, operands)
    return updated(x, update if update.rank == x.rank else o.reshape_to(update, sizes), offsets)


def _collapse(op: Node, x: Node) -> Node:
    shape, groups = o.extents(x), attribute_value(op.attrs["reassociation"])
    return o.reshape_to(x, [o.extent_product(shape[d] for d in group) for group in groups])


def _sized(op: Node, sizes: Sequence[Node]) -> list[Extent]:
    left = iter(sizes)
    return [next(left) if n == DYNAMIC else n for n in op.shape]


def _from_elements(op: Node, *xs: Node) -> Node:
    pieces = [o.reshape(x, [1]) for x in xs] or [o.constant([], _dtype(op))]
    return o.reshape_to(o.concatenate(pieces, 0) if pieces[1:] else pieces[0], op.shape)


def _extract(_: Node, x: Node, *places: Node) -> Node:
    starts = [n for place in places for n in entries(place)]
    return o.reshape_to(box(x, starts, [1] * x.rank), ())


def _constant(op: Node) -> Node:
    native = op.attrs["value"]
    return o.constant(attribute_value(getattr(native, "attribute", native)), _dtype(op))


_ARITHMETIC: dict[Formula, str] = {
    o.add: "arith.addi arith.addf shape.add", o.subtract: "arith.subi arith.subf",
    o.multiply: "arith.muli arith.mulf shape.mul", o.divide: "arith.divsi arith.divf shape.div",
    o.remainder: "arith.remsi", o.negate: "arith.negf", o.select: "arith.select",
    o.maximum: "arith.maxsi arith.maximumf shape.max", o.and_: "arith.andi", o.or_: "arith.ori",
    o.minimum: "arith.minsi arith.minimumf shape.min", o.xor: "arith.xori",
}  # fmt: skip
_UNSIGNED = {"divui": o.divide, "remui": o.remainder, "maxui": o.maximum, "minui": o.minimum}
_SAME = """shape.from_extent_tensor shape.index_to_size shape.size_to_index shape.to_extent_tensor
    tensor.cast"""
_FORMULAS: dict[str, Formula] = {
    **{name: _plain(op) for op, names in _ARITHMETIC.items() for name in names.split()},
    **{f"arith.{name}": _on_unsigned(op) for name, op in _UNSIGNED.items()},
    **dict.fromkeys(_SAME.split(), lambda _, x: x),
    **dict.fromkeys(("arith.extsi", "arith.index_cast", "arith.sitofp"), _extend_sign),
    **dict.fromkeys(
        ("arith.extf", "arith.truncf", "arith.fptosi"), lambda op, x: o.cast(x, _dtype(op))
    ),
    **dict.fromkeys(
        ("arith.extui", "arith.index_castui", "arith.uitofp"),
        lambda op, x: o.cast(_unsigned(x), _dtype(op)),
    ),
    **dict.fromkeys(("shape.dim", "tensor.dim"), lambda _, x, d: scalar(o.extents(x)[_number(d)])),
    **dict.fromkeys(("arith.constant", "shape.const_size"), _constant),
    "arith.ceildivsi": _rounded_quotient(1),
    "arith.cmpi": _compare_integers,
    "arith.floordivsi": _rounded_quotient(-1),
    "arith.trunci": _truncate,
    "flow.tensor.tie_shape": lambda _, x, *sizes: x,
    "shape.broadcast": _broadcast_shapes,
    "shape.const_shape": lambda op: o.constant(attribute_value(op.attrs["shape"]), I64),
    "shape.from_extents": lambda _, *extents: _shape(extents),
    "shape.get_extent": _extract,
    "shape.num_elements": lambda _, shape: scalar(o.extent_product(entries(shape))),
    "shape.shape_of": lambda _, x: _shape(o.extents(x)),
    "tensor.collapse_shape": _collapse,
    "tensor.concat": lambda op, *xs: o.concatenate(xs, op.attrs["dim"]),
    "tensor.empty": lambda op, *sizes: o.full(_sized(op, sizes), 0, _dtype(op)),
    "tensor.expand_shape": lambda op, x, *sizes: o.reshape_to(
        x, *_mixed(op, sizes, "static_output_shape")
    ),
    "tensor.extract": _extract,
    "tensor.extract_slice": _extract_slice,
    "tensor.from_elements": _from_elements,
    "tensor.insert_slice": _insert_slice,
    "tensor.reshape": lambda op, x, shape: o.dynamic_reshape(x, shape, op.shape),
    "tensor.splat": lambda op, x, *sizes: o.broadcast_to(x, _sized(op, sizes)),
}


def _translated(op: Node) -> list[Node] | None:
    """The op's operands in StableHLO."""
    values: dict[Node, Node] = {}
    pending = list(op.operands)[::-1]
    while pending:
        if (x := pending.pop()) in values:
            continue
        if not _is_foreign(x) and not x.type.is_opaque:
            values[x] = x
        elif x.op not in _FORMULAS:
            return None
        elif missing := [y for y in x.operands if y not in values]:
            pending += [x, *missing[::-1]]
        else:
            try:
                values[x] = _FORMULAS[x.op](x, *(values[y] for y in x.operands))
            except _Untranslatable:
                return None
    return [values[x] for x in op.operands]


@lowering(any_of(*_FORMULAS.keys() - {"arith.constant"})(), **EVERY_TYPE)
def lower_tensor_op(root: Node) -> Node | None:
    """tensor.from_elements(tensor.dim(x), ...), and the like -> the same in StableHLO"""
    if root.type.is_opaque or _is_foreign(root) or (operands := _translated(root)) is None:
        return None
    try:
        return _FORMULAS[root.op](root, *operands)
    except _Untranslatable:
        return None


@lowering(any_of(*TAKE_SHAPES, "stablehlo.rng")(), **EVERY_TYPE)
def lower_index_operands(root: Node) -> Node | None:
    """dynamic_reshape(x, a tensor of index), and the like -> the same with a tensor of i64"""
    operands = _translated(root) if any(map(_is_foreign, root.operands)) else None
    return root.rebuild(operands) if operands else None


@lowering(any_of(o.dynamic_iota)(X), **EVERY_TYPE)
def count_range_in_integers(root: Node, x: Node) -> Node | None:
    """dynamic_iota(ceil(f64(n) / step)) -> dynamic_iota((n + step - 1) / step)"""
    rounded = _operand_of(x, "convert") if x.size == 1 and x.dtype is I64 else None
    if not rounded or rounded.dtype.name != "f64" or not (span := _operand_of(rounded, "ceil")):
        return None
    step = 1
    if span.op == o.divide.name:
        span, divisor = span.operands
        divisor = _operand_of(divisor, "convert") or divisor
        number = None if divisor.dtype.is_complex else splat_value(divisor)
        if number is None or not 1 <= abs(float(number)) <= LONGEST_STEP or number % 1:
            return None
        step = int(number)
    if not (count := _operand_of(span, "convert")) or count.dtype.name not in ("i32", "i64"):
        return None
    count = o.reshape_to(o.cast(count, I64), [1])
    return root.rebuild([count if step == 1 else (count + (step - step // abs(step))) / step])


def _operand_of(x: Node, name: str) -> Node | None:
    """That of the op which gives `x`, whatever reshapes come after it."""
    x = look_through(x, [o.reshape.name])
    return x.operands[0] if x.op == f"stablehlo.{name}" else None


@lowering(any_of("shape.assuming")(), **EVERY_TYPE)
def inline_assumption(root: Node) -> Sequence[Node]:
    """shape.assuming(witness) {ops} -> ops"""
    return root.regions[0]()


@lowering(any_of("cf.assert")(), **EVERY_TYPE)
def lower_assertion(root: Node) -> Sequence[Node] | None:
    """cf.assert(holds) -> @shape_assertion(holds)"""
    if (operands := _translated(root)) is None:
        return None
    attrs = {"call_target_name": "shape_assertion", "has_side_effect": True}
    build(CUSTOM_CALL, operands, [], attrs | {"error_message": root.attrs["msg"]})
    return []


@lowering(any_of("util.optimization_barrier")(), **EVERY_TYPE)
def drop_size_barrier(root: Node) -> Sequence[Node] | None:
    """util.optimization_barrier(x, sizes) -> x, sizes"""
    return root.operands if any(map(_is_foreign, root.operands)) else None


def lower_shape_ops(graph: Graph) -> None:
    if _foreign_ops(graph):
        graph.apply([inline_assumption, drop_size_barrier])
        graph.apply(
            [lower_tensor_op, lower_index_operands, count_range_in_integers, lower_assertion]
        )


def _foreign_ops(graph: Graph) -> list[Node]:
    ops = graph.nodes(
        *_FORMULAS,
        "cf.assert",
        "shape.assuming",
        "shape.cstr_broadcastable",
        "shape.cstr_eq",
        "shape.cstr_require",
    )
    return [op for op in ops if op.op != "arith.constant" or _is_foreign(op)]


@register_graph_pass("legalize-shape-ops")
def legalize_shape_ops(graph: Graph, target: TargetOption = DEFAULT) -> None:
    """Turns shape, tensor and arith ops into StableHLO, unless the target takes them as they are.

    That includes the dynamic ops which they serve, as an expansion needs sizes in StableHLO.
    """
    if foreign := _foreign_ops(graph):
        sized = (op for op in graph.nodes() if op.op in TAKE_SHAPES or is_dynamic(op))
        if any(any(target.refusals(op)) for op in (*foreign, *sized)):
            lower_shape_ops(graph)
