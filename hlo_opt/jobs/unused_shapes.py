"""Warns about the entries of `--input-shape` that apply to no dynamic dimension."""

from collections.abc import Sequence

from jaxlib.mlir import ir

from hlo_opt.check.settings import Settings
from hlo_opt.ir.diagnostics import Diagnostic, diagnose
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.ir.symbols import entry_points, signature, symbol_tables
from hlo_opt.pipeline.steps import Step


def unused_shapes(
    module: ir.Module, checking: Settings | None, steps: Sequence[Step] = ()
) -> list[Diagnostic]:
    """Call this before any pass runs, as an earlier pass may make the program static."""
    ours = [step for step in steps if step.definition and step.definition.built_in]
    given = [InputShapes.parse(step.arguments.get("input_shape", ())) for step in ours]
    given += [checking.input_shape] if checking else []
    if not any(map(str, given)):
        return []
    entries = [f for table in symbol_tables(module) for f in entry_points(table).values()]
    signatures = [[type.without_bounds() for type in signature(f)[0]] for f in entries]
    words = dict.fromkeys(word for shapes in given for word in shapes.unused_words(signatures))
    why = "sets nothing, as no dynamic dimension of an argument is left for it"
    at = entries[0] if entries else None
    return [diagnose("warning", f"the input shape '{word}' {why}", at) for word in words]
