"""A firing as text: the ops before it and after it."""

from collections.abc import Iterable, Sequence
from typing import Any

from hlo_opt.rewrite.firing import Firing
from hlo_opt.rewrite.node import ARGUMENT, Node

MAX_OPS = 12


class _Names(dict[Node, str]):
    def __missing__(self, node: Node) -> str:
        self[node] = f"{self[node.owner]}#{node.index}" if node.owner else f"%{len(self)}"
        return self[node]


def describe(firing: Firing) -> tuple[list[str], list[str]]:
    """The lines of the matched ops, and those of their replacement."""
    if firing.is_edit:
        return [], [firing.rule.equation]
    fresh = _reachable(firing.values, set(firing.fresh), len(firing.fresh))
    fresh = [node for node in firing.fresh if node in fresh or not node.pure]
    kept = {*firing.values, *(operand for node in fresh for operand in node.operands)}
    names = _Names()
    before = [_line(node, names) for node in _matched(firing.root, kept)]
    after = [_line(node, names) for node in fresh[-MAX_OPS:]]
    if len(fresh) > MAX_OPS:
        after.insert(0, f"... {len(fresh) - MAX_OPS} more ops")
    for old, new in zip(firing.root.results, firing.values, strict=True):
        after.append(f"{names[old]} becomes {names[new]}")
    return before, after


def as_diff(before: Iterable[str], after: Iterable[str]) -> str:
    return "\n".join([*(f"  - {line}" for line in before), *(f"  + {line}" for line in after)])


def _reachable(values: Iterable[Node], among: set[Node], limit: int) -> list[Node]:
    found: list[Node] = []
    pending = list(values)
    while pending and len(found) < limit:
        node = pending.pop()
        if (node := node.owner or node) in among:
            among.remove(node)
            found.append(node)
            pending += [operand for inner in node.subtree() for operand in inner.operands]
    return found


def _matched(root: Node, kept: set[Node]) -> list[Node]:
    """The root and the ops just above it that the replacement does not use, in order."""
    found: dict[Node, None] = {}

    def visit(node: Node, depth: int) -> None:
        for operand in node.operands:
            shown = operand.op != ARGUMENT and operand.owner is None and operand not in kept
            if shown and depth < 3 and len(found) < MAX_OPS:
                visit(operand, depth + 1)
        found[node] = None

    visit(root, 0)
    return list(found)


def _line(node: Node, names: _Names) -> str:
    operands = _few([names[operand] for operand in node.operands])
    attrs = ", ".join(f"{k} = {_text(v)}" for k, v in node.attrs.items() if v is not None)
    inputs = _few([operand.type.text for operand in node.operands])
    outputs = _few([result.type.text for result in node.results])
    bodies = [f"{{{_few([op.op for op in region.ops])}}}" for region in node.regions]
    parts = [node.op, operands, attrs and f"{{{attrs}}}", *bodies, f": ({inputs}) -> {outputs}"]
    return f"{names[node]} = {' '.join(filter(None, parts))}"


def _few(words: Sequence[str]) -> str:
    return ", ".join([*words[:6], "..."] if len(words) > 6 else words)


def _text(value: Any) -> str:
    value = getattr(value, "native", None) or value
    text = f"[{', '.join(map(_text, value))}]" if isinstance(value, tuple) else str(value)
    return text if len(text) < 200 else f"{text[:200]}..."
