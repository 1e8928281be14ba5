"""jaxlib's own passes."""

import re

from jaxlib.mlir.passmanager import PassManager

from hlo_opt.pipeline.syntax import Call, split_options
from hlo_opt.support.usage import UsageError, suggest

# The bindings cannot list their passes. Any that exists can be run; these are the ones we show.
NATIVE_PASSES = {
    "canonicalize": "MLIR's canonicaliser.",
    "chlo-legalize-to-stablehlo": "Expands CHLO ops, dropping their shardings.",
    "cse": "Merges equal ops and drops unused ones.",
    "loop-invariant-code-motion": "MLIR's hoisting out of loops.",
    "remove-dead-values": "Drops unused arguments and results.",
    "sccp": "MLIR's constant propagation.",
    "sdy-drop-sharding-rules": "Drops Shardy's sharding rules.",
    "sdy-propagation-pipeline": "Propagates Shardy's shardings.",
    "shape-legalize-to-stablehlo": "Turns ops of the shape dialect into StableHLO.",
    "stablehlo-canonicalize-dynamism": "Makes dynamic ops with constant shapes static.",
    "stablehlo-check-shape-assertions": "Checks and drops @shape_assertion calls.",
    "stablehlo-compatibility-expander": "Expands ops that an older StableHLO lacks.",
    "stablehlo-complex-math-expander": "Expands complex functions into real arithmetic.",
    "stablehlo-convert-to-signless": "Makes integer types signless.",
    "stablehlo-legalize-composite-to-call": "Composites to calls, dropping their shardings.",
    "stablehlo-legalize-deprecated-ops": "Replaces deprecated ops.",
    "stablehlo-legalize-qdq-to-quantized-op": "Fuses dequantise, op and quantise.",
    "stablehlo-legalize-quant-to-math": "Turns quantised ops into integer arithmetic.",
    "stablehlo-legalize-quantized-op-to-qdq": "Splits quantised ops around a float op.",
    "stablehlo-legalize-to-vhlo": "StableHLO to VHLO.",
    "stablehlo-refine-arguments": "Sets the argument types of @main.",
    "stablehlo-refine-shapes": "Propagates static shapes.",
    "stablehlo-wrap-in-composite": "Wraps the named ops in composites.",
    "strip-debuginfo": "Drops locations.",
    "symbol-dce": "Drops unused private functions.",
    "symbol-privatize": "Makes functions private.",
    "vhlo-legalize-to-stablehlo": "VHLO to StableHLO.",
    "vhlo-to-version": "Converts VHLO to another version.",
}


def exists(name: str) -> bool:
    return _problem(f"any({name})") is None


def anchored(call: Call) -> str:
    """The call as text that can stand in `builtin.module(...)`, nested where it must be."""
    defaults = str(PassManager.parse(f"any({call.name})"))
    known = re.findall(r"[{ ]([\w-]+)=", defaults)
    if problem := _problem(f"any({call})"):
        for option, _ in split_options(call.options):
            if f"no such option {option}\n" in problem:
                raise UsageError(f"'{call.name}' has no option '{option}'{suggest(option, known)}")
        raise UsageError(f"'{call.name}' does not accept the options '{call.options}'")

    def nest(anchors: tuple[str, ...]) -> str:
        return "".join(f"{a}(" for a in anchors) + str(call) + ")" * len(anchors)

    for text in (nest(call.anchors), nest((*call.anchors, "func.func"))):
        if _problem(f"builtin.module({text})") is None:
            return text
    raise UsageError(f"'{call.name}' runs on a module, so it cannot stand in func.func(...)")


def _problem(pipeline: str) -> str | None:
    try:
        PassManager.parse(pipeline)
    except ValueError as error:
        return str(error)
    return None
