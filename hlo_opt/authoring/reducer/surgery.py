"""Cuts ops out of a program, and mends what used them and what they used."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import chain, groupby, repeat, zip_longest

from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.types import Type
from hlo_opt.ops import constant
from hlo_opt.rewrite.function import Function
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import ARGUMENT, Node
from hlo_opt.rewrite.outlining import ancestor_in
from hlo_opt.rewrite.uses import inputs

Replacer = Callable[[Node], Iterable[Node | None]]


class Surgery:
    """One change to a program. Only entries, the functions that nothing calls, change signature."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.entries = self._entries()
        self._invented: set[Node] = set()

    def _entries(self) -> list[Function]:
        return [function for function in self.graph.functions if not self.graph.referrers(function)]

    @property
    def ops(self) -> list[Node]:
        """Those in functions, each before what it holds, and no terminator."""
        return [op for op in self.graph.nodes() if not op.op.endswith(".return")]

    def _entry_of(self, op: Node) -> Function | None:
        return next((function for function in self.entries if function.body is op.region), None)

    def fit(self, values: Sequence[Node | None], types: Sequence[Type], at: Node) -> list[Node]:
        """Each value if it has its type, or else a stand-in: in an entry, a new argument.

        Raises LookupError if nothing can stand in.
        """
        fitted, arguments = [], at.region.arguments if at.region else ()
        for x, type in zip([*values, *[None] * len(types)], types, strict=False):
            if x is None or x.type is not type:
                x = next((argument for argument in arguments if argument.type is type), None)
                if function := self._entry_of(at):
                    self._invented.add(x := self.graph.add_arguments(function, [type])[0])
                elif x is None and not type.has_array:
                    raise LookupError(type)
            fitted.append(x or constant(0, type.dtype, type.shape))
        return fitted

    def keep(self, values: Iterable[Node], at: Node) -> None:
        """An entry returns these, so that no compiler skips the ops that compute them."""
        ops = [x for x in dict.fromkeys(values) if x.op != ARGUMENT and x.op not in CONSTANT_OPS]
        if ops and (function := self._entry_of(at)):
            self.graph.add_results(function, ops)

    def remove(self, ops: Sequence[Node], new: Replacer = lambda op: ()) -> None:
        """Replaces ops by what `new` gives. What only they used becomes a result."""
        doomed = set(ops)
        for region, group in groupby(ops, lambda op: op.region):
            members = list(group)
            used = dict.fromkeys(x for op in members for x in inputs(op))
            outside = (x for x in used if (x.owner or x) not in doomed)
            users = self.graph.users
            only = (x for x in outside if all(ancestor_in(region, u) in doomed for u in users(x)))
            self.keep(only, members[0])
        for op in (op for op in ops if not op.dead):
            with suppress(LookupError):  # The op then stays.
                pairs = zip_longest(new(op), op.results)
                self.keep((x for x, old in pairs if x and not (old and old.type is x.type)), op)
                self.graph.replace(op, partial(self._values, op, new))

    def _values(self, op: Node, new: Replacer) -> list[Node]:
        pairs = zip(op.results, chain(new(op), repeat(None)), strict=False)
        return [self.fit([x], [old.type], op)[0] if old.uses else old for old, x in pairs]

    def close(self) -> None:
        """Drops the stand-ins that serve nothing, and makes what lost its last caller an entry."""
        graph, before = self.graph, self.entries
        for function in self._entries():
            body = function.body
            if not body.ops and graph.changes and function.name != "main":
                graph.remove(function)
            elif function not in before:
                attrs = {n: v for n, v in function.attrs.items() if n != "sym_visibility"}
                graph.update(function, attrs)
            elif self._invented.intersection(body.arguments):
                returned = [i for i, x in enumerate(body.results) if x in self._invented]
                graph.remove_results(function, returned)
                unused = [x.index for x in body.arguments if x in self._invented and not x.uses]
                graph.remove_arguments(function, unused)
