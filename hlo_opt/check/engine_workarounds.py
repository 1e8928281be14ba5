"""Rewrites ops that an engine lacks, or gets wrong, into simpler ones."""

from hlo_opt import ops as o
from hlo_opt.check.analysis import COMBINING
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.types import element_type
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node, region

_INDEX_OPERANDS = {
    "stablehlo.gather": slice(1, 2),
    "stablehlo.dynamic_slice": slice(1, None),
    "stablehlo.dynamic_update_slice": slice(2, None),
}


def restate(graph: Graph, op: Node) -> None:
    operands, count = _promoted(op), len(op.results)
    is_scatter = op.op == "stablehlo.scatter"
    if places := slice(count, count + 1) if is_scatter else _INDEX_OPERANDS.get(op.op):
        operands[places] = map(_signed, operands[places])
    if is_scatter:  # The interpreter of jaxlib 0.10 overwrites the inputs.
        operands[:count] = [o.reshape(x, x.shape) for x in operands[:count]]
    elif op.op == "stablehlo.convolution" and op.dtype.is_integer:
        operands = [o.cast(x, op.dtype) for x in operands]  # It also multiplies before it widens.
    if op.op == o.compare.name and op.attrs["compare_type"] == "TOTALORDER":
        # The interpreter compares as if it were FLOAT.
        graph.rebuild(op, map(_rank_in_total_order, operands), compare_type=None)
    elif op.op == "stablehlo.divide" and op.dtype.is_signed:
        # It gives 0 for the lowest integer over -1, where compilers wrap around.
        graph.replace(op, o.select(o.compare(operands[1], -1, "EQ"), -operands[0], op))
    elif op.op == o.dot_general.name and operands[0].size == 0:  # It aborts on an empty sum.
        graph.replace(op, o.full_like(op, 0))
    elif (
        op.op == "stablehlo.select_and_scatter" and (given := op.operands[0].dtype) is not op.dtype
    ):
        types = [op.type.with_shape(())] * 2
        choose = region(types, lambda a, b: op.regions[0](o.cast(a, given), o.cast(b, given)))
        graph.rebuild(op, operands, regions=[choose, op.regions[1]])
    elif tuple(operands) != op.operands:
        graph.rebuild(op, operands)


def _rank_in_total_order(x: Node) -> Node:
    """A float's bits as an integer that sorts in total order: negative ones are inverted."""
    if not x.dtype.is_float:
        return x
    bits = o.bitcast_convert(x, element_type(f"i{x.dtype.bits}"))
    return o.select(o.compare(bits, 0, "LT"), bits ^ bits.dtype.limits[1], bits)


def inline_constants(graph: Graph) -> None:
    for op in graph.nodes(*CONSTANT_OPS):
        is_inline = op.attrs["value"].is_inline
        is_usual = is_inline and op.op == "stablehlo.constant" and not op.dtype.is_complex
        if op.type.is_plain and not is_usual and op.value is not None:
            graph.replace(op, o.constant(op.value, op.dtype))
        elif op.type.is_plain and not is_inline:
            raise CannotCheck(f"a constant of type {op.type} has its values left out")


def _promoted(op: Node) -> list[Node]:
    """The operands; those of a reduction in the types of its body."""
    operands, count = list(op.operands), len(op.results)
    data = [i for i in range(len(operands)) if (op.op, i) != ("stablehlo.scatter", count)]
    for number, place in enumerate(data) if op.op in COMBINING else ():
        operands[place] = o.cast(operands[place], op.results[number % count].dtype)
    return operands


def _signed(index: Node) -> Node:
    """The reference interpreter reads a large unsigned index as negative."""
    if not index.dtype.is_unsigned:
        return index
    return o.convert(
        o.minimum(index, 2**62) if index.dtype.bits == 64 else index, element_type("i64")
    )
