"""The edits that passes make: to values, types and whole functions."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from itertools import count
from typing import Any

from hlo_opt.ir.attributes import Symbol
from hlo_opt.ir.diagnostics import called_at, is_named, is_unknown
from hlo_opt.ir.types import Type
from hlo_opt.rewrite.function import (
    CALLEE,
    FUNCTION,
    Function,
    function_of,
    functions_in,
    new_callee,
)
from hlo_opt.rewrite.inference import Inference
from hlo_opt.rewrite.merging import body_fingerprint
from hlo_opt.rewrite.node import ARGUMENT, NONE, Node, Region, build, copy_ops, record, region
from hlo_opt.rewrite.outlining import Cut, ancestor_in
from hlo_opt.rewrite.rewriter import Rewriter
from hlo_opt.rewrite.rule import Replacement
from hlo_opt.rewrite.uses import Test, adopt, inputs, new_ops

New = Replacement | Callable[[], Replacement]
"""Values, or a function that builds them, which may also build ops for their effects."""
Attrs = Mapping[str, Any]
Adapter = Callable[[Node, Node, Node], None]


def built(new: New) -> tuple[Sequence[Node], list[Node]]:
    """The values, and the new ops that go with them."""
    made: Any
    made, fresh = record(new) if callable(new) else (new, [])
    if isinstance(made, Node):  # It may have no results.
        return made.results, new_ops([*fresh, made])
    return made, new_ops([*fresh, *made])


class Editor(Rewriter):
    """Builders work in a pass as they do in a rule. What they build joins the program by an edit.

    An edit that would make the program invalid raises ValueError before it changes anything.
    """

    def __init__(self) -> None:
        super().__init__()
        self._shared: dict[Hashable, tuple[Function, Hashable]] = {}
        """The functions that builders have made, each with the fingerprint that it had then."""

    def will_edit(self) -> None:
        """Comes before each edit."""

    # Values and types.

    def replace(self, old: Node, new: New) -> None:
        """Gives the users of a value, or of an op's results, new values, and infers their types.

        The op is then erased, with the pure ops that only it used, unless the new ops use it.
        """
        (values, fresh), op = built(new), old.owner or old
        if len(values) != len(old.results) or op.dead or op.region is None:
            raise ValueError(f"cannot replace {old} by {values}")
        needed = sources(values, fresh)
        anchor = max([op, *(x for x in needed if x.region is op.region)], key=lambda x: x.ordinal)
        uses = list(map(self.uses, old.results))
        for user, _ in (use for held in uses for use in held) if anchor is not op else ():
            if ancestor_in(op.region, user).ordinal <= anchor.ordinal:
                raise ValueError(f"{user} uses {old} before its replacement is computed")
        self.will_edit()
        inference = Inference(self, is_refining=False)
        for result, value, held in zip(old.results, values, uses, strict=True):
            inference.changed(held if value.type is not result.type else (), result.type)
        self.add_callees(fresh, op)
        self.redirect(old.results, values)
        self.insert(fresh, anchor, op)
        if not op.uses and op.op != ARGUMENT and (op is old or op.pure):
            self.erase(op)
        inference.run()

    def rebuild(self, op: Node, operands: Iterable[Node], *rest: Any, **attrs: Any) -> Node:
        """Replaces an op by `op.rebuild(operands, ...)`, which keeps its annotations."""
        new = op.rebuild(operands, *rest, **attrs)
        new.annotations = op.annotations
        self.replace(op, new)
        return new

    def remove(self, op: Node) -> None:
        """Erases an op whose results have no uses, or a function that nothing refers to."""
        if op.uses or (isinstance(op, Function) and self._is_referenced(op)):
            raise ValueError(f"{op} is still in use")
        self.will_edit()
        self._erase(op)

    def _erase(self, op: Node) -> None:
        if isinstance(op, Function):
            del op.table[op.name]
        self.erase(op)

    def retype(self, types: Mapping[Node, Type], ops: Iterable[Node] = ()) -> None:
        """Changes the types of values, and infers those after them, and those of `ops`.

        Function results and call sites follow. Raises HloError where a shape cannot follow.
        """
        self.will_edit()
        fits = (
            x.type.is_opaque or x.type.may_equal(t.with_dtype(x.dtype)) for x, t in types.items()
        )
        inference = Inference(self, is_refining=all(fits))
        for value, type in types.items():
            inference.set_type(value, type)
        for op in ops:
            inference.revisit(op)
        inference.run()

    # Functions.

    @property
    def entry_points(self) -> list[Function]:
        """The public functions and `main`; in a module that has none, all."""
        return [function for function in self._entries() if function.regions]

    def _entries(self) -> list[Function]:
        tables = map(functions_in, self.modules)
        return [f for t in tables for f in [f for f in t if f.is_public or f.name == "main"] or t]

    def is_only_called(self, function: Function) -> bool:
        """Whether nothing but calls and composites refers to a function."""
        hidden = (function.name in self._other_symbols(op) for op in self.referrers(function))
        return function.name not in self._pinned and not any(hidden)

    def _is_referenced(self, function: Function) -> bool:
        outside = (function_of(call) is not function for call in self.callers(function))
        return any(outside) or not self.is_only_called(function)

    def add_function(
        self, name: str, body: Region, attrs: Attrs = NONE, beside: Function | None = None
    ) -> Function:
        """Adds a private function, with a number after its name if that is taken.

        The body comes from `region(types, ...)`, or is another's to copy. It goes into the module
        of the function `beside`, or else the outermost one.
        """
        body = body.copy({}) if body.owner else body
        function = Function(FUNCTION, (), [], NONE, (body,))
        if outer := next(inputs(function), None):
            raise ValueError(f"the body of @{name} uses {outer}, which is not one of its arguments")
        self.will_edit()
        self.add_callees(body.nodes, beside or self.modules[0])
        top = (beside.region if beside else None) or self.modules[0].regions[0]
        table = next((op.table for op in top.nodes if isinstance(op, Function)), {})
        if name in table:
            name = next(free for n in count(len(table)) if (free := f"{name}_{n}") not in table)
        function.attrs = {"sym_visibility": "private", **attrs, "sym_name": name}
        function.table, table[name] = table, function
        body.owner, body.nodes[-1].op = function, "func.return"
        top.nodes.extend(adopt([function], top, beside or self.modules[0], (0,)))
        function.ordinal = (
            -2,
            function.ordinal[-1],
        )  # Before its arguments, and they before its ops.
        for node in function.subtree():
            self._note(node)
        return function

    def add_callees(self, fresh: Iterable[Node], near: Node) -> None:
        """Adds the functions that `call` and `composite` have built for these new ops."""
        for op in (op for node in fresh for op in (node.subtree() if node.regions else (node,))):
            if new := new_callee(op):
                beside, body = function_of(near), new.body
                body.nodes[-1].op, body.nodes[-1].digest = "func.return", None
                self.add_callees(body.nodes, near)
                key = beside and beside.region, str(new), body_fingerprint(body)
                function, ops = self._shared.get(key, (None, None))
                if not function or function.dead or body_fingerprint(function) != ops:
                    function = self.add_function(str(new), body, NONE, beside)
                    self._shared[key] = function, body_fingerprint(function)
                op.attrs, op.digest = {**op.attrs, CALLEE[op.op]: function.symbol}, None

    def rename(self, function: Function, name: str) -> None:
        """Also in its calls."""
        if name in function.table or not self.is_only_called(function):
            raise ValueError(f"@{function.name} cannot be renamed to @{name}")
        self.will_edit()
        self.retarget(function, name)
        function.table[name] = function.table.pop(function.name)
        self.update(function, {**function.attrs, "sym_name": name})

    def retarget(self, function: Function, name: str) -> None:
        """Makes the calls of a function run the one of this name."""
        self.will_edit()
        for call in self.callers(function):
            self.update(call, {**call.attrs, CALLEE[call.op]: Symbol(name)})

    def remove_unused_functions(self) -> bool:
        """Removes the functions that no entry point reaches, and says whether there were any."""
        dead = {function: None for module in self.modules for function in functions_in(module)}
        pending: list[Function | None] = [None, *self._entries()]
        pending += [function for function in dead if function.name in self._pinned]
        needs = defaultdict(list)
        for function in dead.keys() - set(pending):
            for op in self.referrers(function):
                if op.op not in CALLEE or (function_of(op) or function).table is function.table:
                    needs[function_of(op)].append(function)
        while pending:
            dead.pop(reached := pending.pop(), None)  # type: ignore[arg-type]
            pending += needs.pop(reached, ())
        for function in dead:
            self.will_edit()
            self._erase(function)
        return bool(dead)

    def inline(
        self, calls: Iterable[Node], wanted: Test | None = None, adapt: Adapter | None = None
    ) -> int:
        """Replaces calls by copies of their callees' ops, and says how many it replaced.

        With `wanted`, it takes only those that pass this test, but also those that come with the
        copies. A call's annotations go, unless `adapt(call, op, copy)` puts them on the copies.
        """
        pending, count, callers = list(calls), 0, set()
        while pending:
            callee = None if (call := pending.pop()).dead else self.callee(call)
            if callee and (wanted is None or wanted(call)):
                callers.add(function_of(call))
                added, count = self._inline(call, callee.body, adapt), count + 1
                pending += [op for op in added if wanted and op.op in CALLEE]
        for function in filter(None, callers):
            for place, op in enumerate(function.body.walk(is_post_order=True)):
                op.ordinal = (place,)
        return count

    def _inline(self, call: Node, body: Region, adapt: Adapter | None) -> list[Node]:
        self.will_edit()
        copies, site = dict(zip(body.arguments, call.operands, strict=True)), call.location
        for argument, x in copies.items():
            # In a dynamic export of JAX, only the callee of `main` names the arguments.
            if x.op == ARGUMENT and is_named(argument.location) and is_unknown(x.location):
                x.site = argument.site
                self.update(function_of(x) or x)
        fresh = record(lambda: copy_ops(body.ops, copies))[1]
        for old, new in zip(body.ops, fresh, strict=True):
            if adapt and call.annotations:
                adapt(call, old, new)
                new.digest = None
            for op in new.subtree() if new.regions else (new,):
                op.site = called_at(op.location, site)
        call.ordinal = ()  # It would grow with the depth of the calls. All are numbered afterwards.
        self.redirect(call.results, [copies[x] for x in body.results])
        added = self.insert(fresh, call, call)
        self.erase(call)
        return added

    def outline(
        self, nodes: Iterable[Node], name: str = "outlined", composite: Attrs | None = None
    ) -> Node:
        """Moves ops of one region into a new function, and gives the call that takes their place.

        Its arguments and results are in the order in which they are first used and defined. With
        `composite`, its attributes, the op is a composite of that `name` instead.
        """
        cut = Cut(self, nodes)

        def body(*arguments: Node) -> list[Node]:
            copy_ops(cut.ops, copies := dict(zip(cut.inputs, arguments, strict=True)))
            return [copies[value] for value in cut.outputs]

        last = cut.ops[-1]
        types = [x.type for x in cut.inputs]
        function = self.add_function(name, region(types, body), NONE, function_of(last))
        op, attrs = "func.call", dict[str, Any](callee=function.symbol)
        if composite is not None:
            op, attrs = "stablehlo.composite", {"name": name, "decomposition": attrs["callee"]}
            attrs |= {"composite_attributes": composite} if composite else {}

        def rest() -> Node:
            call = build(op, cut.inputs, [x.type for x in cut.outputs], attrs)
            copies.update(zip(cut.outputs, call.results, strict=True))
            copy_ops(cut.delayed, copies)
            return call

        copies: dict[Node, Node] = {}
        call, fresh = record(rest)
        old = [*cut.outputs, *(result for op in cut.delayed for result in op.results)]
        self.redirect(old, [copies[value] for value in old])
        self.insert(fresh, last, last)
        for node in (*cut.delayed, *cut.ops):
            self.erase(node)
        return call  # type: ignore[no-any-return]


def sources(values: Sequence[Node], fresh: Sequence[Node]) -> list[Node]:
    """The ops and arguments that these values and new ops need."""
    found = [x.owner or x for x in (*values, *(x for op in fresh for x in inputs(op)))]
    if gone := next((op for op in found if op.dead), None):
        raise ValueError(f"{gone} was erased, as it lost its last user in an earlier edit")
    return found
