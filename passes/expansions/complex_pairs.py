"""Complex numbers as pairs of real ones, for a target that lacks the type.

Each op is rewritten to take its operands apart and to join its results. Those steps then cancel.
"""

from collections.abc import Callable, Sequence
from typing import Any

from hlo_opt import (
    ElementType,
    Graph,
    Node,
    Region,
    Rule,
    Target,
    full_names,
    lowering,
    region,
    select_rules,
)
from hlo_opt import ops as o
from hlo_opt.patterns import ANY, A, B, W, Z, any_of

from ..analysis.monoids import combining_op
from .complex_data import constant_of_parts, joined, parts, types_of_parts
from .fourier import fft_of_any_length_as_dot
from .scatter_forms import overwrites
from .solvers import expand_cholesky, expand_triangular_solve

_BY_PART = full_names("""add subtract negate select broadcast broadcast_in_dim concatenate
    dynamic_broadcast_in_dim dynamic_gather dynamic_pad dynamic_reshape dynamic_slice
    dynamic_update_slice gather real_dynamic_slice reshape reverse slice transpose""")
_COMBINING = any_of(o.reduce, o.reduce_window, o.scatter)
_CARRYING = any_of(o.case, o.if_, o.scatter, o.sort, o.while_, "stablehlo.optimization_barrier")
_FAMILIES = ["complex-pairs", "complex-data", "complex-functions", "complex-order"]


def _complex_types(op: Node) -> list[ElementType]:
    return [x.dtype for x in op.operands + op.results if x.dtype.is_complex]


class _Lacked:
    """The ops with an operand or a result of a complex type that a target lacks."""

    def __init__(self, target: Target) -> None:
        self._takes = target.element_types

    def __contains__(self, op: Any) -> bool:
        return not all(self._takes[dtype.name] for dtype in _complex_types(op))


def split_complex(graph: Graph, target: Target) -> bool:
    """Says whether it changed anything."""
    if target.element_types["complex<f32>"] and target.element_types["complex<f64>"]:
        return False
    rules = [rule for family in _FAMILIES for rule in select_rules([family])]
    rules += [fft_of_any_length_as_dot, expand_cholesky, expand_triangular_solve]
    lacked = _Lacked(target)
    summed = graph.apply([sum_or_overwrite_parts], only=lacked)  # While the bodies are still plain.
    return graph.apply(rules, only=lacked) or summed


def _on_complex(pattern: Any, **options: Any) -> Callable[[Callable[..., Any]], Rule]:
    """A lowering for the ops that have a complex operand or result."""

    def define(function: Callable[..., Any]) -> Rule:
        rule = lowering(pattern, dynamic=True, **options)(function)
        rule.when = lambda match, settings: bool(_complex_types(match.root))
        return rule

    return define


def _on_each_part(root: Node, regions: Sequence[Region] = ()) -> Node:
    type = root.type.with_dtype(root.dtype.real)
    operands = [
        [part(x) if x.dtype.is_complex else x for x in root.operands] for part in (o.real, o.imag)
    ]
    return o.complex_(
        *(root.rebuild(each, type, [r.copy({}) for r in regions]) for each in operands)
    )


@_on_complex(any_of(o.real, o.imag)(o.complex_(A, B)))
def take_joined_part(root: Node, a: Node, b: Node) -> Node:
    """real(complex(a, b)) -> a, and likewise imag"""
    return a if root.op == o.real.name else b


@_on_complex(any_of(*_BY_PART)())
def move_or_add_parts(root: Node) -> Node:
    """f(z) -> complex(f(real(z)), f(imag(z))), for an f that adds or moves elements"""
    return _on_each_part(root)


@_on_complex(_COMBINING())
def sum_or_overwrite_parts(root: Node) -> Node | None:
    """reduce(z, add) -> complex(reduce(real(z), add), reduce(imag(z), add)); also scatter"""
    [body] = root.regions
    if not (overwrites(body) or combining_op(body) == o.add.name):
        return None
    combine = (lambda _, new: new) if overwrites(body) else o.add
    promoted = all(x.dtype is root.dtype for x in root.operands if x.dtype.is_complex)
    return _on_each_part(root, [o.combiner(combine, root.dtype.real)]) if promoted else None


@_on_complex(_CARRYING(), opaque=True)
def carry_parts(root: Node) -> list[Node]:
    """while(z) -> while(real(z), imag(z)); also branches, barriers, sort and scatter"""

    def on_parts(body: Region) -> Region:
        if root.op != o.sort.name:
            types = types_of_parts(body.arguments)
            return region(types, lambda *xs: parts(body(*joined(xs, body.arguments))))

        def compare(*xs: Node) -> Sequence[Node]:  # Its arguments come in pairs.
            left, right = (joined(xs[side::2], body.arguments[::2]) for side in (0, 1))
            return body(*(x for pair in zip(left, right, strict=True) for x in pair))

        return region([t for t in types_of_parts(body.arguments[::2]) for _ in "ab"], compare)

    new = root.rebuild(
        parts(root.operands), types_of_parts(root.results), map(on_parts, root.regions)
    )
    return joined(new.results, root.results)


@_on_complex(o.multiply(Z, W))
def multiply_parts(z: Node, w: Node) -> Node:
    """(a + bi) (c + di) -> ac - bd + (ad + bc)i"""
    a, b, c, d = parts([z, w])
    return o.complex_(a * c - b * d, a * d + b * c)


@_on_complex(o.sign(Z))
def sign_of_parts(z: Node) -> Node:
    """sign(z) -> z / |z|, or 0 for 0"""
    size = o.abs_(z)
    return o.complex_(*(o.select(o.compare(size, 0, "EQ"), x, x / size) for x in parts([z])))


@_on_complex(any_of(o.compare)(Z, W))
def compare_parts(root: Node, z: Node, w: Node) -> Node | None:
    """z == w -> real(z) == real(w) & imag(z) == imag(w), and likewise !="""
    if (direction := root.attrs["comparison_direction"]) not in ("EQ", "NE"):
        return None
    by_real, by_imag = (o.compare(part(z), part(w), direction) for part in (o.real, o.imag))
    return by_real & by_imag if direction == "EQ" else by_real | by_imag


@_on_complex(o.convert(Z, ANY))
def convert_parts(root: Node, z: Node) -> Node:
    """convert(z) -> the parts converted, with zero for one that is missing"""
    real, *imag = (o.convert(x, root.dtype.real) for x in parts([z]))
    return o.complex_(real, imag[0] if imag else 0) if root.dtype.is_complex else real


@_on_complex(any_of("stablehlo.constant", o.iota, o.dynamic_iota, o.get_dimension_size)())
def make_parts(root: Node) -> Node | None:
    """constant(z) -> complex(constant(real(z)), constant(imag(z))); also iota, and z's sizes"""
    if root.op == o.get_dimension_size.name:
        return root.rebuild(parts(root.operands)[:1])
    if root.op != "stablehlo.constant":
        return o.complex_(root.rebuild(root.operands, root.type.with_dtype(root.dtype.real)), 0)
    return constant_of_parts(root)
