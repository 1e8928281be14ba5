"""A target: what a compiler takes, and what it is fast at."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cache, partial
from glob import escape
from typing import Any, NamedTuple

from hlo_opt.rewrite.function import Function
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.merging import merge_common_ops
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.rule import Rule
from hlo_opt.support.registry import registry
from hlo_opt.targets import files
from hlo_opt.targets.custom_calls import CUSTOM_CALL, has_lowering, lower, target_of
from hlo_opt.targets.decompositions import Outside, kept_decompositions
from hlo_opt.targets.forms import Form, FormIndex, expansions, possible_in
from hlo_opt.targets.limits import Limits, Names
from hlo_opt.targets.preferences import Choice, Costs, choose, fitting, may_gain, preferences

CONSTANT = frozenset({"stablehlo.constant"})


class Refusal(NamedTuple):
    """One thing about an op that a target does not take."""

    kind: str
    """One of op, form, element type, dynamic shape, composite and custom call; or a limit's key."""
    name: str
    form: Form | None = None


class Target:
    """What a compiler takes. As a pass's option, it is given by name or as a TOML file's path."""

    def __init__(self, name: str) -> None:
        self.name = name
        settings = files.read(name)
        for raised in settings["raise"].values():
            key = "custom_calls" if raised.startswith("@") else "composites"
            settings[key] = [*settings[key], escape(raised.removeprefix("@"))]
        if settings["dots"] != "any":
            settings["ops"] = [*settings["ops"], "!stablehlo.einsum"]
        self.limits = Limits(settings)
        self.ops, self.forms, self.element_types, self.composites, self.custom_calls = (
            Names(settings[key]) for key in files.TAKEN
        )
        self.raises: Mapping[str, str] = settings["raise"]
        """For what `raise` finds, the target's composite, or `@` and its custom call."""
        self.prefers = Names(settings["prefers"])
        self.costs: Costs = settings["costs"]
        self.tuning: Callable[[Choice], str] | None = None
        """Has the last word on each choice of a form, if there is one."""
        self.flags: Sequence[str] = settings["flags"]
        """For the engine's compiler."""
        self.engine: str = settings.get("engine", "")
        """The compiler that the equivalence check also gives the output to; empty for none."""
        self.dynamic_shapes: bool = settings["dynamic_shapes"]
        self.shardings: bool = settings["shardings"]
        self.other_custom_calls: bool = settings["other_custom_calls"]
        """Whether a custom call that is not listed gets a warning, rather than a refusal."""
        self._lacking = FormIndex(
            form for form in registry().forms.values() if not self.forms[form.name]
        )

    def refusals(self, node: Node) -> Iterator[Refusal]:
        """What the target cannot take of an op, leaving aside the ops in its regions."""
        return self._refusals(node, self._lacking.of(node))

    def _refusals(self, node: Node, forms: Iterable[Form]) -> Iterator[Refusal]:
        if node.op == CUSTOM_CALL:
            if not self.custom_calls[name := target_of(node)]:
                yield Refusal("custom call", name)
        elif node.op == "stablehlo.composite":
            if not self.composites[name := str(node.attrs["name"])]:
                yield Refusal("composite", name)
        elif not self.ops[node.op]:
            yield Refusal("op", node.op)
        yield from (Refusal("form", form.name, form) for form in forms if not self.forms[form.name])
        for key in self.limits.keys:
            yield from (Refusal(key, what) for what in self.limits.breaches(key, node))
        for value in (*node.results, *(a for region in node.regions for a in region.arguments)):
            type = value.type
            if not type.is_opaque and not self.element_types[type.dtype.name]:
                yield Refusal(
                    "element type", "quantised" if type.dtype.is_quantized else type.dtype.name
                )
            if not self.dynamic_shapes and not type.is_static and "?" in type.text:
                yield Refusal("dynamic shape", "")

    def takes(self, node: Node) -> bool:
        return not any(any(self.refusals(inner)) for inner in node.subtree())

    def exempt(self, graph: Graph) -> set[Function]:
        """The functions that need not fit, as only composites which the target keeps run them."""
        return kept_decompositions(graph, self.composites) if self.composites.patterns else set()

    def lower_custom_calls(self, graph: Graph, only: Container[str] | None = None) -> bool:
        """Lowers the known calls, or `only` some, that the target lacks; says whether any was."""

        def keep(name: str) -> bool:
            return self.custom_calls[name] or (only is not None and name not in only)

        return lower(graph, keep)

    def can_lower(self, custom_call: str) -> bool:
        return has_lowering(custom_call)

    def without(self, ops: Iterable[str]) -> "Target":
        """This target, if it also lacked these ops."""
        narrower = copy(self)
        narrower.ops = Names([*self.ops.patterns, *(f"!{op}" for op in ops)])
        return narrower

    def expand(
        self,
        graph: Graph,
        late: bool | None = None,
        must_fit: bool = False,
        skip: Iterable[Function] = (),
    ) -> bool:
        """Applies the expansions that remove an op or a form which the target lacks.

        With `late`, only those that wait for the optimiser, or only the others. Unless the
        program `must_fit`, an op stays if its expansion would do far more work than it does.
        The functions to `skip` are left alone, as the `exempt` ones are.
        """
        lacking, tried = [f for f in registry().forms.values() if not self.forms[f.name]], None
        among, changed = [e for e in expansions() if late in (None, e.is_late)], False
        skipped, limits = self.exempt(graph).union(skip), set(self.limits.keys)
        only = Outside(skipped) if skipped else None
        apply = partial(graph.apply, only=only, target=self, must_fit=must_fit, users=graph.users)
        # An expansion may bring in an element type, and with it more forms to look for.
        while tried is None or not set(possible_in(graph, lacking)) <= tried:
            tried = set(possible_in(graph, lacking))
            rules = [
                e.rule for e in among if tried & set(e.forms) or not all(self.ops[o] for o in e.ops)
            ]
            if not apply(rules):
                break
            changed = True
        # These go last and by themselves, since the expansion of a form may undo them.
        rules = [e.rule for e in among if limits & set(e.limits)]
        return (bool(rules) and apply(rules)) or changed

    def prefer(self, graph: Graph, stage: str, rules: Container[Rule], decided: set[Any]) -> bool:
        """Chooses among a stage's `rules` for each op that is not yet `decided`, and adds it."""
        tuning = None if stage == "layout" else self.tuning  # A layout pays only for all at once.
        among = [p for p in preferences(stage) if p.rule in rules]
        among = [p for p in among if tuning or self.prefers[p.rule.name]]
        chosen: dict[str, set[Node]] = defaultdict(set)
        for op in graph.nodes(*{op for p in among for op in p.rule.roots}) if among else ():
            if (op, stage) in decided or not (tuning or may_gain(op, among, self.costs)):
                continue
            if fit := fitting(op, among, self.takes):
                choice = choose(op, fit, self.prefers, self.costs)
                chosen[tuning(choice) if tuning else choice.guess].add(op)
                decided.add((op, stage))
        picked = [p.rule for p in among if p.rule.name in chosen]
        return sum(graph.apply([rule], only=chosen[rule.name]) for rule in picked) > 0

    def optimize(
        self,
        graph: Graph,
        rules: Sequence[Rule],
        allows: Callable[[Node], bool] = lambda new: True,
        **settings: Any,
    ) -> None:
        """As `Graph.apply`, but makes nothing that the target lacks, and no form that is new.

        Some compiler fails on each form, so a program without one must not gain it. One that may
        come about all the same, from a change to the ops that feed an op, is expanded. So is a
        constant that the target lacks, as to forbid it would stop all folding. An op that is
        waiting for a late expansion may be rebuilt.
        """
        forms = list(registry().forms.values())
        deferred = {f for f in forms if f.pattern.ops == CONSTANT and not self.forms[f.name]}
        watched = FormIndex(form for form in forms if form.contextual or form in deferred)
        guarded = FormIndex(form for form in forms if form not in deferred)
        present = {form for form, _ in watched.find(graph)}
        # Other forms can only go, so the program is searched for one only when a rule makes it.
        is_present = cache(
            lambda f: f in present if f.contextual else any(FormIndex([f]).find(graph))
        )

        late = [e for e in expansions() if e.is_late]
        ops = {op for e in late for op in e.ops if not self.ops[op]}
        waiting = {Refusal("op", op.op) for op in graph.nodes(*ops)} if ops else set()
        waiting |= {Refusal("form", form.name, form) for e in late for form in e.forms}

        def is_safe(new: Node) -> bool:
            """That op would hide a dynamic size, or has a form that a compiler may fail on."""
            for op in new.subtree() if new.regions else (new,):
                if (made := guarded.of(op)) and not all(map(is_present, made)):
                    return False
                refusals = self._refusals(op, made) if self.name != "default" else ()
                if any(refusal not in waiting for refusal in refusals):
                    return False
            return allows(new)

        def may_repair(new: Node) -> bool:
            """That op is one that the target lacks, to work around another compiler's fault."""
            refusals = () if is_shipped else self._refusals(new, ())
            return not any(refusal not in waiting for refusal in refusals)

        # The shipped targets take every op that can change its layout, or that a repair makes.
        is_shipped = self.name in ("default", *files.COMPILERS)
        settings["limited"] = None if is_shipped else self
        if graph.apply(rules, allows=is_safe, **settings) and (found := [*watched.find(graph)]):
            repairs = [e.rule for e in expansions() if dict(found).keys() & e.forms]
            only = {node for _, node in found}
            graph.apply(repairs, only=only, allows=may_repair, target=self)
            graph.apply(rule for rule in rules if rule is merge_common_ops)

    def __str__(self) -> str:
        """As it is written in a pipeline."""
        return self.name if self.name.isidentifier() else f'"{self.name}"'
