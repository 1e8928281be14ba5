"""Composites become calls of their decompositions."""

from collections.abc import Sequence
from typing import Annotated

from jaxlib.mlir import ir

from hlo_opt import register_pass, suggest, walk, warn

_OWN = {"name", "composite_attributes", "decomposition", "version"}


@register_pass("legalize-composite-to-call")
def legalize_composite_to_call(
    module: ir.Module, except_: Annotated[Sequence[str], "Composites to keep, by name."] = ()
) -> bool:
    """Replaces each composite by a call of its decomposition."""
    composites = [op for op in walk(module) if op.name == "stablehlo.composite"]
    names = [ir.StringAttr(op.attributes["name"]).value for op in composites]
    for name in except_:
        if name not in names:
            warn(f"except={name} matches no composite{suggest(name, names)}", module.operation)
    chosen = [op for op, name in zip(composites, names, strict=True) if name not in except_]
    for composite in reversed(chosen):  # Inner ones first: erasing an op erases its regions.
        _call_decomposition(composite)
    return bool(chosen)


def _call_decomposition(composite: ir.Operation) -> None:
    attributes = composite.attributes
    annotations = {name: attributes[name] for name in attributes if name not in _OWN}
    call = ir.Operation.create(
        "func.call",
        [result.type for result in composite.results],
        list(composite.operands),
        {**annotations, "callee": attributes["decomposition"]},
        loc=composite.location,
        ip=ir.InsertionPoint(composite),
    )
    for old, new in zip(composite.results, call.results, strict=True):
        old.replace_all_uses_with(new)
    composite.erase()
