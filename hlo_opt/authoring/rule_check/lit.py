"""A counter-example as a lit test."""

import shlex
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.authoring.rule_check.report import CounterExample
from hlo_opt.check.program import Program
from hlo_opt.check.verdict import Difference
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.constants import Array
from hlo_opt.ir.types import Type
from hlo_opt.jobs.options import spell_fast_math
from hlo_opt.rewrite.rule import Rule
from hlo_opt.support.registry import registry

MAX_ELEMENTS = 2000


def fault_of(example: CounterExample) -> str:
    if not isinstance(fault := example.fault, Difference):
        return " ".join(fault.split())
    wrong = fault.mismatch
    place = f" at {list(wrong.index)}" * bool(wrong.index)
    before, after = (_shown(x, fault.type) for x in (wrong.before, wrong.after))
    return f"result {fault.result}{place} should be {before}, but becomes {after}"


def _shown(number: complex, type: Type) -> str:
    return str(type.dtype.numpy.type(number)).lower()


def lit_test(rule: Rule, example: CounterExample, plugins: Sequence[Path], pipeline: str) -> str:
    """It fails now, and passes once the rule declines this program or rewrites it rightly."""
    return "\n".join(_lines(rule, example, plugins, pipeline)) + "\n"


def _lines(
    rule: Rule, example: CounterExample, plugins: Sequence[Path], pipeline: str
) -> Iterator[str]:
    flags = [f"--load-plugin {shlex.quote(str(path.resolve()))}" for path in plugins]
    if rule.joins and rule.joins in registry().passes:
        can_choose = "only" in registry().passes[rule.joins].options
        flags.append(f"--{rule.joins}" + f"=only={rule.name}" * can_choose)
    elif pipeline:
        flags.append(f"--pipeline={shlex.quote(pipeline)}")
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
        yield from _inputs(example.before, example.fault.draw.arrays)
    yield f"// CHECK-LABEL: func.func @{name}("
    yield "// CHECK: return"
    yield "\n".join(_function(example.before)).replace("@main(", f"@{name}(", 1)


def _inputs(program: str, arrays: Sequence[Array]) -> Iterator[str]:
    """None where they would not fit the first function, or be too long to read."""
    with new_context():
        functions = Program.of(ir.Module.parse(program)).functions
    declared, *others = functions.values()
    if others or any(type.is_opaque or type.dtype.is_quantized for type in declared):
        return
    if sum(array.size for array in arrays) <= MAX_ELEMENTS:
        for index, array in enumerate(arrays):
            type = declared[index].with_shape(array.shape)
            yield f"// INPUT {index}: dense<{_literal(array, type) if array.size else ''}> : {type}"


def _function(module: str) -> list[str]:
    """Its functions, and any resources after them."""
    functions, _, resources = module.partition("\n")[2].partition("\n}")
    return (textwrap.dedent(functions) + resources.rstrip()).splitlines()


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
