"""Custom calls that no engine knows: their lowering or a made-up function stands in."""

import zlib

from jaxlib.mlir import ir

from hlo_opt.check.program import Program
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import Value, new_context, walk
from hlo_opt.ir.diagnostics import HloError, listening
from hlo_opt.ir.types import Type, element_type, tensor, type_from_mlir
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.rewrite.graph import Graph
from hlo_opt.targets.custom_calls import has_lowering, lower

_XLA_PREFIXES = ("lapack_", "mhlo.", "xla.sdy.", "SPMD")
_XLA_CALLS = {"ApproxTopK", "TopK", "Sharding"}
_MARKERS = {"annotate_device_placement", "mark_tensor", "MoveToHost", "MoveToDevice"}
_F32 = element_type("f32")


def is_known(target: str) -> bool:
    return target.startswith(_XLA_PREFIXES) or target in _XLA_CALLS | _MARKERS | {"shape_assertion"}


def define(program: Program) -> tuple[Program, list[str]]:
    """Lowers the calls that have no other definition than their lowering, and lists them."""
    unknown = [target for target in program.custom_calls if not is_known(target)]
    if unknown:
        load_installed()
    if not (defined := sorted(filter(has_lowering, unknown))):
        return program, []
    with new_context(allow_unregistered=True), listening(lambda diagnostic: None):
        module = ir.Module.parse(program.bytecode)
        graph = Graph(module)
        try:
            lower(graph, keep=is_known)
        except HloError:
            return program, []
        graph.write_back()
        return Program.of(module), defined


def replace_unknown(module: ir.Module) -> frozenset[str]:
    """Gives the targets that got a stand-in."""
    targets = set()
    for number, op in enumerate(walk(module)):
        if op.name != "stablehlo.custom_call":
            continue
        target = ir.StringAttr(op.attributes["call_target_name"]).value
        operands, types = list(op.operands), [result.type for result in op.results]
        if target.startswith(_XLA_PREFIXES) or target in _XLA_CALLS:
            continue
        if target.startswith("check.") and not types:  # StableHLO's own test assertions.
            values = []
        elif target in _MARKERS and [operand.type for operand in operands] == types:
            values = operands
        elif str(op.attributes.get("has_side_effect")) == "true":
            raise CannotCheck(f"custom call @{target} has a side effect that no engine knows")
        else:
            name = f"stand.in.{number}"
            text = _stand_in(name, target, _seed(op), operands, types)
            module.body.append(ir.Operation.parse(text))
            callee: dict[str, ir.Attribute] = {"callee": ir.FlatSymbolRefAttr.get(name)}
            call = ir.Operation.create(
                "func.call", types, operands, callee, ip=ir.InsertionPoint(op)
            )
            values = list(call.results)
            targets.add(target)
        for old, new in zip(op.results, values, strict=True):
            old.replace_all_uses_with(new)
        op.erase()
    return frozenset(targets)


def _seed(op: ir.Operation) -> int:
    """Calls that are configured differently get different functions."""
    ignored = ("sharding", "frontend_attributes", "called_computations", "api_version", "has_side")
    names = sorted(name for name in op.attributes if not any(word in name for word in ignored))
    values = [(name, str(op.attributes[name])) for name in names]
    return zlib.crc32(repr([entry for entry in values if entry[1] not in ('""', "[]")]).encode())


def _stand_in(
    name: str, target: str, seed: int, operands: list[Value], results: list[ir.Type]
) -> str:
    """Each result is a wave, shifted by a weighted sum of every element of every operand."""
    inputs, outputs = [type_from_mlir(v.type) for v in operands], list(map(type_from_mlir, results))
    if odd := next((type for type in inputs + outputs if type.traits), None):
        raise CannotCheck(f"nothing can stand in for custom call @{target} on {odd}")
    scalar = tensor((), _F32)
    lines = [f"%sum0 = stablehlo.constant dense<0.0> : {scalar}"]

    def wave(label: str, type: Type, salt: int) -> Type:
        flat, step = tensor([type.size], _F32), 1 + (seed + 389 * salt) % 997 / 997
        lines.append(f"""
            %i{label} = stablehlo.iota dim = 0 : {flat}
            %k{label} = stablehlo.constant dense<{step:f}> : {flat}
            %m{label} = stablehlo.multiply %i{label}, %k{label} : {flat}
            %p{label} = stablehlo.add %m{label}, %k{label} : {flat}
            %{label} = stablehlo.sine %p{label} : {flat}""")
        return flat

    for i, type in enumerate(inputs):
        flat, real = wave(f"w{i}", type, i), type.with_dtype(_F32)
        lines.append(f"""
            %c{i} = stablehlo.convert %arg{i} : ({type}) -> {real}
            %f{i} = stablehlo.reshape %c{i} : ({real}) -> {flat}
            %d{i} = stablehlo.dot_general %f{i}, %w{i}, contracting_dims = [0] x [0]
                : ({flat}, {flat}) -> {scalar}
            %sum{i + 1} = stablehlo.add %sum{i}, %d{i} : {scalar}""")
    for i, type in enumerate(outputs):
        flat, real = wave(f"v{i}", type, -1 - i), type.with_dtype(_F32)
        lines.append(f"""
            %b{i} = stablehlo.broadcast_in_dim %sum{len(inputs)}, dims = [] : ({scalar}) -> {flat}
            %a{i} = stablehlo.add %b{i}, %v{i} : {flat}
            %s{i} = stablehlo.reshape %a{i} : ({flat}) -> {real}
            %r{i} = stablehlo.convert %s{i} : ({real}) -> {type}""")
    parameters = ", ".join(f"%arg{i}: {type}" for i, type in enumerate(inputs))
    returned, types = ", ".join(f"%r{i}" for i in range(len(outputs))), ", ".join(map(str, outputs))
    lines.append(f'"func.return"({returned}) : ({types}) -> ()')
    return f"func.func private @{name}({parameters}) -> ({types}) {{\n" + "\n".join(lines) + "\n}"
