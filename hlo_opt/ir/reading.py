"""Reads text, bytecode and VHLO into a verified StableHLO module."""

import re
from dataclasses import replace

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import hlo, run_native, walk
from hlo_opt.ir.diagnostics import INPUT, Diagnostic, HloError, native_errors
from hlo_opt.ir.source import Source

_MISSING_DIALECT = re.compile(
    r"Dialect `(\w+)' not found|unregistered dialect '(\w+)'|dialect '(\w+)' is unknown"
    r'|[!#]"(\w+)".* (?:type|attribute) created with unregistered dialect'
)


def read(source: Source) -> ir.Module:
    """Parses and verifies `source` in the current context."""
    source.check()
    try:
        with native_errors():
            module = ir.Module.parse(source.content)
            if any(op.operation.name.startswith("vhlo.") for op in module.body):
                upgrade = f"vhlo-to-version{{target={hlo.get_current_version()}}}"
                run_native(module, f"{upgrade},vhlo-legalize-to-stablehlo", verify=True)
    except HloError as error:
        raise HloError(*(_explain(d, source) for d in _in_input(error, source))) from None
    return module


def has_locations(source: Source, module: ir.Module) -> bool:
    """Whether the input carried locations of its own, rather than those the parser invents."""
    if isinstance(source.content, str):
        return source.has_locations()
    unknown = ir.Location.unknown()
    return any(op.location != unknown for op in walk(module))


def _in_input(error: HloError, source: Source) -> list[Diagnostic]:
    """The verifier reports an op's `loc(...)`; the user needs its place in the file."""
    position = error.diagnostics[0].position
    if (position is None or position.file != INPUT) and source.has_locations():
        try:
            with native_errors():
                ir.Module.parse(source.without_locations().content)
        except HloError as relocated:
            return relocated.diagnostics
    return error.diagnostics


def _explain(diagnostic: Diagnostic, source: Source) -> Diagnostic:
    if dialect := _missing_dialect(diagnostic, source):
        return replace(
            diagnostic,
            message=f"jaxlib has no '{dialect}' dialect; ops written in "
            "generic form can be passed through with --allow-unregistered-dialect",
            notes=(),
        )
    if isinstance(source.content, bytes):
        return replace(diagnostic, message=_bytecode_problem(source.content, diagnostic.message))
    return diagnostic


def _missing_dialect(diagnostic: Diagnostic, source: Source) -> str | None:
    if found := _MISSING_DIALECT.search(diagnostic.message):
        return found[found.lastindex or 0]
    if "parsed with an unregistered dialect" in diagnostic.message and diagnostic.position:
        _, line, column = diagnostic.position  # Just after the op's name, which MLIR leaves out.
        before = (source.line(line) or "").encode()[:column].decode(errors="ignore")
        return next(reversed(re.findall(r'"(\w+)\.[^"]*"', before)), None)
    return None


def _bytecode_problem(bytecode: bytes, message: str) -> str:
    current = hlo.get_current_version()
    found = re.search(rb"StableHLO_v(\d+\.\d+\.\d+)", bytecode[:64])
    if found and hlo.get_smaller_version(needed := found[1].decode(), current) != needed:
        return (
            f"this artifact needs StableHLO {needed}, but the installed jaxlib reads up to "
            f"{current}; upgrade jaxlib, or export for an older version"
        )
    if "newer" in message:
        return f"this bytecode comes from a newer MLIR ({message}); upgrade jaxlib, or use text"
    return f"cannot read this bytecode: {message}"
