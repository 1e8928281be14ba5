"""The ways to make a program smaller. Each lists its sites, and can change any run of them."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

from hlo_opt.authoring.reducer.surgery import Surgery
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.writing import PrintOptions, to_text
from hlo_opt.ops import constant, while_
from hlo_opt.rewrite.function import Function
from hlo_opt.rewrite.node import Node

Ops = Sequence[Node]
Slots = Sequence[tuple[Any, Any]]

_EXTENTS = re.compile(
    r"(?<=tensor<)(?:[\d?]+x)+|(?:limit_indices|slice_sizes|fft_length) = array<i64:[^>]*"
)
_NUMBER = re.compile(r"(?<![i\d])\d+")


@dataclass(frozen=True)
class Edit:
    name: str
    sites: Callable[[Surgery], Sequence[Any]]
    apply: Callable[[Surgery, Any], str | None]
    """Gets its sites last first. It changes the graph, or else gives a new text."""


def _ops(wanted: Callable[[Surgery, Node], object]) -> Callable[[Surgery], Ops]:
    return lambda surgery: [op for op in surgery.ops if wanted(surgery, op)]


def _is_outer(surgery: Surgery, op: Node) -> bool:
    """Constants stay with their users for now: many faults need their values."""
    return op.op not in CONSTANT_OPS and isinstance(op.region and op.region.owner, Function)


def _symbols(surgery: Surgery) -> Ops:
    ops = surgery.graph.modules[0].regions[0].nodes
    return [op for op in ops if not isinstance(op, Function) or not surgery.graph.referrers(op)]


def _remove_symbols(surgery: Surgery, ops: Ops) -> None:
    for op in ops:
        with suppress(ValueError):  # Something still refers to it.
            surgery.graph.remove(op)


def _unwrap(surgery: Surgery, ops: Ops) -> None:
    """Puts the ops of the regions, or of the callee, in place of an op, fed by its operands."""

    def contents(op: Node) -> Iterator[Node]:
        for body in reversed((surgery.graph.callee(op) or op).regions):
            yield from body(*surgery.fit(op.operands, [x.type for x in body.arguments], op))

    callees = set(filter(None, map(surgery.graph.callee, ops)))
    surgery.remove(ops, contents)
    _remove_symbols(surgery, list(callees))


def _forwarded(op: Node) -> list[Node | None]:
    return [next((x for x in op.operands if x.type is r.type), None) for r in op.results]


def _each(change: Callable[[Surgery, Any, set[Any]], None]) -> Callable[[Surgery, Slots], None]:
    """Makes one change to each op or function, at all the places that were chosen of it."""

    def apply(surgery: Surgery, slots: Slots) -> None:
        for op, group in groupby(slots, lambda slot: slot[0]):
            if not op.dead:
                change(surgery, op, {place for _, place in group})

    return apply


def _results(surgery: Surgery) -> Slots:
    return [(f, i) for f in surgery.entries for i in range(len(f.body.results))]


def _arguments(surgery: Surgery) -> Slots:
    return [(f, x.index) for f in surgery.entries for x in f.body.arguments if not x.uses]


def _carried(surgery: Surgery) -> Slots:
    return [(op, i) for op in surgery.graph.nodes(while_.name) for i in range(len(op.operands))]


def _drop_carried(surgery: Surgery, loop: Node, dropped: set[int]) -> None:
    """These values of a loop stay what they were at its start."""
    (cond, body), inits, regions = loop.regions, loop.operands, []
    kept = [i for i in range(len(inits)) if i not in dropped]
    for old, results in ((cond, cond.results), (body, [body.results[i] for i in kept])):
        fixed = {old.arguments[i]: inits[i] for i in dropped}
        regions.append(old.rebuild(results, [old.arguments[i] for i in kept], fixed))
    if not any(loop.results[i].uses for i in kept):  # Or the new loop would be dead.
        surgery.keep([loop.results[i] for i in kept[:1]], loop)
    new = dict(zip(kept, while_([inits[i] for i in kept], *regions).results, strict=True))
    surgery.remove([loop], lambda op: [new.get(i, x) for i, x in enumerate(inits)])


def _zero(surgery: Surgery, constants: Ops) -> None:
    for op in (op for op in constants if op.type.has_array):
        surgery.graph.update(op, constant(0, op.dtype, op.shape).attrs)


def _attributes(surgery: Surgery) -> Slots:
    """Those that no op needs, such as shardings."""
    ops = surgery.graph.modules[0].subtree()
    named = ((op, name) for op in ops for name in (*op.attrs, *op.annotations))
    return [(op, name) for op, name in named if "." in name or name in ("arg_attrs", "res_attrs")]


def _drop_attributes(surgery: Surgery, op: Node, names: set[str]) -> None:
    kept = ({n: v for n, v in t.items() if n not in names} for t in (op.attrs, op.annotations))
    surgery.graph.update(op, *kept)


def _generic(surgery: Surgery) -> str:
    return to_text(surgery.graph.module, PrintOptions(generic=True, locations=True)).decode()


def _extents(surgery: Surgery) -> list[int]:
    found = _NUMBER.findall(" ".join(_EXTENTS.findall(_generic(surgery))))
    return sorted({int(n) for n in found} - {0, 1})


def _shrink(smaller: Callable[[int], int], surgery: Surgery, extents: Sequence[int]) -> str:
    """Equal extents change together, which keeps most ops valid; the verifier finds the rest."""

    def extent(n: re.Match[str]) -> str:
        return str(smaller(int(n[0]))) if int(n[0]) in extents else n[0]

    return _EXTENTS.sub(lambda found: _NUMBER.sub(extent, found[0]), _generic(surgery))


def _name_main(surgery: Surgery, entries: Sequence[Function]) -> None:
    with suppress(ValueError):  # There is one already.
        surgery.graph.rename(entries[0], "main")
    _drop_attributes(surgery, entries[0], {"sym_visibility"})


COARSE = [
    Edit("removing ops", _ops(_is_outer), Surgery.remove),
    Edit("removing functions", _symbols, _remove_symbols),
    Edit("inlining calls", _ops(lambda s, op: s.graph.callee(op)), _unwrap),
    Edit("unwrapping regions", _ops(lambda s, op: op.regions), _unwrap),
]
FINE = [
    Edit("removing arguments", _arguments, _each(lambda s, f, i: s.graph.remove_arguments(f, i))),
    Edit("removing inner ops", _ops(lambda s, op: True), Surgery.remove),
    Edit("removing results", _results, _each(lambda s, f, i: s.graph.remove_results(f, i))),
    Edit(
        "bypassing ops",
        _ops(lambda s, op: any(_forwarded(op))),
        lambda s, ops: s.remove(ops, _forwarded),
    ),
    Edit("narrowing loops", _carried, _each(_drop_carried)),
]
POLISH = [
    Edit("removing attributes", _attributes, _each(_drop_attributes)),
    Edit("zeroing constants", _ops(lambda s, op: op.op in CONSTANT_OPS), _zero),
    Edit("shrinking shapes", _extents, partial(_shrink, lambda n: 1)),
    Edit("shrinking shapes", _extents, partial(_shrink, lambda n: 2)),
    Edit("shrinking shapes", _extents, partial(_shrink, lambda n: n // 2)),
    Edit("naming @main", lambda surgery: surgery.entries, _name_main),
]
STAGES = [COARSE, FINE, POLISH]
