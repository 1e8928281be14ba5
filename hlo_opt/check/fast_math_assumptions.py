"""Tests whether a run meets the assumptions of `--fast-math=nnan,ninf`: no NaN, no infinity."""

from functools import cache, partial, reduce

from hlo_opt.check.engines import Side
from hlo_opt.check.interface import function_named
from hlo_opt.check.prepare import TESTED
from hlo_opt.ir.types import element_type, tensor
from hlo_opt.ops import add, compare, constant, convert, imag, is_finite, real, reduce_with
from hlo_opt.rewrite.function import Function
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node, copy_ops, region
from hlo_opt.rewrite.rule import FastMath

COUNT = tensor((), element_type("f32"))


def probe(side: Side, fast_math: FastMath) -> Side | None:
    """A copy whose one result is the number of forbidden elements."""
    if copy := side.variant("probe", partial(_count_forbidden, fast_math=fast_math)):
        copy.program = copy.program._replace(results=[COUNT])
    return copy


def _count_forbidden(graph: Graph, fast_math: FastMath) -> None:
    """Makes `main` give the number of forbidden elements among the values that it computes.

    It follows calls. For a loop, a branch or any other op with regions, it counts only the results.
    """

    @cache
    def counter(function: Function) -> Function:
        def body(*arguments: Node) -> Node:
            copy_ops(ops, copies := dict(zip(function.body.arguments, arguments, strict=True)))
            values = (*arguments, *(copies[result] for op in ops for result in op.results))
            counts = [_forbidden(part, fast_math) for value in values for part in _floats(value)]
            for op in ops:
                if callee := graph.callee(op):
                    counts.append(counter(callee)(*(copies[x] for x in op.operands)))
            return reduce(add, counts, constant(0, COUNT.dtype))

        ops, types = function.body.ops, [x.type for x in function.body.arguments]
        return graph.add_function(f"count.in.{function.name}", region(types, body))

    main, tested = function_named(graph, "main"), function_named(graph, TESTED)
    [call] = (op for op in graph.callers(tested) if op.region is main.body)
    graph.set_results(main, [counter(tested)(*call.operands)])
    graph.remove(call)


def _floats(x: Node) -> list[Node]:
    if not x.dtype.real.is_float or x.size <= 0:
        return []
    return [real(x), imag(x)] if x.dtype.is_complex else [x]


def _forbidden(x: Node, fast_math: FastMath) -> Node:
    is_nan = compare(x, x, "NE")
    found = ~is_finite(x) if FastMath.NINF in fast_math else is_nan
    ones = convert(found if FastMath.NNAN in fast_math else found ^ is_nan, COUNT.dtype)
    return reduce_with(add, ones, 0, range(x.rank))
