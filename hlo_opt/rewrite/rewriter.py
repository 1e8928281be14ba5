"""The primitive changes to a lifted module. Every edit is made of these, and listeners hear it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from hlo_opt.ir.attributes import symbols_in
from hlo_opt.ir.constants import CONSTANT_OPS, LARGE
from hlo_opt.ir.types import Type
from hlo_opt.rewrite.function import CALLEE, Function, callee_of, function_of, functions_in
from hlo_opt.rewrite.lift import Lifter
from hlo_opt.rewrite.merging import Twins
from hlo_opt.rewrite.node import ARGUMENT, NONE, Node
from hlo_opt.rewrite.schema import OPS
from hlo_opt.rewrite.uses import add_uses, adopt, set_operand
from hlo_opt.rewrite.writeback import Writer

FEW_USES = 2
"""A value that is left with no more uses than this may let a rule fire."""


class Rewriter:
    def __init__(self) -> None:
        self._listeners: list[dict[Node, None]] = []
        self.changes = 0
        """Grows with every change."""

    def _start(self, lifter: Lifter) -> None:
        self.modules = lifter.modules
        """A node for the module and for each nested one. Its region holds functions and meshes."""
        self.annotated, self.size = lifter.annotated, len(lifter.lifted)
        self.twins, self._writer, self._pinned = Twins(), Writer(lifter.lifted), lifter.pinned
        self._unindexed = lifter.referrers
        self._referrers = defaultdict[str, dict[Node, None]](dict)
        self._listed: dict[frozenset[str], list[Node]] = {}
        self._listed_at = -1

    @property
    def functions(self) -> list[Function]:
        """Those that have a body."""
        return [f for module in self.modules for f in functions_in(module) if f.regions]

    def nodes(self, *ops: str) -> Iterator[Node]:
        """All functions' ops, or those named, in order: each before the ops in its regions."""
        if self._listed_at != self.changes:
            self._listed, self._listed_at = {}, self.changes
        if (wanted := frozenset(ops)) not in self._listed:
            if wanted:
                found = [node for node in self.nodes() if node.op in wanted]
            else:
                found = [node for function in self.functions for node in function.body.walk()]
            self._listed[wanted] = found
        return iter(self._listed[wanted])

    def users(self, node: Node) -> list[Node]:
        """The ops that use a value, or any result of an op, in order."""
        found = {user for result in node.results for user, _ in self.uses(result)}
        return sorted(found, key=lambda user: user.ordinal)

    def uses(self, value: Node) -> list[tuple[Node, int]]:
        """Each op that uses a value, and as which operand."""
        if len(value.used_by) != value.uses:
            value.used_by = [use for use in value.used_by if not use[0].dead]
        return value.used_by

    def callee(self, call: Node) -> Function | None:
        """What a call or a composite runs; None for other ops, and if that has no body."""
        caller = function_of(call) if call.op in CALLEE else None
        found = caller and caller.table.get(call.attrs[CALLEE[call.op]])
        return found if found and found.regions else None

    def callers(self, function: Function) -> list[Node]:
        """The calls and composites that run a function; those of one caller are in order."""
        found = [op for op in self.referrers(function) if self.callee(op) is function]
        return sorted(found, key=lambda call: call.ordinal)

    def referrers(self, function: Function) -> list[Node]:
        """The ops with an attribute that may name a function."""
        while self._unindexed:
            op = self._unindexed.pop()
            for name in symbols_in((op.attrs, op.annotations)):
                self._referrers[name][op] = None
        name, live = function.name, [op for op in self._referrers[function.name] if not op.dead]
        found = [op for op in live if callee_of(op) == name or name in self._other_symbols(op)]
        self._referrers[name] = dict.fromkeys(found)
        return found

    def _other_symbols(self, op: Node) -> Iterator[str]:
        attrs = [value for name, value in op.attrs.items() if name != CALLEE.get(op.op)]
        return symbols_in((attrs, op.annotations))

    @contextmanager
    def listening(self) -> Iterator[dict[Node, None]]:
        """Gives an ordered set of each op or argument that is added, changes or loses uses."""
        self._listeners.append(changed := dict[Node, None]())
        try:
            yield changed
        finally:
            self._listeners.pop()

    def touch(self, node: Node) -> None:
        self.changes += 1
        for listener in self._listeners:
            listener[node] = None

    def insert(self, fresh: Sequence[Node], anchor: Node, root: Node, rule: str = "") -> list[Node]:
        """Puts the new ops that are needed directly after an op, or at the start of an argument's
        region. They take the location of `root`. Gives them with those in their regions."""
        assert anchor.region is not None
        kept = adopt(fresh, anchor.region, root, anchor.ordinal)
        anchor.region.insert(kept, None if anchor.op == ARGUMENT else anchor)
        added = [op for node in kept for r in node.regions for op in r.walk()]
        for node in (added := kept + added):
            node.rule = rule
            self._note(node)
        return added

    def redirect(self, results: Sequence[Node], values: Sequence[Node]) -> None:
        """Moves all uses of each result to its value."""
        moved = list(map(self.uses, results))
        for result, held in zip(results, moved, strict=True):
            result.used_by = []
            add_uses(result, -len(held))
        for value, held in zip(values, moved, strict=True):
            for user, index in held:
                self._set_operand(user, index, value)

    def replace_operand(self, user: Node, index: int, value: Node) -> None:
        old = user.operands[index]
        old.used_by.remove((user, index))
        add_uses(old, -1)
        self._set_operand(user, index, value)
        user.update_traits()

    def _set_operand(self, user: Node, index: int, value: Node) -> None:
        set_operand(user, index, value)
        self.twins.forget(user)
        self._writer.rewired.add(user)
        self.touch(user)

    def erase(self, node: Node) -> None:
        """Marks an op dead, and with it each pure op that only it kept alive."""
        pending = [node]
        if (holder := node.region and node.region.owner) and not isinstance(holder, Function):
            self.touch(holder)
        while pending:
            node = pending.pop()
            for inner in () if node.dead else list(node.subtree()) if node.regions else (node,):
                inner.dead = True
                self.changes += 1
                self.twins.forget(inner)
                if inner.type.size > LARGE and inner.op in CONSTANT_OPS and inner.handle is None:
                    inner.attrs, inner.digest = NONE, None  # Dead nodes outlive the rewrite.
                for operand in inner.operands:
                    add_uses(operand, -1)
                    source = operand.owner or operand
                    if source.pure and not source.uses:
                        pending.append(source)
                    elif operand.uses <= FEW_USES:
                        self.touch(source)

    def set_type(self, value: Node, type: Type) -> None:
        value.type = type
        self._writer.retyped.add(value)
        for op in (value.owner or value, *self.users(value)):
            op.update_traits()
            op.digest = None
            self.twins.forget(op)
            self.touch(op)

    def update(
        self,
        node: Node,
        attrs: Mapping[str, Any] | None = None,
        annotations: Mapping[str, Any] | None = None,
    ) -> None:
        """Replaces all attributes, or all annotations, of an op, a function or a module."""
        if attrs is not None:
            node.attrs = OPS[node.op].normalise(attrs) if node.op in OPS else attrs
        if annotations is not None:
            node.annotations = annotations
        node.digest = None
        self.twins.forget(node)
        self._writer.relabelled.add(node)
        self._note(node)

    def _note(self, node: Node) -> None:
        if node.annotations or (node.attrs and node.op not in OPS):
            self._unindexed.append(node)
            self.annotated |= bool(node.annotations)
        self.touch(node)
