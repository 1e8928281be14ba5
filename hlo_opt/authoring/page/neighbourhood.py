"""The dataflow around a firing, before it and after it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.rewrite.firing import Firing
from hlo_opt.rewrite.node import ARGUMENT, Node
from hlo_opt.rewrite.pattern import splat_value
from hlo_opt.rewrite.schema import OPS
from hlo_opt.rewrite.uses import dies_with
from hlo_opt.support.wording import counted

MAX_NODES = 20
MAX_USERS = 2


@dataclass
class Box:
    role: str
    """One of kept, removed, added and more, which stands for what is not drawn."""
    op: str
    type: str = ""
    detail: str = ""
    inputs: Sequence[int] = ()
    """The boxes that its operands come from."""


def neighbourhood(firing: Firing) -> tuple[list[Box], list[Box]]:
    """To be called before the firing takes effect."""
    root, fresh = firing.root, set(firing.fresh)
    values = [value.owner or value for value in firing.values]
    ends = [*values, *(node for node in firing.fresh if not node.pure)]
    needed = _above(ends, fresh.__contains__)
    reused = [node for node in needed if node not in fresh]
    removed = {root, *dies_with(root, ends)}
    # An op that the pattern looked through may live on for another user.
    crossed = removed | set(_sources(root)).difference(reused)
    matched = _above([root], crossed.__contains__)
    used = (user for result in root.results for user, _ in result.used_by if not user.dead)
    users = list(islice(dict.fromkeys(used), MAX_USERS))
    others = root.uses - sum(_sources(user).count(root) for user in users)

    def draw(nodes: list[Node], results: list[Node]) -> list[Box]:
        drawn = nodes[:MAX_NODES]
        index = {node: place for place, node in enumerate([*drawn, *users])}
        hidden = set(nodes).difference(index)
        index.update(dict.fromkeys(hidden, len(index)))
        outputs = dict(zip(root.results, results, strict=True))
        boxes = []
        for node in [*drawn, *users]:
            role = "added" if node in fresh else "removed" if node in removed else "kept"
            sources = [outputs.get(x) or x.owner or x for x in node.operands]
            boxes.append(_box(node, role, [index[x] for x in sources if x in index]))
        if hidden:
            boxes.append(Box("more", counted(len(hidden), "more op")))
        if others > 0:
            label = counted(others, "more use" if users else "use")
            boxes.append(Box("more", label, inputs=sorted({index[x] for x in results})))
        return boxes

    before = list(dict.fromkeys([*matched, *reused]))
    return draw(before, [root] * len(values)), draw(needed, values)


def _sources(node: Node) -> list[Node]:
    return [operand.owner or operand for operand in node.operands]


def _above(ends: Iterable[Node], is_crossed: Callable[[Node], bool]) -> list[Node]:
    """The ends and what they are computed from, nearest first."""
    found = list(dict.fromkeys(ends))
    seen = set(found)
    for node in found:
        for source in _sources(node) if is_crossed(node) else ():
            if source not in seen:
                seen.add(source)
                found.append(source)
    return found


def _box(node: Node, role: str, inputs: list[int]) -> Box:
    op = f"argument {node.index}" if node.op == ARGUMENT else node.op.removeprefix("stablehlo.")
    types = [result.type.text for result in node.results[:4]]
    short = [text[7:-1] if text.startswith("tensor<") else text for text in types]
    return Box(role, op, ", ".join(short)[:200], _detail(node), inputs)


def _detail(node: Node) -> str:
    """What tells an op from others of its kind at a glance: dimensions, or a splat's value."""
    if node.op in CONSTANT_OPS:
        return "" if (value := splat_value(node)) is None else str(value)
    if node.op not in OPS or node.regions:
        return ""
    lists = [v for v in node.attrs.values() if isinstance(v, tuple) and v and type(v[0]) is int]
    return " ".join(str(list(numbers)).replace(" ", "") for numbers in lists)[:200]
