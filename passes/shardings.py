"""A program that is laid out over devices becomes one for a single device."""

import re
from collections.abc import Sequence
from typing import Any

from jaxlib.mlir import ir

from hlo_opt import attribute_value, register_pass, walk, warn

from .fitting import COLLECTIVES, DEFAULT, DEVICE_IDS, TargetOption

PARTITIONS, REPLICAS = "mhlo.num_partitions", "mhlo.num_replicas"
_HINTS = {
    "sdy.data_flow_edge",
    "sdy.propagation_barrier",
    "sdy.reshard",
    "sdy.sharding_constraint",
    "sdy.sharding_group",
    "sdy.mesh",
}
_COMPUTATIONS = {"sdy.manual_computation", "sdy.named_computation"}
_TO_ONE_SHARD = {"SPMDFullToShardShape", "xla.sdy.GlobalToLocalShape"}
_ATTRIBUTE = re.compile(r"sdy\..*|mhlo\.(spmd_\w+_)?shardings?")
# An axis of a mesh, as in "x"=2, or a tiling, as in devices=[2,1].
_SEVERAL_DEVICES = re.compile(r'"=(?!1\b)\d|devices=\[')


@register_pass("drop-shardings")
def drop_shardings(module: ir.Module, target: TargetOption = DEFAULT) -> bool:
    """Removes meshes and shardings, if the target has no use for them."""
    if target.shardings:
        return False
    ops = walk(module)
    spread = next(filter(_is_spread, ops), None)
    if spread is not None and any(map(_is_per_device, ops)):
        return False  # Its results depend on the other devices, which check-target explains.
    if spread is not None:
        warn(f"shardings are dropped: target '{target.name}' runs on one device", spread)
    is_alone = all(_count(op, REPLICAS) == 1 for op in ops if op.name == "builtin.module")
    for op in reversed(ops):
        _strip(op)
        if op.name in _HINTS:
            _replace(op, list(op.operands)[: len(op.results)])
        elif op.name in _COMPUTATIONS:
            _inline(op)
        elif op.name == "sdy.constant":
            _replace_by_constant(op, op.attributes["value"])
        elif is_alone and op.name in DEVICE_IDS:
            _replace_by_constant(op, ir.Attribute.parse("dense<0> : tensor<ui32>"))
        elif is_alone and _talks_to_itself(op):
            _replace(op, list(op.operands))
    return True


def _count(module: ir.Operation, name: str) -> int:
    return int(attribute_value(module.attributes[name])) if name in module.attributes else 1


def _is_spread(op: ir.Operation) -> bool:
    """Whether the op lays anything out over more than one device."""
    if op.name == "builtin.module":
        return _count(op, PARTITIONS) > 1
    names = [name for name in op.attributes if _ATTRIBUTE.fullmatch(name)]
    if op.name.startswith(("sdy.", "func.func")) and op.name != "sdy.constant":
        names = list(op.attributes)
    return any(_SEVERAL_DEVICES.search(str(op.attributes[name])) for name in names)


def _is_per_device(op: ir.Operation) -> bool:
    """Whether the op sees one device's share, rather than the whole of each tensor."""
    if op.name == "stablehlo.custom_call":
        return attribute_value(op.attributes["call_target_name"]) in _TO_ONE_SHARD
    return op.name in COLLECTIVES or op.name in (*DEVICE_IDS, "sdy.manual_computation")


def _talks_to_itself(op: ir.Operation) -> bool:
    if op.name not in COLLECTIVES or [v.type for v in op.operands] != [v.type for v in op.results]:
        return False
    peers = {"replica_groups": [[0]], "source_target_pairs": [[0, 0]]}
    return any(n in op.attributes and attribute_value(op.attributes[n]) == peers[n] for n in peers)


def _strip(op: ir.Operation) -> None:
    for name in list(op.attributes):
        if name == PARTITIONS or _ATTRIBUTE.fullmatch(name):
            del op.attributes[name]
        elif name in ("arg_attrs", "res_attrs"):
            entries = ir.ArrayAttr(op.attributes[name])
            op.attributes[name] = ir.ArrayAttr.get([_stripped(entry) for entry in entries])


def _stripped(entries: Any) -> ir.Attribute:
    named = (entries[i] for i in range(len(entries)))
    return ir.DictAttr.get({e.name: e.attr for e in named if not _ATTRIBUTE.fullmatch(e.name)})


def _inline(op: ir.Operation) -> None:
    block = op.regions[0].blocks[0]
    for argument, operand in zip(block.arguments, op.operands, strict=True):
        argument.replace_all_uses_with(operand)
    *body, terminator = block
    for inner in body:
        inner.move_before(op)
    _replace(op, list(terminator.operands))


def _replace_by_constant(op: ir.Operation, value: ir.Attribute) -> None:
    with ir.InsertionPoint(op), op.location:
        constant = ir.Operation.create("stablehlo.constant", [op.result.type], [], {"value": value})
    _replace(op, [constant.result])


def _replace(op: ir.Operation, values: Sequence[Any]) -> None:
    for result, value in zip(op.results, values, strict=True):
        result.replace_all_uses_with(value)
    op.erase()
