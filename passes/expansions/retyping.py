"""Runs an op in other element types than its own."""

from collections.abc import Callable, Sequence

from hlo_opt import ElementType, Node, Region, Type, region


class Retyping:
    """Runs an op on the element types that `carrier` maps its own types to.

    `enter(x, dtype)` and `leave(x, dtype)` convert a value to the carrier type, and back.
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
