"""The edits of a function's arguments and results, which its calls follow."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

import numpy as np

from hlo_opt.ir.types import Type
from hlo_opt.rewrite.editing import Attrs, Editor, sources
from hlo_opt.rewrite.function import Function
from hlo_opt.rewrite.node import ARGUMENT, NONE, Node, build
from hlo_opt.rewrite.uses import new_ops

NAME = "hlo_opt.name"
"""The attribute of an argument or a result that holds the name that an edit gave it."""
_ALIAS = "tf.aliasing_output"
_BY_PLACE = {"arg_attrs", "res_attrs", "mhlo.sharding", "sdy.sharding", "sdy.sharding_rule"}
"""The attributes of a call that describe its operands or results by their places."""


class SignatureEditor(Editor):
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
        for call in calls:
            self._recall(call, [*call.operands, *operands[call]], range(len(call.results)))
        return added

    def remove_arguments(self, function: Function, indices: Collection[int]) -> None:
        """They must have no uses. Calls no longer pass them."""
        arguments, indices = function.body.arguments, set(indices)
        if used := [index for index in indices if arguments[index].uses]:
            raise ValueError(f"argument {used[0]} of @{function.name} is still in use")
        calls, kept = self._calls_to_edit(function), _without(range(len(arguments)), indices)
        for index in indices:
            arguments[index].dead = True
        described = _without(function.argument_attrs, indices)
        function.body.set_arguments(_without(arguments, indices))
        self._describe(function, arg_attrs=described)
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
        for call in calls:
            self._recall(call, call.operands, range(len(call.results)))

    def remove_results(self, function: Function, indices: Collection[int]) -> None:
        """No call may use them. The ops that only they needed are erased."""
        results, indices = function.body.results, set(indices)
        if any(call.results[i].uses for call in self.callers(function) for i in indices):
            raise ValueError(f"a call of @{function.name} uses a result that is to go")
        calls, kept = self._calls_to_edit(function), _without(range(len(results)), indices)
        places = {old: new for new, old in enumerate(kept)}
        donors = [dict(row) for row in function.argument_attrs]
        for row in donors:
            if (result := row.pop(_ALIAS, None)) in places:
                row[_ALIAS] = np.int32(places[result])
        described = _without(function.result_attrs, indices)
        self.rebuild(function.body.nodes[-1], _without(results, indices))
        self._describe(function, arg_attrs=donors, res_attrs=described)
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


def _without(items: Iterable[Any], indices: Collection[int]) -> list[Any]:
    return [item for index, item in enumerate(items) if index not in indices]
