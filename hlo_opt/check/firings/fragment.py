"""A rewrite cut out of its program: two functions of the same arguments, before and after."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from hlo_opt.ir.attributes import encode
from hlo_opt.ir.constants import Literal
from hlo_opt.ir.traits import TAKE_SHAPES
from hlo_opt.rewrite.function import CALLEE
from hlo_opt.rewrite.node import ARGUMENT, NONE, Node, Region
from hlo_opt.rewrite.schema import OPS
from hlo_opt.rewrite.uses import values_in
from hlo_opt.targets.custom_calls import CUSTOM_CALL


@dataclass(frozen=True)
class Fragment:
    before: Node
    after: Node
    root: Node | None
    """The op of `before` that the rule replaced."""

    @cached_property
    def key(self) -> tuple[Hashable, Hashable]:
        """Equal for fragments that are the same."""
        return structure(self.before), structure(self.after)

    @cached_property
    def ops(self) -> list[Node]:
        return [*self.before.subtree(), *self.after.subtree()]

    @cached_property
    def values(self) -> list[Node]:
        return values_in(self.before) + values_in(self.after)

    @property
    def is_dynamic(self) -> bool:
        takes_shapes = any(op.op in TAKE_SHAPES for op in self.ops)
        return takes_shapes or any("?" in x.type.text for x in self.values)

    @property
    def is_plain(self) -> bool:
        """Whether engines run it with no refinement, no lowering of types and no stand-in."""
        has_calls = any(op.op in (CUSTOM_CALL, *CALLEE) for op in self.ops)
        return not (
            has_calls or self.is_dynamic or any("quant." in x.type.text for x in self.values)
        )

    def copy(self) -> "Fragment":
        before, after = Copier.of(self.before), Copier.of(self.after)
        root = self.root and before.copies.get(self.root)
        return Fragment(
            before.function(self.before.regions[0].arguments),
            after.function(self.after.regions[0].arguments),
            root,
        )


class Copier:
    """Copies the ops that some values depend on, as far up as `includes` accepts them.

    Use counts stay those of the originals, since rules ask for them.
    """

    def __init__(
        self,
        results: Sequence[Node],
        includes: Callable[[Node], bool],
        replaced: Mapping[Node, Node] | None = None,
        homes: Mapping[Node, Region | None] | None = None,
    ) -> None:
        """`replaced` maps values to new ones, and `homes` gives the regions of the new ops."""
        self.copies: dict[Node, Node] = {}
        self.inputs: list[Node] = []
        """The values at which the copy is cut off."""
        self._includes, self._replaced, self._homes = includes, replaced or {}, dict(homes or {})
        self._body: list[Node] = []
        self._open: dict[Region | None, list[Node]] = {}
        self._body.append(Node("func.return", tuple(map(self._value, results)), []))

    @staticmethod
    def of(function: Node) -> "Copier":
        return Copier(function.regions[0].results, lambda op: True)

    def function(self, inputs: Sequence[Node]) -> Node:
        """The copy, with an argument for each of `inputs`, which include its own."""
        arguments = [self.copies.get(x) or _argument(x) for x in inputs]
        return _holding(Node("func.func", (), [], NONE, (Region(arguments, self._body),)))

    def _resolved(self, value: Node) -> Node:
        return self._replaced.get(value, value)

    def _value(self, wanted: Node) -> Node:
        copies, pending = self.copies, [wanted := self._resolved(wanted)]
        while pending:
            value = pending[-1]
            op = value.owner or value
            body = self._open.get(self._homes.get(op, op.region))
            if value in copies:
                pending.pop()
            elif body is None and (op.op == ARGUMENT or not self._includes(op)):
                copies[value] = _argument(value)
                self.inputs.append(value)
            elif missing := [x for x in map(self._resolved, op.operands) if x not in copies]:
                pending += reversed(missing)
            else:
                (self._body if body is None else body).extend(self.copy(op))
        return copies[wanted]

    def copy(self, op: Node) -> list[Node]:
        """The ops that stand for this one, once its operands have been copied."""
        operands = tuple([self.copies[self._resolved(x)] for x in op.operands])
        regions = tuple(map(self._region, op.regions))
        copy = Node(op.op, operands, [result.type for result in op.results], op.attrs, regions)
        copy.pure, copy.origin, copy.site = op.pure, op.origin, op.site
        if op.op == CUSTOM_CALL:  # Only there can an annotation bear on values.
            copy.annotations = {n: a for n, a in op.annotations.items() if "sharding" not in n}
        for old, new in zip((op, *op.results), (copy, *copy.results), strict=True):
            self.copies[old], new.uses = new, old.uses
        return [_holding(copy)]

    def _region(self, source: Region) -> Region:
        arguments, body = list(map(_argument, source.arguments)), list[Node]()
        self.copies.update(zip(source.arguments, arguments, strict=True))
        self._homes.update(dict.fromkeys(source.nodes, source))
        self._open[source] = body
        results = tuple(map(self._value, source.results))
        del self._open[source]
        return Region(arguments, [*body, Node(source.nodes[-1].op, results, [])])


def _argument(value: Node) -> Node:
    argument = Node(ARGUMENT, (), [value.type])
    argument.uses = value.uses
    return argument


def _holding(owner: Node) -> Node:
    for region in owner.regions:
        region.owner = owner
        for op in region.nodes:
            for node in (op, *op.results):
                node.region = region
    return owner


def structure(function: Node) -> Hashable:
    """All of a copied function. It is not `fingerprint`, which is part of what is being checked."""
    numbers: dict[Node, int] = {}
    parts: list[Hashable] = []

    def define(values: Sequence[Node]) -> None:
        parts.append(tuple([value.type for value in values]))
        numbers.update({value: len(numbers) + i for i, value in enumerate(values)})

    def visit(op: Node) -> None:
        hashable = _hashable if op.op in OPS else encode
        attrs = [(name, hashable(a)) for name, a in op.attrs.items() if a is not None]
        attrs += [(name, encode(a)) for name, a in op.annotations.items()]
        parts.append((op.op, *[numbers[x] for x in op.operands], *attrs))
        for region in op.regions:
            define(region.arguments)
            for inner in region.nodes:
                visit(inner)
        define(op.results)

    visit(function)
    return tuple(parts)


def _hashable(attribute: Any) -> Hashable:
    if isinstance(attribute, Literal):
        return object() if attribute.is_elided else attribute
    return tuple(map(_hashable, attribute)) if isinstance(attribute, list) else attribute
