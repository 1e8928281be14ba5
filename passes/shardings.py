"""A program that is laid out over devices becomes one for a single device."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from hlo_opt import Graph, Node, build, register_graph_pass, warn
from hlo_opt.ops import constant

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


@register_graph_pass("drop-shardings")
def drop_shardings(graph: Graph, target: TargetOption = DEFAULT) -> None:
    """Removes meshes and shardings, if the target has no use for them."""
    if target.shardings:
        return
    ops = list(graph.modules[0].subtree())
    marked = [op for op in ops if op.annotations or not op.op.startswith("stablehlo.")]
    if spread := next(filter(_is_spread, marked), None):
        if any(map(_is_per_device, ops)):
            return  # Its results depend on the other devices, which check-target explains.
        warn(f"shardings are dropped: target '{target.name}' runs on one device", spread)
    for op in marked:
        attrs, annotations = _stripped(op.attrs), _stripped(op.annotations)
        if attrs is not op.attrs or annotations is not op.annotations:
            graph.update(op, attrs, annotations)
    is_alone = all(module.attrs.get(REPLICAS, 1) == 1 for module in graph.modules)
    for op in (op for op in reversed(ops) if not op.dead):
        if op.op in _HINTS or (is_alone and _talks_to_itself(op)):
            graph.replace(op, op.operands[: len(op.results)])
        elif op.op in _COMPUTATIONS:
            graph.replace(op, partial(op.regions[0], *op.operands))
        elif op.op == "sdy.constant":
            graph.replace(op, build("stablehlo.constant", [], op.type, op.attrs))
        elif is_alone and op.op in DEVICE_IDS:
            graph.replace(op, constant(0, op.dtype))


def _is_spread(op: Node) -> bool:
    """Whether the op lays anything out over more than one device."""
    if op.op == "builtin.module":
        return bool(op.attrs.get(PARTITIONS, 1) > 1)
    values = [value for name, value in op.annotations.items() if _ATTRIBUTE.fullmatch(name)]
    if op.op.startswith(("sdy.", "func.func")) and op.op != "sdy.constant":
        values += op.attrs.values()
    return any(_SEVERAL_DEVICES.search(str(value)) for value in values)


def _is_per_device(op: Node) -> bool:
    """Whether the op sees one device's share, rather than the whole of each tensor."""
    if op.op == "stablehlo.custom_call":
        return op.attrs["call_target_name"] in _TO_ONE_SHARD
    return op.op in COLLECTIVES or op.op in (*DEVICE_IDS, "sdy.manual_computation")


def _talks_to_itself(op: Node) -> bool:
    if op.op not in COLLECTIVES or [x.type for x in op.operands] != [x.type for x in op.results]:
        return False
    peers = {"replica_groups": [[0]], "source_target_pairs": [[0, 0]]}
    return any(np.array_equal(op.attrs.get(name, ()), alone) for name, alone in peers.items())


def _stripped(attrs: Mapping[str, Any]) -> Mapping[str, Any]:
    """The same mapping, if nothing in it is about devices."""
    kept = {n: v for n, v in attrs.items() if n != PARTITIONS and not _ATTRIBUTE.fullmatch(n)}
    for name in {"arg_attrs", "res_attrs"} & kept.keys():
        if any(_stripped(row) is not row for row in kept[name]):
            kept[name] = tuple(map(_stripped, kept[name]))
    return attrs if all(kept.get(name) is value for name, value in attrs.items()) else kept
