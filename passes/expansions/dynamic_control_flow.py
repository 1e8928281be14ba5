"""Tensors of dynamic shape at a barrier, at the start of a loop, or at the end of a branch.

IREE 3.14 has three faults here, and only ops of its own dialects avoid them:
- It cannot tell the shape of what a barrier gives.
- It packs tensors into one buffer, and passes each on with its offset. Where that is a constant on
  one path and depends on a size on the other, it takes the constant for both.
- If it finds two sizes of a kernel equal only after simplifying a loop, it confuses them with a
  third.
"""

from collections.abc import Sequence

from hlo_opt import DYNAMIC, Node, Region, Target, build, expansion, form, region, tensor
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from ..builders import I64, scalar
from .barriers import BARRIER, barrier, copied, is_carried, look_through
from .bits import AS_SIGNED
from .tensor_dialect import as_index, has_dialect

_OPAQUE, _TIE_SHAPE = "util.optimization_barrier", "flow.tensor.tie_shape"
_STATIC = "give the sizes to precompile with --input-shape"


def _hidden(x: Node) -> Node:
    """`x` as a buffer of its own, with sizes that equal no others."""
    sizes = [as_index(n) for n in o.extents(x) if isinstance(n, Node)]
    values = [AS_SIGNED.enter(x), *sizes]
    signed, *sizes = build(_OPAQUE, values, [y.type for y in values]).results
    return AS_SIGNED.leave([_tied(signed, sizes)], [x])[0]


def _tied(x: Node, sizes: Sequence[Node]) -> Node:
    if not sizes:
        return x
    signed = AS_SIGNED.enter(x)
    return AS_SIGNED.leave([build(_TIE_SHAPE, [signed, *sizes], signed.type)], [x])[0]


def _is_exposed(x: Node) -> bool:
    source = look_through(x, {o.bitcast_convert.name, _TIE_SHAPE})
    return DYNAMIC in x.shape and (source.owner or source).op != _OPAQUE


def _can_hide(target: Target) -> bool:
    return has_dialect(target, _TIE_SHAPE) and target.ops[_OPAQUE]


@form(any_of(BARRIER)(), way_out=_STATIC)
def dynamic_barrier(root: Node) -> bool:
    """optimization_barrier of a dynamic shape"""
    return any(DYNAMIC in x.shape for x in root.operands)


@expansion(dynamic_barrier, dynamic=True, opaque=True, late=True)
def tie_shape_after_barrier(root: Node, *, target: Target) -> list[Node] | None:
    """optimization_barrier(x) -> flow.tensor.tie_shape(util.optimization_barrier(x), x's sizes)"""
    if not _can_hide(target):
        return None
    return [_hidden(x) if DYNAMIC in x.shape else barrier(x) for x in root.operands]


@form(any_of(o.case, o.if_, o.while_)(), way_out=_STATIC)
def dynamic_control_flow(root: Node) -> bool:
    """a loop that carries a tensor of dynamic shape, or a branch that gives one"""
    passed = [*root.operands, *(x for region in root.regions for x in region.results)]
    return any(map(_is_exposed, passed))


@expansion(dynamic_control_flow, dynamic=True, opaque=True, late=True)
def hide_passed_tensors(root: Node, *, target: Target) -> Sequence[Node] | None:
    """while(x) {x = f(x)} -> while(barrier(x)) {x = barrier(f(x))}, and likewise for branches"""

    def passed(values: Sequence[Node], models: Sequence[Node]) -> list[Node]:
        return [
            _hidden(copied(x) if is_carried(look_through(model, {_TIE_SHAPE})) else x)
            if _is_exposed(model)
            else x
            for x, model in zip(values, models, strict=True)
        ]

    def guarded(old: Region) -> Region:
        return region([x.type for x in old.arguments], lambda *xs: passed(old(*xs), old.results))

    if not _can_hide(target):
        return None
    if root.op == o.while_.name:
        operands = passed(root.operands, root.operands)
        return root.rebuild(operands, regions=map(guarded, root.regions)).results
    # Inside a counted loop, IREE cannot tell the shapes of a branch's results either.
    holes = [(x.index, d) for x in root.results for d, n in enumerate(x.shape) if n == DYNAMIC]

    def with_sizes(old: Region) -> Region:
        def body() -> list[Node]:
            values = old()
            sizes = (scalar(o.extents(values[i])[d]) for i, d in holes)
            return [*passed(values, old.results), *sizes]

        return region([], body)

    types = [*(x.type for x in root.results), *[tensor((), I64)] * len(holes)]
    results = root.rebuild(root.operands, types, map(with_sizes, root.regions)).results
    sizes = iter(results[len(root.results) :])
    return [
        _tied(x, [as_index(next(sizes)) for n in x.shape if n == DYNAMIC])
        for x in results[: len(root.results)]
    ]
