"""The edits of a function's arguments and results, which its calls follow."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

import numpy as np

from hlo_opt.ir.types import Type
from hlo_opt.rewrite.editing import Attrs, Editor, sources
from hlo_opt.rewrite.function import Function
from hlo_opt.rewrite.lineage import Lineage
from hlo_opt.rewrite.node import ARGUMENT, NONE, Node, build
from hlo_opt.rewrite.uses import new_ops

NAME = "hlo_opt.name"
"""The attribute of an argument or a result that holds the name that an edit gave it."""
_ALIAS = "tf.aliasing_output"
_BY_PLACE = {"arg_attrs", "res_attrs", "mhlo.sharding", "sdy.sharding", "sdy.sharding_rule"}
"""The attributes of a call that describe its operands or results by their places."""


class SignatureEditor(Editor):
    def __init__(self) -> None:
        super().__init__()
        self.lineages: dict[Function, Lineage] = {}
        """The records that the edits keep up to date."""

    def add_arguments(
        self,
        function: Function,
        types: Sequence[Type],
        attrs: Sequence[Attrs] = (),
        names: Sequence[str] = (),
        passed: Callable[[Node], Sequence[Node]] = lambda call: (),
    ) -> list[Node]:
        """Adds arguments after the others. `passed` gives a call its operands for them."""
        operands = {call: passed(call) for call in self.callers(function)}
        if any([x.type for x in given] != list(types) for given in operands.values()):
            raise ValueError(f"`passed` must give each call of @{function.name} values of {types}")
        described = [*function.argument_attrs, *_described(len(types), attrs, names)]
        calls, added = self._calls_to_edit(function), [Node(ARGUMENT, (), [t]) for t in types]
        function.body.set_arguments([*function.body.arguments, *added])
        self._describe(function, arg_attrs=described)
        if lineage := self.lineages.get(function):
            lineage.arguments = [*lineage.arguments, *(names or [""] * len(types))]
        for call in calls:
            self._recall(call, [*call.operands, *operands[call]], range(len(call.results)))
        return added

    def remove_arguments(self, function: Function, indices: Collection[int]) -> None:
        """They must have no uses. Calls no longer pass them."""
        self.keep_arguments(function, _without(len(function.body.arguments), indices))

    def keep_arguments(self, function: Function, kept: Sequence[int]) -> None:
        """Takes only these arguments, in this order. The others must have no uses."""
        arguments = function.body.arguments
        dropped = _without(len(arguments), kept)
        if used := [index for index in dropped if arguments[index].uses]:
            raise ValueError(f"argument {used[0]} of @{function.name} is still in use")
        calls, described = self._calls_to_edit(function), _picked(function.argument_attrs, kept)
        for index in dropped:
            arguments[index].dead = True
        function.body.set_arguments(_picked(arguments, kept))
        self._describe(function, arg_attrs=described)
        if lineage := self.lineages.get(function):
            lineage.arguments = _picked(lineage.arguments, kept)
        for call in calls:
            self._recall(call, [call.operands[i] for i in kept], range(len(call.results)))

    def add_results(
        self,
        function: Function,
        values: Sequence[Node],
        attrs: Sequence[Attrs] = (),
        names: Sequence[str] = (),
    ) -> None:
        """Also returns these values, which may be new. Calls gain unused results."""
        if any(x.region not in (None, function.body) for x in sources(values, new_ops(values))):
            raise ValueError(f"@{function.name} can return only the values of its own body")
        described = [*function.result_attrs, *_described(len(values), attrs, names)]
        calls = self._calls_to_edit(function)
        self.rebuild(function.body.nodes[-1], [*function.body.results, *values])
        self._describe(function, res_attrs=described)
        if lineage := self.lineages.get(function):
            lineage.results = [*lineage.results, *(names or [""] * len(values))]
        for call in calls:
            self._recall(call, call.operands, range(len(call.results)))

    def remove_results(self, function: Function, indices: Collection[int]) -> None:
        """No call may use them. The ops that only they needed are erased."""
        self.keep_results(function, _without(len(function.body.results), indices))

    def keep_results(self, function: Function, kept: Sequence[int]) -> None:
        """Gives only these results, in this order. No call may use the others."""
        results = function.body.results
        dropped = _without(len(results), kept)
        if any(call.results[i].uses for call in self.callers(function) for i in dropped):
            raise ValueError(f"a call of @{function.name} uses a result that is to go")
        calls = self._calls_to_edit(function)
        places = {old: new for new, old in enumerate(kept)}
        donors = [dict(row) for row in function.argument_attrs]
        for row in donors:
            if (result := row.pop(_ALIAS, None)) in places:
                row[_ALIAS] = np.int32(places[result])
        described = _picked(function.result_attrs, kept)
        self.rebuild(function.body.nodes[-1], _picked(results, kept))
        self._describe(function, arg_attrs=donors, res_attrs=described)
        if lineage := self.lineages.get(function):
            lineage.results = _picked(lineage.results, kept)
        for call in calls:
            self._recall(call, call.operands, kept)

    def set_results(self, function: Function, values: Sequence[Node]) -> None:
        """Returns these values in place of all results."""
        count = len(function.body.results)
        self.add_results(function, values)
        self.remove_results(function, range(count))

    def _calls_to_edit(self, function: Function) -> list[Node]:
        if not self.is_only_called(function):
            raise ValueError(f"an op that refers to @{function.name} fixes its signature")
        self.will_edit()
        return self.callers(function)

    def _describe(self, function: Function, **rows: Sequence[Attrs]) -> None:
        """TensorFlow's list of the names of inputs and outputs would be wrong, so it goes."""
        stale = {*rows, "function_type", "tf.entry_function"}
        attrs = {name: value for name, value in function.attrs.items() if name not in stale}
        self.update(function, attrs | {name: tuple(row) for name, row in rows.items() if any(row)})

    def _recall(self, call: Node, operands: Sequence[Node], kept: Sequence[int]) -> None:
        """Makes a call anew for its callee's signature. `kept` are the results that stay."""
        if call.dead or (callee := self.callee(call)) is None:
            return
        attrs = {name: value for name, value in call.attrs.items() if name not in _BY_PLACE}
        new = build(call.op, operands, [x.type for x in callee.body.results], attrs, call.regions)
        stale = () if new.type is call.type else _BY_PLACE
        new.annotations = {n: value for n, value in call.annotations.items() if n not in stale}
        new.pure = call.pure
        self.redirect([call.results[i] for i in kept], new.results[: len(kept)])
        self.insert(new_ops([new]), call, call)
        self.erase(call)


def _described(count: int, attrs: Sequence[Attrs], names: Sequence[str]) -> list[Attrs]:
    rows = zip(attrs or [NONE] * count, names or [""] * count, range(count), strict=True)
    return [{**row, NAME: name} if name else row for row, name, _ in rows]


def _without(count: int, indices: Collection[int]) -> list[int]:
    return sorted(set(range(count)).difference(indices))


def _picked(items: Sequence[Any], indices: Iterable[int]) -> list[Any]:
    return [items[index] for index in indices]
