"""Edits of a prepared program that show how far the guarantees let its results move."""

import math
from random import Random

import numpy as np

from hlo_opt import ops as o
from hlo_opt.check.analysis import constant_terms, nan_sign_sources, roundings
from hlo_opt.ir.types import element_type
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node
from hlo_opt.targets.custom_calls import CUSTOM_CALL, target_of

_F32, _I64 = element_type("f32"), element_type("i64")


def drop_zero_inits(graph: Graph) -> None:
    """Starts each sum from -0.0 in place of 0.0, which is the same as leaving it out."""
    for op in filter(_is_float_sum, graph.nodes("stablehlo.reduce", "stablehlo.reduce_window")):
        x, init = op.operands
        graph.rebuild(op, [x, o.select(o.compare(init, 0, "EQ"), -o.full_like(init, 0), init)])
    for op in filter(_is_float, graph.nodes("stablehlo.dot_general")):
        (lhs, rhs), dims = op.operands, op.attrs["dot_dimension_numbers"]
        terms = math.prod(lhs.shape[d] for d in dims.lhs_contracting)
        signs = o.dot_general(_signs(lhs), _signs(rhs), _F32, dims)
        graph.replace(op, o.select(o.compare(signs, -terms, "EQ"), -o.abs_(op), op))


def _is_float(op: Node) -> bool:
    return all(x.dtype.is_float and x.dtype.bits >= 8 for x in (*op.operands, *op.results))


def _signs(x: Node) -> Node:
    """1 or -1, by the sign bit."""
    is_negative = o.compare(o.bitcast_convert(x := o.cast(x, _F32), element_type("i32")), 0, "LT")
    return o.select(is_negative, o.full_like(x, -1), 1)


def _is_float_sum(op: Node) -> bool:
    return op.dtype.real.is_float and [x.op for x in op.regions[0].ops] == [o.add.name]


def select_masks(graph: Graph) -> None:
    """Rewrites each converted boolean as select(p, 1, 0), so XLA cannot fold NaN * false to 0."""
    for op in graph.nodes(o.convert.name):
        if op.operands[0].dtype.is_bool and op.dtype.is_float:
            graph.replace(op, o.select(op.operands[0], o.full_like(op, 1), 0))


def drop_partial_windows(graph: Graph) -> None:
    """Moves each scatter window that is partly out of bounds wholly outside, as XLA has it."""
    for op in graph.nodes("stablehlo.scatter"):
        operands, place = list(op.operands), len(op.results)
        x, indices, update = (operands[i] for i in (0, place, -1))
        dims = op.attrs["scatter_dimension_numbers"]
        windowed = o.other_dims(x.rank, dims.inserted_window_dims, dims.input_batching_dims)
        sizes = {d: update.shape[k] for d, k in zip(windowed, dims.update_window_dims, strict=True)}
        moved = dims.scattered_dims_to_operand_dims
        if x.type.is_static and indices.size > 0 and any(sizes.get(d, 1) > 1 for d in moved):
            vector = [len(moved) if d == dims.index_vector_dim else 1 for d in range(indices.rank)]
            last = np.reshape([x.shape[d] - sizes.get(d, 1) for d in moved], vector)
            start = o.cast(indices, _I64)
            inside = o.clamp(o.full_like(start, 0), start, o.constant(last, _I64, start.shape))
            operands[place] = o.select(o.compare(start, inside, "EQ"), start, max(x.shape))
            graph.rebuild(op, operands)


def sign_nans(graph: Graph, sign: float) -> None:
    """Gives this sign to each NaN from arithmetic whose bits are read."""
    for op in nan_sign_sources(graph):
        graph.replace(op, o.select(o.compare(op, op, "NE"), math.copysign(math.nan, sign), op))


def spoil_failed_factors(graph: Graph) -> None:
    """Changes LAPACK's factor of a matrix that is not positive definite, which is unspecified."""
    for op in graph.nodes(CUSTOM_CALL):
        for x in op.results if "potrf" in target_of(op) and len(op.results) == 2 else ():
            failed = o.compare(op.results[1], 0, "NE")
            graph.replace(
                x, o.select(o.broadcast_in_dim(failed, x.shape, range(failed.rank)), -1, x)
            )


def round_dot_operands(graph: Graph) -> None:
    """Rounds as a dot's algorithm says, which engines on the CPU may leave out."""
    for op in filter(_is_float, graph.nodes("stablehlo.dot_general")):
        if (asked := op.attrs["algorithm"]) and asked.num_primitive_operations == 1:
            operands = tuple(map(_rounded, op.operands, asked[:2]))
            if operands != op.operands:
                graph.rebuild(op, operands)


def _rounded(x: Node, precision: str) -> Node:
    digits = 10 if precision == "tf32" else element_type(precision).finfo.nmant
    return o.reduce_precision(x, x.dtype.finfo.nexp, digits) if digits < x.dtype.finfo.nmant else x


def nudge_constant_terms(graph: Graph, seed: int) -> None:
    """Changes each constant that is added to a value by a rounding or two."""
    random = Random(seed)
    for op, place in constant_terms(graph):
        operands = list(op.operands)
        operands[place] *= 1 + float(op.dtype.finfo.eps) * random.choice((-2, -1, 1, 2))
        graph.rebuild(op, operands)


def nudge_results(graph: Graph, seed: int, everywhere: bool) -> None:
    """Changes the result of each op that rounds by a rounding or two."""
    random = np.random.default_rng(seed)
    for op in roundings(graph, everywhere):
        # Its own factor for each element, or in a large tensor for each column.
        steps = random.choice((-2, -1, 1, 2), op.shape if op.size <= 4096 else op.shape[-1:])
        factor = o.constant(1 + float(op.dtype.finfo.eps) * steps, op.dtype)
        dims = range(op.rank - factor.rank, op.rank)
        graph.replace(op, op * o.broadcast_in_dim(factor, op.shape, dims))
