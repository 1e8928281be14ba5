"""Runs an op in other element types than its own."""

from collections.abc import Callable, Sequence

from hlo_opt import ElementType, Node, Region, Type, region


class Retyping:
    """Values of each type that `carrier` maps to another travel in that one.

    `enter(x, dtype)` and `leave(x, dtype)` give a value as the carrier, and as its own type again.
    """

    def __init__(
        self,
        carrier: Callable[[ElementType], ElementType],
        enter: Callable[[Node, ElementType], Node],
        leave: Callable[[Node, ElementType], Node],
    ) -> None:
        self._carrier, self._enter, self._leave = carrier, enter, leave

    def type(self, x: Node) -> Type:
        return x.type if x.type.is_opaque else x.type.with_dtype(self._carrier(x.dtype))

    def enter(self, x: Node) -> Node:
        return x if (type := self.type(x)) is x.type else self._enter(x, type.dtype)

    def leave(self, values: Sequence[Node], models: Sequence[Node]) -> list[Node]:
        pairs = zip(values, models, strict=True)
        return [x if x.type is model.type else self._leave(x, model.dtype) for x, model in pairs]

    def __call__(self, root: Node) -> list[Node]:
        """The results of `root`, from a copy whose operands, results and regions are carriers."""
        operands, regions = map(self.enter, root.operands), map(self._region, root.regions)
        copy = root.rebuild(operands, list(map(self.type, root.results)), regions)
        return self.leave(copy.results, root.results)

    def _region(self, old: Region) -> Region:
        def body(*arguments: Node) -> list[Node]:
            return list(map(self.enter, old(*self.leave(arguments, old.arguments))))

        return region(map(self.type, old.arguments), body)
