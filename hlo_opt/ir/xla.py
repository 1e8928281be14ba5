"""XLA's HLO, as text or proto, to and from MLIR bytecode."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from hlo_opt.ir.bindings import xla_bindings
from hlo_opt.ir.diagnostics import INPUT, Diagnostic, HloError, Position
from hlo_opt.ir.file_kinds import HLO_PROTO
from hlo_opt.ir.source import Source

_PARSER_ERROR = re.compile(r"was parsing (\d+):(\d+): error: (.*)")
_EXPORTER_ERROR = re.compile(rf"(?:{INPUT}:(\d+):(\d+): )?error: (.*)")


def to_mlir(source: Source) -> bytes:
    """Bytecode of StableHLO, with MHLO for the ops that only XLA has."""
    convert, _ = xla_bindings()
    with _errors("cannot read this HLO", _PARSER_ERROR):
        content = source.content
        proto = _unwrap(content) if isinstance(content, bytes) else _parse(source)
        return bytes(convert.hlo_to_stablehlo(proto))


def to_text(bytecode: bytes, metadata: bool) -> bytes:
    options = xla_bindings()[1].HloPrintOptions.short_parsable()
    options.print_large_constants = options.print_backend_config = True
    options.print_control_dependencies, options.print_metadata = True, metadata
    with _errors("cannot write HLO", _EXPORTER_ERROR):
        return f"{_export(bytecode).as_hlo_module().to_string(options).rstrip()}\n".encode()


def to_proto(bytecode: bytes) -> bytes:
    with _errors("cannot write HLO", _EXPORTER_ERROR):
        return bytes(_export(bytecode).as_serialized_hlo_module_proto())


def _export(bytecode: bytes) -> Any:
    return xla_bindings()[0].mlir_module_to_xla_computation(bytecode, return_tuple=False)


def _parse(source: Source) -> bytes:
    text = source.text
    # XLA's parser would make up the values that are missing.
    if "..." in text and (elided := next(source.find(r"\.\.\."), None)):
        raise source.error(
            "this dump leaves out the values of a constant; dump it again with "
            "--xla_dump_large_constants, or as a proto",
            elided.start(),
        )
    # And it would take the last computation that is left for the entry.
    if "entry_computation_layout" in text and not any(source.find(r"\bENTRY\b")):
        raise HloError("this HLO has no ENTRY computation; the file may be truncated")
    return bytes(xla_bindings()[1].hlo_module_from_text(text).as_serialized_hlo_module_proto())


def _unwrap(proto: bytes) -> bytes:
    found = HLO_PROTO.match(proto)
    if not found or not found["size"]:
        return proto
    size = sum((byte & 0x7F) << 7 * index for index, byte in enumerate(found["size"]))
    return proto[found.start("module") : found.start("module") + size]


@contextmanager
def _errors(failure: str, located: re.Pattern[str]) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError:  # XLA's message quotes the damage.
        raise HloError(f"{failure}: a name in it is not UTF-8") from None
    except (RuntimeError, ValueError, IndexError) as error:
        found = located.search(str(error))
        problem = found[3] if found else str(error).partition("\n")[0]
        position = Position(INPUT, int(found[1]), int(found[2])) if found and found[1] else None
        problem = re.sub(r"^[A-Z_]+: ", "", problem)
        raise HloError(Diagnostic("error", f"{failure}: {problem}", position)) from None
