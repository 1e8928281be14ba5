"""Warns of the words of an input shape that set nothing."""

from collections.abc import Sequence

from jaxlib.mlir import ir

from hlo_opt.check.settings import Settings
from hlo_opt.ir.diagnostics import Diagnostic, diagnose
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.ir.symbols import entry_points, symbol_tables
from hlo_opt.ir.types import Type, type_from_mlir
from hlo_opt.pipeline.steps import Step


def idle_shapes(
    module: ir.Module, checking: Settings | None, steps: Sequence[Step] = ()
) -> list[Diagnostic]:
    """For the program as it was read: a pass may find it static because of the one before."""
    ours = [step for step in steps if step.definition and step.definition.built_in]
    given = [InputShapes.parse(step.arguments.get("input_shape", ())) for step in ours]
    given += [checking.input_shape] if checking else []
    if not any(map(str, given)):
        return []
    entries = [f for table in symbol_tables(module) for f in entry_points(table).values()]
    signatures = list(map(_argument_types, entries))
    words = dict.fromkeys(word for shapes in given for word in shapes.idle_words(signatures))
    why = "sets nothing, as no dynamic dimension of an argument is left for it"
    at = entries[0] if entries else None
    return [diagnose("warning", f"the input shape '{word}' {why}", at) for word in words]


def _argument_types(function: ir.Operation) -> list[Type]:
    signature = ir.FunctionType(ir.TypeAttr(function.attributes["function_type"]).value)
    return [type_from_mlir(type, drop_bounds=True) for type in signature.inputs]
