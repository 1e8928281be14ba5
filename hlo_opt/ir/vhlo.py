"""Writes portable artifacts, and says what keeps a program from being one."""

import re
from bisect import bisect_left
from dataclasses import replace

from jaxlib.mlir import ir
from jaxlib.mlir.passmanager import PassManager

from hlo_opt.ir.bindings import hlo, run_native, walk
from hlo_opt.ir.diagnostics import Diagnostic, HloError, listening
from hlo_opt.ir.file_kinds import artifact_version
from hlo_opt.support.usage import UsageError

# Shardy's ops stay as they are, as in the artifacts of jax.export.
_PORTABLE = ("stablehlo.", "func.", "sdy.", "builtin.module")
_LEGALIZED_BY = {"chlo": "legalize-chlo", "arith": "legalize-constants"}


def numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, version.split(".")))


def check_version(version: str) -> None:
    oldest, newest = hlo.get_minimum_version(), hlo.get_current_version()
    is_version = re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,9}){2}", version)
    if not is_version or not numbers(oldest) <= numbers(version) <= numbers(newest):
        raise UsageError(f"this jaxlib writes StableHLO {oldest} to {newest}, not '{version}'")


def version_to_keep(artifact: str | bytes) -> str:
    """That of an artifact, unless this jaxlib cannot write it."""
    newest = str(hlo.get_current_version())
    return min(artifact_version(artifact) or newest, newest, key=numbers)


def to_artifact(module: ir.Module, version: str, locations: bool, is_mixed: bool = False) -> bytes:
    """The module may be changed. `is_mixed` allows Shardy's attributes even without its ops."""
    ops = walk(module)
    for op in ops:
        if not op.name.startswith(_PORTABLE):
            legalizer = _LEGALIZED_BY.get(op.name.partition(".")[0])
            advice = f"add {legalizer} to the pipeline" if legalizer else "write text or bytecode"
            raise HloError(f"a VHLO artifact cannot hold {op.name}; {advice}", at=op)
    is_mixed |= any(op.name.startswith("sdy.") for op in ops)
    problems: list[Diagnostic] = []
    try:
        with module.context, listening(problems.append):
            artifact = hlo.serialize_portable_artifact(module, version, is_mixed)
    except ValueError as error:
        problem = problems[0] if problems else Diagnostic("error", str(error))
        raise HloError(_explain(problem, module, version)) from None
    if locations:
        return bytes(artifact)
    # Strip locations only now, as an error above would have needed them.
    run_native(module, "strip-debuginfo")
    return bytes(hlo.serialize_portable_artifact(module, version, is_mixed))


def _explain(problem: Diagnostic, module: ir.Module, version: str) -> Diagnostic:
    found = re.search(r"legalize operation '(\w+)\.(\w+?)(?:_v\d+)?'", problem.message)
    if not found:
        return problem
    op = f"func.{found[2]}" if found[2] in ("func", "call") else f"stablehlo.{found[2]}"
    if found[1] != "vhlo":
        message = f"this {op} has a type or an attribute that VHLO cannot hold"
    else:
        message = (
            f"this {op} is too new for StableHLO {version}; "
            f"the program needs --target-version={_oldest_for(module)} or newer"
        )
    return replace(problem, message=message, notes=())


def _oldest_for(module: ir.Module) -> str:
    def fits(version: str) -> bool:
        manager = PassManager.parse(f"builtin.module(vhlo-to-version{{target={version}}})")
        try:
            manager.run(module.operation.clone(ip=False).operation)
        except ir.MLIRError:
            return False
        return True

    newest = str(hlo.get_current_version())
    major, minor, _ = numbers(newest)
    versions = [f"{major}.{earlier}.0" for earlier in range(minor + 1)]
    return [*versions, newest][bisect_left(versions, True, key=fits)]
