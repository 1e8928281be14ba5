"""Weights that are stored in fewer bits than they are computed in."""

from collections.abc import Container, Iterator

from hlo_opt import CONSTANT_OPS, Node, rule, splat_value
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from ..expansions.barriers import BARRIER

_WRAPPERS = o.convert.name, BARRIER
VIEWS = o.transpose, o.reshape, o.slice_, o.pad


def _chain(x: Node) -> Iterator[Node]:
    yield x
    while x.op in _WRAPPERS:
        yield (x := x.operands[0])


def stored(x: Node) -> Node | None:
    """The constant that an operand is, or that it converts."""
    *_, source = _chain(x)
    is_plain = source is x or x.op == o.convert.name
    return source if is_plain and source.op in CONSTANT_OPS and source.type.is_plain else None


def is_shared_and_narrow(x: Node) -> bool:
    """To store such a weight in a second order would undo what narrowing it has saved."""
    source = stored(x)
    return source is not None and source.dtype.bits < 32 and any(y.uses > 1 for y in _chain(x))


@rule(any_of(*VIEWS)(any_of(*_WRAPPERS)()), joins="choose-forms")
def pack_narrow_weight(root: Node, *, older: Container[Node] = ()) -> Node | None:
    """view(convert(barrier(W))) -> convert(barrier(view(W))), where a preferred form has made it"""
    wrapper, *fill = root.operands
    if root in older or [*_chain(wrapper)][-1].op not in CONSTANT_OPS:
        return None
    if any(splat_value(x) != 0 for x in fill):
        return None
    source = wrapper.operands[0]
    zeros = [o.constant(0, source.dtype) for _ in fill]
    return wrapper.rebuild(
        [root.rebuild([source, *zeros], root.type.with_dtype(source.dtype))], root.type
    )
