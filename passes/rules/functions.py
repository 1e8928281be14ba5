"""Private functions. Editing the module is costly, so each rule first decides from the nodes."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from jaxlib.mlir import ir

from hlo_opt import (
    CannotCopy,
    Graph,
    Node,
    body_fingerprint,
    callee_of,
    drop_unused_functions,
    entry_points,
    global_rule,
    symbol_tables,
    walk,
)

from ..analysis.regions import orders_effects
from ..inline import inline

_CALLEE = {"func.call": "callee", "stablehlo.composite": "decomposition"}
_REFERENCE = re.compile(r'@(?:"([^"]*)"|([\w$.]+))')


class Private(NamedTuple):
    """A function that is no entry point, and that only calls and composites refer to."""

    function: Node
    calls: list[Node]
    callers: set[str]


class Kept(NamedTuple):
    arguments: list[int]
    results: list[int]


@global_rule()
def drop_dead_functions(graph: Graph) -> bool:
    """a private function that no entry point reaches -> nothing"""
    dead = _private_functions(graph)
    while reached := [name for name, f in dead.items() if not f.callers <= dead.keys()]:
        for name in reached:
            del dead[name]
    before = len(graph.functions)
    if dead:
        graph.edit(drop_unused_functions)
    return len(graph.functions) < before


@global_rule()
def merge_equal_functions(graph: Graph) -> bool:
    """private f, g with the same signature and body -> f"""
    changed = False
    while twins := _twins(_private_functions(graph)):  # Their callers may then be equal too.
        graph.edit(partial(_redirect, twins))
        changed = True
    return changed


@global_rule()
def trim_signatures(graph: Graph) -> bool:
    """private f(x, unused) -> (y, unused) becomes f(x) -> y"""
    changed = False
    while plans := {n: k for n, f in _private_functions(graph).items() if (k := _kept(f))}:
        graph.edit(partial(_trim, plans))
        graph.apply([])  # Drops the ops left unused, which may free more arguments and results.
        changed = True
    return changed


@global_rule(joins="inline")
def inline_freed_calls(graph: Graph) -> bool:
    """call(f) -> f's body, once f is no longer recursive or can take the call's annotations"""
    kept = {f.attrs["sym_name"].value for f in graph.functions if "no_inline" in f.attrs}
    if all(callee_of(node) in kept for node in graph.nodes("func.call")):
        return False

    def inlines(module: ir.Module) -> bool:
        before = [callee for _, callee in _calls(module)]
        inline(module)
        return before != [callee for _, callee in _calls(module)]

    return graph.edit(inlines)


def _private_functions(graph: Graph) -> dict[str, Private]:
    """Empty if some reference might be out of sight."""
    table, *nested = symbol_tables(graph.module)
    private = table.keys() - entry_points(table).keys()
    bodies = sum(len(op.regions[0].blocks) > 0 for op in table.values())
    others = [op for op in graph.module.body if op.operation.name != "func.func"]
    if not private or nested or bodies != len(graph.functions) or any(o.regions for o in others):
        return {}
    functions = {function.attrs["sym_name"].value: function for function in graph.functions}
    calls, callers = defaultdict(list), defaultdict(set)
    for op in (graph.module.operation, *others):
        private -= set(_symbols(op.attributes[name] for name in op.attributes))
    try:
        for name, function in functions.items():
            for node in function.subtree():
                if callee := callee_of(node):
                    calls[callee].append(node)
                    callers[callee].add(name)
                rest = [v for key, v in node.attrs.items() if key != _CALLEE.get(node.op)]
                private.difference_update(_symbols([*rest, *node.annotations.values()]))
    except CannotCopy:
        return {}
    return {n: Private(f, calls[n], callers[n]) for n, f in functions.items() if n in private}


def _symbols(attributes: Iterable[Any]) -> Iterator[str]:
    for attribute in attributes:
        if isinstance(attribute, ir.FlatSymbolRefAttr):
            yield attribute.value
        elif isinstance(attribute, ir.ArrayAttr):
            yield from _symbols(attribute)
        elif isinstance(attribute, ir.DictAttr) and "@" in (text := str(attribute)):
            # Taking out an entry of complex type would abort the process.
            yield from (quoted or bare for quoted, bare in _REFERENCE.findall(text))


def _twins(functions: Mapping[str, Private]) -> dict[str, str]:
    first: dict[Hashable, str] = {}
    twins = {}
    for name, (function, _, _) in functions.items():
        signature = frozenset(item for item in function.attrs.items() if item[0] != "sym_name")
        if (twin := first.setdefault((signature, body_fingerprint(function)), name)) != name:
            twins[name] = twin
    return twins


def _redirect(twins: Mapping[str, str], module: ir.Module) -> None:
    for op, callee in _calls(module):
        if callee in twins:
            op.attributes[_CALLEE[op.name]] = ir.FlatSymbolRefAttr.get(twins[callee])
    functions = next(symbol_tables(module))
    for name in twins:
        functions[name].erase()


def _calls(module: ir.Module) -> list[tuple[ir.Operation, str]]:
    calls = [op for op in walk(module) if op.name in _CALLEE]
    return [(op, ir.FlatSymbolRefAttr(op.attributes[_CALLEE[op.name]]).value) for op in calls]


def _kept(private: Private) -> Kept | None:
    """The places of the signature to keep, unless that is all of them."""
    function, calls, _ = private
    # Any other attribute of a call may describe its operands or results by their places.
    if not calls or any(call.attrs.keys() != {"callee"} or call.annotations for call in calls):
        return None

    def places(values: Sequence[Node], uses: Iterable[int], attribute: str) -> list[int]:
        described = function.attrs.get(attribute) or [()] * len(values)
        rows = enumerate(zip(values, uses, described, strict=True))
        return [i for i, (x, used, notes) in rows if used or len(notes) or orders_effects(x)]

    body = function.regions[0]
    result_uses = [sum(call.results[i].uses for call in calls) for i in range(len(body.results))]
    kept = Kept(
        places(body.arguments, [argument.uses for argument in body.arguments], "arg_attrs"),
        places(body.results, result_uses, "res_attrs"),
    )
    return kept if sum(map(len, kept)) < len(body.arguments) + len(body.results) else None


def _trim(plans: Mapping[str, Kept], module: ir.Module) -> None:
    for call, callee in reversed(_calls(module)):
        if callee in plans:
            _narrow(call, *plans[callee])
    functions = next(symbol_tables(module))
    for name, (arguments, results) in plans.items():
        attributes, block = functions[name].attributes, functions[name].regions[0].blocks[0]
        types = [block.arguments[i].type for i in arguments]
        returned = _narrow(block.operations[len(block.operations) - 1].operation, results, [])
        for index in sorted(set(range(len(block.arguments))) - set(arguments), reverse=True):
            block.erase_argument(index)
        signature = ir.FunctionType.get(types, [value.type for value in returned.operands])
        attributes["function_type"] = ir.TypeAttr.get(signature)
        for key, places in (("arg_attrs", arguments), ("res_attrs", results)):
            if key in attributes:
                described = ir.ArrayAttr(attributes[key])
                attributes[key] = ir.ArrayAttr.get([described[i] for i in places])


def _narrow(op: ir.Operation, operands: Sequence[int], results: Sequence[int]) -> ir.Operation:
    """Replaces an op by one with only these operands and results."""
    new = ir.Operation.create(
        op.name,
        [op.results[i].type for i in results],
        [op.operands[i] for i in operands],
        {name: op.attributes[name] for name in op.attributes},
        loc=op.location,
        ip=ir.InsertionPoint(op),
    ).operation
    for index, value in zip(results, new.results, strict=True):
        op.results[index].replace_all_uses_with(value)
    op.erase()
    return new
