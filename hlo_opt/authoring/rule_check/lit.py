"""A counter-example as a lit test."""

import shlex
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.authoring.rule_check.search import CounterExample
from hlo_opt.check.verdict import Difference
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.constants import Array
from hlo_opt.ir.types import Type, type_from_mlir
from hlo_opt.jobs.options import spell_fast_math
from hlo_opt.pipeline.registry import PASSES
from hlo_opt.rewrite.rule import Rule


def fault_of(example: CounterExample) -> str:
    if not isinstance(fault := example.fault, Difference):
        return " ".join(fault.split())
    wrong = fault.mismatch
    place = f" at {list(wrong.index)}" * bool(wrong.index)
    before, after = (_shown(x, fault.type) for x in (wrong.before, wrong.after))
    return f"result {fault.result}{place} should be {before}, but becomes {after}"


def _shown(number: complex, type: Type) -> str:
    return str(type.dtype.numpy.type(number)).lower()


def lit_test(rule: Rule, example: CounterExample, plugins: Sequence[Path]) -> str:
    """It fails now, and passes once the rule declines this program or rewrites it rightly."""
    return "\n".join(_lines(rule, example, plugins)) + "\n"


def _lines(rule: Rule, example: CounterExample, plugins: Sequence[Path]) -> Iterator[str]:
    flags = [f"--load-plugin {shlex.quote(str(path.resolve()))}" for path in plugins]
    if rule.joins in PASSES:
        can_choose = "only" in PASSES[rule.joins].options
        flags.append(f"--{rule.joins}" + f"=only={rule.name}" * can_choose)
    else:
        yield "// Replace PASS by a pass that applies the rule."
        flags.append("--PASS")
    if rule.needs:
        flags.append(f"--fast-math={spell_fast_math(rule.needs)}")
    yield f"// RUN: hlo-opt %s {' '.join(flags)} --check-equivalence | FileCheck %s"
    yield ""
    yield f"// With '{rule.name}', {fault_of(example)}" + (
        ", for it gives:" if example.after else ""
    )
    yield from (f"//{line}" for line in _function(example.after)[1:-1])
    yield ""
    name = rule.name.replace("-", "_")
    if isinstance(example.fault, Difference):
        with new_context():
            module = ir.Module.parse(example.before)
            arguments = module.body.operations[0].regions[0].blocks[0].arguments
            types = [type_from_mlir(argument.type) for argument in arguments]
        for index, (array, type) in enumerate(zip(example.fault.draw.arrays, types, strict=True)):
            yield f"// INPUT {index}: dense<{_literal(array, type) if array.size else ''}> : {type}"
    yield f"// CHECK-LABEL: func.func @{name}("
    yield "// CHECK: return"
    yield "\n".join(_function(example.before)).replace("@main", f"@{name}", 1)


def _function(module: str) -> list[str]:
    return textwrap.dedent("\n".join(module.splitlines()[1:-1])).splitlines()


def _literal(array: Array, type: Type) -> str:
    if array.ndim:
        return f"[{', '.join(_literal(np.asarray(row), type) for row in array)}]"
    if type.dtype.is_complex:
        part = type.with_dtype(type.dtype.real)
        return f"({_literal(array.real, part)}, {_literal(array.imag, part)})"
    if not type.dtype.is_float:
        return str(array.item()).lower()
    if not np.isfinite(array):
        return f"0x{array.view(f'u{array.itemsize}').item():X}"
    shortest = str(array[()]) if type.dtype.bits == 32 else repr(float(array))
    return shortest if "." in shortest else shortest.replace("e", ".0e")
