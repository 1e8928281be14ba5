"""Reads any input into a verified StableHLO module."""

import re

from jaxlib.mlir import ir

from hlo_opt.ir import mhlo, xla
from hlo_opt.ir.bindings import hlo, run_native, walk
from hlo_opt.ir.diagnostics import INPUT, Diagnostic, HloError, native_errors
from hlo_opt.ir.file_kinds import FileKind
from hlo_opt.ir.iree_dialects import in_generic_form, is_our_output, uses_iree_dialects
from hlo_opt.ir.parse_errors import explain
from hlo_opt.ir.source import Source
from hlo_opt.support import limits

MAX_REGIONS = 1024
"""The deepest nesting of regions. In generic form, that is still within `MAX_NESTING`."""

_MHLO_OP = re.compile(r'mhlo\.[\w.]++(?!"?\s*=)')  # Rather than the name of an attribute.
_ESCAPED_BYTE = re.compile(r"\\[89A-Fa-f]")
_NAMED_BY = {
    "func.func": "sym_name",
    "stablehlo.composite": "name",
    "stablehlo.custom_call": "call_target_name",
}


def read(source: Source, allows_iree_dialects: bool = False) -> ir.Module:
    """Parses and verifies `source` in the current context."""
    source.check()
    content, has_iree_ops = source.content, allows_iree_dialects and uses_iree_dialects(source)
    if has_iree_ops or is_our_output(source):
        ir.Location.unknown().context.allow_unregistered_dialects = True
    if has_iree_ops:
        content = in_generic_form(source)
    try:
        with limits.bounded(len(content)), native_errors():
            return _parse(source, content)
    except HloError as error:
        raise HloError(*(explain(d, source) for d in _in_input(error, source))) from None
    except (ValueError, RuntimeError) as error:  # Native code's own checks of sizes and names.
        raise HloError(f"the input is damaged ({error})") from None
    except MemoryError:
        raise HloError("reading this input takes too much memory; it may be damaged") from None


def has_locations(source: Source, module: ir.Module) -> bool:
    """Whether the input carried locations of its own, rather than those the parser invents."""
    if source.kind is FileKind.HLO_TEXT:
        return "metadata={" in source.text
    if source.kind is FileKind.TEXT:
        return source.has_locations()
    unknown = ir.Location.unknown()
    return any(op.location != unknown for op in walk(module))


def _parse(source: Source, content: str | bytes) -> ir.Module:
    is_hlo = source.kind in (FileKind.HLO_TEXT, FileKind.HLO_PROTO)
    module = ir.Module.parse(xla.to_mlir(source) if is_hlo else content)
    if any(op.operation.name.startswith("vhlo.") for op in module.body):
        upgrade = f"vhlo-to-version{{target={hlo.get_current_version()}}}"
        run_native(module, f"{upgrade},vhlo-legalize-to-stablehlo", verify=True)
    if _is_plain(source):
        return module
    names = _survey(module)
    if is_hlo:  # The body of each reduction and fusion is also left behind as a function.
        run_native(module, "symbol-dce")
    if is_hlo or any(name.startswith("mhlo.") for name in names):
        mhlo.to_stablehlo(module)
    return module


def _is_plain(source: Source) -> bool:
    """Whether a quick scan of the text shows that `_survey` would find nothing."""
    return (
        source.kind is FileKind.TEXT
        and source.nesting[0] <= MAX_REGIONS
        and not any(sign.search(source.text) for sign in (_MHLO_OP, _ESCAPED_BYTE))
    )


def _survey(module: ir.Module) -> set[str]:
    """The names of the ops. Refuses regions that nest too deep, and non-UTF-8 names."""
    names, level = set[str](), [module.operation]
    for _ in range(MAX_REGIONS + 1):
        level = [op.operation for outer in level for r in outer.regions for b in r for op in b]
        names.update(map(_checked_name, level))
        if not level:
            return names
    raise HloError(f"regions nest more than {MAX_REGIONS} deep", at=level[0])


def _checked_name(op: ir.Operation) -> str:
    try:
        name = op.name
        if (key := _NAMED_BY.get(name)) and key in op.attributes:
            getattr(op.attributes[key], "value", None)
    except (RuntimeError, UnicodeDecodeError):
        raise HloError("a name is not UTF-8; the file may be damaged", at=op) from None
    return name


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
