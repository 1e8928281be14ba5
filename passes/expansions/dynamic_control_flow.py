"""Tensors of dynamic shape at a barrier, at the start of a loop, or at the end of a branch.

IREE 3.14 has three faults here, and only ops of its own dialects avoid them:
- It cannot tell the shape of what a barrier gives, or a branch inside a counted loop.
- It packs tensors into one buffer, and passes each on with its offset. Where that is a constant on
  one path and depends on a size on the other, it takes the constant for both.
- If it finds two sizes of a kernel equal only after simplifying a loop, it confuses them with a
  third.
"""

from collections.abc import Sequence
from itertools import dropwhile, islice

from hlo_opt import (
    DYNAMIC,
    Node,
    Region,
    Target,
    build,
    element_type,
    expansion,
    form,
    region,
    tensor,
)
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from ..builders import I64, scalar
from .barriers import BARRIER, barrier, copied, is_carried, look_through
from .bits import AS_SIGNED
from .returns import is_counted
from .tensor_dialect import as_index, has_dialect

_OPAQUE, _TIE_SHAPE = "util.optimization_barrier", "flow.tensor.tie_shape"
_ONCE = "hlo_opt.computed_once"
_STATIC = "give the sizes to precompile with --input-shape"


def _opaque(*values: Node) -> Sequence[Node]:
    return build(_OPAQUE, values, [x.type for x in values]).results


def _sizes(x: Node) -> list[Node]:
    return [as_index(n) for n in o.extents(x) if isinstance(n, Node)]


def _tied(x: Node, sizes: Sequence[Node]) -> Node:
    signed = AS_SIGNED.enter(x)
    return AS_SIGNED.leave([build(_TIE_SHAPE, [signed, *sizes], signed.type)], [x])[0]


def _hidden(x: Node) -> Node:
    """`x` as a buffer of its own, with sizes that equal no others."""
    signed, *sizes = _opaque(AS_SIGNED.enter(x), *_sizes(x))
    return AS_SIGNED.leave([_tied(signed, sizes)], [x])[0]


def _varying(x: Node, carried: Node) -> Node:
    """`x` with a size that seems to depend on a loop's value. See `loop_forms.py` for why."""
    *shape, _ = _opaque(*(as_index(scalar(n)) for n in o.extents(x)), _sizes(carried)[0])
    vector = build("tensor.from_elements", shape, tensor([x.rank], element_type("index")))
    reshaped = build("tensor.reshape", [AS_SIGNED.enter(x), vector], AS_SIGNED.type(x))
    return AS_SIGNED.leave([reshaped], [x])[0]


def _is_exposed(x: Node) -> bool:
    source = look_through(x, {o.bitcast_convert.name, _TIE_SHAPE})
    return DYNAMIC in x.shape and (source.owner or source).op != _OPAQUE


def _passed(x: Node, model: Node, carried: Node | None = None) -> Node:
    """What to pass on for `x`, which is `model` or a copy of it."""
    if not _is_exposed(model):
        return x
    x = copied(x) if is_carried(look_through(model, {_TIE_SHAPE})) else x
    return _hidden(_varying(x, carried) if carried and DYNAMIC in carried.shape else x)


def _can_hide(target: Target) -> bool:
    return has_dialect(target, _TIE_SHAPE) and target.ops[_OPAQUE]


@form(any_of(BARRIER)(), way_out=_STATIC)
def dynamic_barrier(root: Node) -> bool:
    """optimization_barrier of a dynamic shape"""
    return any(DYNAMIC in x.shape for x in root.operands)


@expansion(dynamic_barrier, dynamic=True, opaque=True, late=True)
def tie_shape_after_barrier(root: Node, *, target: Target) -> list[Node] | None:
    """optimization_barrier(x) -> flow.tensor.tie_shape(util.optimization_barrier(x, x's sizes))"""
    if not _can_hide(target):
        return None
    return [_hidden(x) if DYNAMIC in x.shape else barrier(x) for x in root.operands]


@form(any_of(o.while_, o.dynamic_iota)(), way_out=_STATIC)
def dynamic_carry(root: Node) -> bool:
    """a loop that carries a tensor of dynamic shape, or a dynamic iota that is shared before one"""
    if root.op == o.while_.name:
        return any(map(_is_exposed, (*root.operands, *root.regions[1].results)))
    # IREE repeats such an iota beside each user, and may then fail on the one that is left over.
    is_shared = root.uses > 1 and DYNAMIC in root.shape and _ONCE not in root.annotations
    ops = root.region.ops if root.region and is_shared else []
    loops = (op for op in dropwhile(lambda op: op is not root, ops) if op.op == o.while_.name)
    return any(DYNAMIC in x.shape for loop in loops for x in loop.operands)


@expansion(dynamic_carry, dynamic=True, opaque=True, late=True)
def hide_carried_tensors(root: Node, *, target: Target) -> Node | None:
    """while(x) {x = f(x)} -> while(barrier(x)) {x = barrier(f(x))}; iota -> barrier(iota)"""
    if not _can_hide(target):
        return None
    if root.op == o.dynamic_iota.name:
        (iota := root.rebuild(root.operands)).annotations = {_ONCE: True}
        return _hidden(iota)
    inits, (cond, body) = root.operands, root.regions

    def trip(*xs: Node) -> list[Node]:
        return list(map(_passed, body(*xs), body.results, *[xs] * (not is_counted(root))))

    new = region([x.type for x in body.arguments], trip)
    return root.rebuild(map(_passed, inits, inits), regions=[cond, new])


@form(any_of(o.case, o.if_)(), way_out=_STATIC)
def dynamic_branch(root: Node) -> bool:
    """a branch that gives a tensor of dynamic shape"""
    return any(_is_exposed(x) for branch in root.regions for x in branch.results)


@expansion(dynamic_branch, dynamic=True, opaque=True, late=True)
def hide_branch_results(root: Node, *, target: Target) -> list[Node] | None:
    """if(p, {x}, {y}) -> tie_shape(if(p, {barrier(x), x's sizes}, {barrier(y), y's sizes}))"""
    holes = [(i, d) for i, x in enumerate(root.results) for d in range(x.rank) if x.shape[d] < 0]

    def with_sizes(branch: Region) -> Region:
        def body() -> list[Node]:
            values = branch()
            sizes = [scalar(o.extents(values[i])[d]) for i, d in holes]
            return [*map(_passed, values, branch.results), *sizes]

        return region([], body)

    if not _can_hide(target):
        return None
    types = [*(x.type for x in root.results), *[tensor((), I64)] * len(holes)]
    results = root.rebuild(root.operands, types, map(with_sizes, root.regions)).results
    values, sizes = results[: len(root.results)], map(as_index, results[len(root.results) :])
    return [
        _tied(x, list(islice(sizes, x.shape.count(DYNAMIC)))) if DYNAMIC in x.shape else x
        for x in values
    ]
