"""Composites become calls of their decompositions."""

from collections.abc import Sequence
from typing import Annotated

from jaxlib.mlir import ir

from hlo_opt import register_pass, suggest, walk, warn

from .fitting import DEFAULT, TargetOption

_OWN = {"name", "composite_attributes", "decomposition", "version"}


@register_pass("legalize-composite-to-call")
def legalize_composite_to_call(
    module: ir.Module,
    except_: Annotated[Sequence[str], "Composites to keep, by name."] = (),
    target: TargetOption = DEFAULT,
) -> bool:
    """Replaces each composite by a call of its decomposition, unless the target takes it."""
    composites = [op for op in walk(module) if op.name == "stablehlo.composite"]
    names = list(map(_name, composites))
    for name in except_:
        if name not in names:
            warn(f"except={name} matches no composite{suggest(name, names)}", module.operation)
    kept = {name for name in names if name in except_ or target.composites[name]}
    decompose(chosen := [op for op in composites if _name(op) not in kept])
    return bool(chosen)


def decompose(composites: Sequence[ir.Operation]) -> None:
    """The composites are in the order of `walk`."""
    if random := next((op for op in composites if _name(op).startswith("odml.random_")), None):
        warn(
            f"composite '{_name(random)}' decomposes into a constant, so every run gives the same "
            "numbers; pass them in as an argument, or list the composite in a target file",
            random,
        )
    for composite in reversed(composites):  # Inner ones first: erasing an op erases its regions.
        _call_decomposition(composite)


def _name(composite: ir.Operation) -> str:
    return ir.StringAttr(composite.attributes["name"]).value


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
