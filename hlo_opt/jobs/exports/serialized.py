"""Writes a `.jaxexport` file, with JAX's own serialisation."""

import re
from dataclasses import dataclass, replace
from typing import Any

from jax import export, tree_util
from jaxlib.mlir import ir

from hlo_opt.ir import reading, vhlo
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.source import Source
from hlo_opt.jobs.exports.rebuilding import rebuilt
from hlo_opt.rewrite.lineage import Lineage


def rewritten(
    original: bytes, module: ir.Module, lineage: Lineage | None, version: str | None = None
) -> bytes:
    """The file `original` with `module` as its program. The module may be changed."""
    exported = rebuilt(deserialized(original, stand_ins=True), module, lineage, version)
    try:
        vjps = [exported]
        while vjps[-1].has_vjp():
            vjps.append(vjps[-1].vjp())
    except Exception as error:
        raise _unreadable(error) from None
    if version:
        exported = _with_vjps_for(exported, version)
    try:
        return bytes(exported.serialize(vjp_order=len(vjps) - 1))
    except KeyError as error:
        raise HloError(f"JAX cannot serialise the element type {error.args[0]}") from None


def deserialized(data: bytes, stand_ins: bool = False) -> export.Exported:
    """`stand_ins` take the names of unknown pytree nodes for the rest of the process."""
    while True:
        try:
            return export.deserialize(bytearray(data))
        except Exception as error:  # JAX validates nothing, so damage may raise anything.
            unknown = re.search(r"(?s)unregistered type `(.*?)`\. Use", str(error))
            if not (unknown and stand_ins):
                raise _unreadable(error) from None
            _register_stand_in(unknown[1])


def _unreadable(error: Exception) -> HloError:
    return HloError(f"JAX cannot read this export; it may be damaged or too old ({error})")


def _register_stand_in(name: str) -> None:
    """A pytree node that keeps its serialised data as it is, and so is written back the same."""

    @dataclass
    class StandIn:
        data: bytes
        children: Any

    tree_util.register_pytree_node(StandIn, lambda node: (node.children, node.data), StandIn)
    export.register_pytree_node_serialization(
        StandIn, serialized_name=name, serialize_auxdata=bytes, deserialize_auxdata=bytes
    )


def _with_vjps_for(exported: export.Exported, version: str) -> export.Exported:
    """Each VJP is an artifact of its own, which the same consumer must be able to read."""
    if not exported.has_vjp():
        return exported
    vjp = _with_vjps_for(exported.vjp(), version)
    module = reading.read(Source(vjp.fun_name, vjp.mlir_module_serialized))
    artifact = vhlo.to_artifact(module, version, locations=True, is_mixed=True)
    vjp = replace(vjp, mlir_module_serialized=artifact)
    return replace(exported, _get_vjp=lambda _: vjp)
