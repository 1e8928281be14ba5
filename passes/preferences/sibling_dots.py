"""Dots of one input by several weights, as for queries, keys and values, become one dot."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import accumulate

import numpy as np

from hlo_opt import Array, Graph, global_rule
from hlo_opt import ops as o

from .dot_forms import Product
from .operands import sliced


@global_rule(joins="choose-forms")
def merge_sibling_dots(graph: Graph) -> bool:
    """dot(x, A), dot(x, B) -> the slices of dot(x, concatenate(A, B))"""
    families: dict[Hashable, list[Product]] = defaultdict(list)
    for dot in graph.nodes(o.dot_general.name):
        if all(x.type.is_plain for x in (dot, *dot.operands)) and not dot.annotations:
            p = Product(dot)
            if p.is_plain and p.batch == 1 and p.w.uses == 1 and p.w.value is not None:
                how = dot.dtype, str(dot.attrs["precision_config"]), p.side, str(p.x_dims)
                families[p.x, dot.region, how].append(p)
    merged = [_merge(graph, family) for family in families.values() if family[1:]]
    return any(merged)


def _merge(graph: Graph, family: Sequence[Product]) -> bool:
    first, *others = family
    weights = o.constant(np.concatenate([_matrix(p) for p in family], 1), first.w.dtype)
    whole = first.multiply(first.input(), weights, depth_last=False)
    if not graph.try_replace(first.root, first.result(sliced(whole, 1, 0, first.columns))):
        return False
    for p, start in zip(others, accumulate(p.columns for p in family), strict=False):
        graph.try_replace(p.root, p.result(sliced(whole, 1, start, p.columns)))
    return True


def _matrix(p: Product) -> Array:
    batch, free, depth = p.w_dims
    return np.transpose(np.asarray(p.w.value), [*batch, *depth, *free]).reshape(p.depth, p.columns)
