"""The ways to make a program smaller. Each lists its sites, and can change any run of them."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.authoring.reducer.surgery import (
    CALLS,
    Surgery,
    block_of,
    callees,
    is_used,
    ops_of,
    zeros,
)
from hlo_opt.ir.bindings import walk
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.symbols import is_private, symbol_name

Ops = Sequence[ir.Operation]
Slots = Sequence[tuple[ir.Operation, int]]

_EXTENTS = re.compile(
    r"(?<=tensor<)(?:[\d?]+x)+|(?:limit_indices|slice_sizes|fft_length) = array<i64:[^>]*"
)
_NUMBER = re.compile(r"(?<![i\d])\d+")


@dataclass(frozen=True)
class Edit:
    name: str
    sites: Callable[[Surgery], Sequence[Any]]
    apply: Callable[[Surgery, Any], None]
    """Gets its sites last first, so that none is inside an op that has gone."""


def _outer_ops(surgery: Surgery) -> Ops:
    """Constants stay with their users for now: many faults need their values."""
    ops = (op for function in surgery.functions for op in ops_of(block_of(function))[:-1])
    return [op for op in ops if op.name not in CONSTANT_OPS]


def _remove(surgery: Surgery, ops: Ops) -> None:
    for op in ops:
        surgery.remove(op)


def _symbols(surgery: Surgery) -> Ops:
    ops = ops_of(surgery.module.body)
    return [op for op in ops if op.name != "func.func" or symbol_name(op) not in surgery.called]


def _unwrap(surgery: Surgery, ops: Ops) -> None:
    for op in ops:
        surgery.splice(op, [block for region in op.regions for block in region.blocks])


def _inline(surgery: Surgery, calls: Ops) -> None:
    functions = {symbol_name(function): function for function in surgery.functions}
    inlined = set()
    for call in calls:
        if (name := callees(call)[0]) in functions:
            copy = functions[name].clone(ir.InsertionPoint(functions[name])).operation
            surgery.splice(call, [block_of(copy)])
            copy.erase()
            inlined.add(name)
    for name in inlined - surgery.find_called():
        functions[name].erase()


def _forwarded(op: ir.Operation) -> list[Any]:
    return [next((x for x in op.operands if x.type == r.type), None) for r in op.results]


def _bypass(surgery: Surgery, ops: Ops) -> None:
    for op in ops:
        surgery.remove(op, _forwarded(op))


def _by_op(slots: Slots) -> list[tuple[ir.Operation, set[int]]]:
    return [(op, {i for _, i in group}) for op, group in groupby(slots, lambda slot: slot[0])]


def _results(surgery: Surgery) -> Slots:
    return [(f, i) for f in surgery.entries for i in range(len(ops_of(block_of(f))[-1].operands))]


def _drop_results(surgery: Surgery, slots: Slots) -> None:
    for function, indices in _by_op(slots):
        surgery.drop_results(function, indices)


def _arguments(surgery: Surgery) -> Slots:
    entries = surgery.entries
    return [(f, i) for f in entries for i, a in enumerate(block_of(f).arguments) if not is_used(a)]


def _drop_arguments(surgery: Surgery, slots: Slots) -> None:
    for function, indices in _by_op(slots):
        surgery.set_signature(function, arguments=indices)


def _carried(surgery: Surgery) -> Slots:
    loops = [op for op in surgery.ops if op.name == "stablehlo.while"]
    return [(op, i) for op in loops for i in range(len(op.operands))]


def _drop_carried(surgery: Surgery, slots: Slots) -> None:
    """These values of a loop stay what they were at its start."""
    for loop, dropped in _by_op(slots):
        kept = [i for i in range(len(loop.operands)) if i not in dropped]
        inputs, at = [loop.operands[i] for i in kept], ir.InsertionPoint(loop)
        new = ir.Operation.create(loop.name, [x.type for x in inputs], inputs, regions=2, ip=at)
        for old, region in zip(loop.regions, new.regions, strict=True):
            old.blocks[0].append_to(region)
            for index in sorted(dropped, reverse=True):
                region.blocks[0].arguments[index].replace_all_uses_with(loop.operands[index])
                region.blocks[0].erase_argument(index)
        end = ops_of(new.regions[1].blocks[0])[-1]
        ir.Operation.create(
            end.name, [], [end.operands[i] for i in kept], ip=ir.InsertionPoint(end)
        )
        end.erase()
        results = dict(zip(kept, new.results, strict=True))
        surgery.remove(loop, [results.get(i, x) for i, x in enumerate(loop.operands)])


def _zero(surgery: Surgery, constants: Ops) -> None:
    for op in constants:
        if (zero := zeros(op.result.type, op)) is not None:
            surgery.remove(op, [zero])


def _attributes(surgery: Surgery) -> list[tuple[ir.Operation, str]]:
    """Those that no op needs, such as shardings."""
    named = ((op, name) for op in walk(surgery.module) for name in op.attributes)
    return [(op, name) for op, name in named if "." in name or name in ("arg_attrs", "res_attrs")]


def _drop_attributes(surgery: Surgery, sites: Sequence[tuple[ir.Operation, str]]) -> None:
    for op, name in sites:
        del op.attributes[name]


def _generic(surgery: Surgery) -> str:
    return str(surgery.module.operation.get_asm(print_generic_op_form=True, enable_debug_info=True))


def _extents(surgery: Surgery) -> list[int]:
    found = _NUMBER.findall(" ".join(_EXTENTS.findall(_generic(surgery))))
    return sorted({int(n) for n in found} - {0, 1})


def _shrink(smaller: Callable[[int], int], surgery: Surgery, extents: Sequence[int]) -> None:
    """Equal extents change together, which keeps most ops valid; the verifier finds the rest."""

    def extent(n: re.Match[str]) -> str:
        return str(smaller(int(n[0]))) if int(n[0]) in extents else n[0]

    text = _EXTENTS.sub(lambda found: _NUMBER.sub(extent, found[0]), _generic(surgery))
    surgery.module = ir.Module.parse(text)


def _name_main(surgery: Surgery, entries: Ops) -> None:
    entries[0].attributes["sym_name"] = ir.StringAttr.get("main")
    if is_private(entries[0]):
        del entries[0].attributes["sym_visibility"]


def _ops(wanted: Callable[[ir.Operation], object]) -> Callable[[Surgery], Ops]:
    return lambda surgery: [op for op in surgery.ops if wanted(op)]


COARSE = [
    Edit("removing ops", _outer_ops, _remove),
    Edit("removing functions", _symbols, _remove),
    Edit("inlining calls", _ops(lambda op: op.name in CALLS), _inline),
    Edit("unwrapping regions", _ops(lambda op: len(op.regions)), _unwrap),
]
FINE = [
    Edit("removing arguments", _arguments, _drop_arguments),
    Edit("removing inner ops", _ops(lambda op: True), _remove),
    Edit("removing results", _results, _drop_results),
    Edit("bypassing ops", _ops(lambda op: any(_forwarded(op))), _bypass),
    Edit("narrowing loops", _carried, _drop_carried),
]
POLISH = [
    Edit("removing attributes", _attributes, _drop_attributes),
    Edit("zeroing constants", _ops(lambda op: op.name in CONSTANT_OPS), _zero),
    Edit("shrinking shapes", _extents, partial(_shrink, lambda n: 1)),
    Edit("shrinking shapes", _extents, partial(_shrink, lambda n: 2)),
    Edit("shrinking shapes", _extents, partial(_shrink, lambda n: n // 2)),
    Edit("naming @main", lambda surgery: surgery.entries, _name_main),
]
STAGES = [COARSE, FINE, POLISH]
