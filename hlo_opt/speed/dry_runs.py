"""Runs passes on a copy of a program, apart from the job: with no messages and no statistics."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import replace

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import listening
from hlo_opt.ir.writing import to_bytecode
from hlo_opt.pipeline.runner import Runner
from hlo_opt.pipeline.steps import Step
from hlo_opt.rewrite.firing import Rewriting
from hlo_opt.rewrite.rule import FastMath
from hlo_opt.targets.preferences import Choice


def dry_run(bytecode: bytes, steps: Sequence[Step], fast_math: FastMath = FastMath.EXACT) -> bytes:
    with new_context(allow_unregistered=True), listening(lambda diagnostic: None):
        module = ir.Module.parse(bytecode)
        Runner(module, Rewriting(fast_math)).run(steps)
        return to_bytecode(module)


def deciding(step: Step, decide: Callable[[Choice], str]) -> Step:
    """A `choose-forms` step in which `decide` has the last word."""
    target = copy(step.arguments["target"])
    target.tuning = decide
    return replace(step, arguments=step.arguments | {"target": target})
