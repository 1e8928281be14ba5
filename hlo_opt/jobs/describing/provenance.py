"""What an input shows of where it comes from."""

import re
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import walk
from hlo_opt.ir.constants import CONSTANT_OPS, literal_of
from hlo_opt.ir.emitting import format_of
from hlo_opt.ir.export_file import jax_version
from hlo_opt.ir.file_kinds import artifact_version
from hlo_opt.ir.source import Source
from hlo_opt.ir.symbols import entry_points, symbol_tables
from hlo_opt.jobs.describing.facts import Provenance

_SIGNS = {
    r"attribute tf\.(versions|entry_function)$": "TensorFlow",
    r"attribute jax\.|module name jit_": "JAX",
    r"module name (IrToHlo|SyncTensorsGraph)\.\d": "PyTorch/XLA",
    r"attribute torch\.|resource torch_tensor": "torch-mlir",
}


def provenance(source: Source, module: ir.Module) -> Provenance:
    """To be asked before any pass runs, as passes remove the signs."""
    container = format_of(source), artifact_version(source.content)
    if source.export is not None:
        return Provenance(*container, "JAX", jax_version(source.export), "format jaxexport")
    marks = _marks(module)
    for sign, producer in _SIGNS.items():
        if mark := next((mark for mark in marks if re.match(sign, mark)), None):
            return Provenance(*container, producer, None, mark)
    return Provenance(*container)


def _marks(module: ir.Module) -> list[str]:
    """Private functions do not count: other front ends have JAX lower single ops for them."""
    attributes = module.operation.attributes
    names, marks = [*attributes], []
    if "sym_name" in attributes:
        marks.append(f"module name {ir.StringAttr(attributes['sym_name']).value}")
    for function in entry_points(next(symbol_tables(module))).values():
        names += function.attributes
        for key in ("arg_attrs", "res_attrs"):
            rows: Any = function.attributes.get(key) or ()
            names += [entry.name for row in rows for entry in row]
    resources = (literal_of(op).resource for op in walk(module) if op.name in CONSTANT_OPS)
    marks += [f"resource {re.split('[<>]', text)[1]}" for text in resources if text]
    return [*(f"attribute {name}" for name in names), *marks]
