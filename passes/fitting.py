"""The passes that fit a program to a target, and the one that says what still does not fit."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Annotated, Any

from hlo_opt import (
    Diagnostic,
    Graph,
    HloError,
    Refusal,
    Target,
    diagnose,
    full_names,
    function_of,
    register_graph_pass,
    warn,
)

from .analysis.names import SIZED_AT_RUN_TIME
from .expansions.complex_pairs import split_complex
from .expansions.control_flow import MAX_UNROLLED, unroll_loop
from .expansions.layout_limits import MAX_PRODUCTS

TargetOption = Annotated[Target, "iree, xla, default, or a FILE.toml."]
MustFit = Annotated[bool, "With false, an op stays if its expansion would do far more work."]
DEFAULT: Any = "default"
SHOWN_PLACES = 3
COLLECTIVES = full_names("""all_gather all_reduce all_to_all collective_broadcast collective_permute
    collective_reduce cross-replica-sum reduce_scatter""")
DEVICE_IDS = ("stablehlo.partition_id", "stablehlo.replica_id")
FLATTEN = "precompile keeps public signatures, so export the function without tuples"
_EXPAND = "if precompile leaves it, change the export or add an expansion in a plug-in"
_ONE_DEVICE = "this work is shared among several devices, so export the model for one"
_DROP_SHARDINGS = "run precompile, which drops shardings"
_ON_THE_HOST = "it has no lowering, so compute it outside the exported function"
_FOR_THE_CPU = "export the function for the CPU"
_REFUSED_CALLS = {
    r"^lapack_.geev|_eig_(real|comp)$|solver_geev": (
        "jax.numpy.linalg.eig, eigvals or roots: the general eigenproblem",
        "use eigh if the matrix is symmetric, or compute it outside the exported function",
    ),
    r"^lapack_.gees": ("jax.scipy.linalg.schur, which sqrtm and funm use", _ON_THE_HOST),
    r"tridiagonal_solve_perturbed": (
        "the vectors of jax.scipy.linalg.eigh_tridiagonal",
        "use eigh",
    ),
    r"_cholesky_update_ffi$": ("jax.lax.linalg.cholesky_update", _FOR_THE_CPU),
    r"solver_syrk_ffi$": ("jax.lax.linalg.symmetric_product", _FOR_THE_CPU),
    r"_threefry2x32": ("jax.random, as a kernel for the GPU", _FOR_THE_CPU),
    r"^(lapack|blas)_[a-z]+$": ("jax.numpy.linalg, in an old JAX", "export it with a newer JAX"),
    r"^xla_.*python.*callback": ("jax.pure_callback or io_callback", _ON_THE_HOST),
    r"^stablehlo\.dynamic_": ("an op of dynamic shape", "give the sizes with --input-shape"),
}
"""By a regular expression for the target: what JAX calls it, and what the user can do."""
_WITHOUT_EFFECTS = "precompile removes those of static shapes whose branches have no effects"
_STRAIGHTENED = {
    "stablehlo.while": f"precompile unrolls a loop with a known number of trips, up to "
    f"{MAX_UNROLLED:,} ops; for more, run inline,unroll{{max-ops=N}} first",
    "stablehlo.case": _WITHOUT_EFFECTS,
    "stablehlo.if": _WITHOUT_EFFECTS,
}
_WITHIN_LIMITS = {
    "max_rank": "merges the dimensions of most ops of static shape, but keeps public signatures",
    "convolution_layout": "transposes the operands and the result",
    "dots": f"rewrites those of static shape, and a batch of up to {MAX_PRODUCTS} as plain ones",
    "op_types": "converts only where no value changes; to round, run convert-precision first",
    "narrow": "leaves 64 bits where they may matter, as around a shift or a large constant",
    "explicit_broadcasts": "gives the scalar a broadcast of its own",
}


@register_graph_pass("lower-custom-calls")
def lower_custom_calls(graph: Graph, target: TargetOption = DEFAULT) -> None:
    """Turns the known custom calls into plain StableHLO, unless the target takes them."""
    target.lower_custom_calls(graph)


@register_graph_pass("expand")
def expand(
    graph: Graph,
    target: TargetOption = DEFAULT,
    late: Annotated[
        bool, "Include the expansions that are best left until after optimising."
    ] = True,
    must_fit: MustFit = True,
) -> None:
    """Rewrites the ops and forms of ops that the target lacks in terms of others."""
    target.expand(graph, None if late else False, must_fit)
    while late and split_complex(graph, target):
        target.expand(graph, must_fit=must_fit)


@register_graph_pass("unroll")
def unroll(
    graph: Graph,
    max_ops: Annotated[int, "Leave a loop that would become more ops than this."] = MAX_UNROLLED,
) -> None:
    """Replaces each loop whose number of trips is known by that many copies of its body."""
    graph.apply([unroll_loop], max_ops=max_ops)


@register_graph_pass("check-target")
def check_target(graph: Graph, target: TargetOption = DEFAULT) -> None:
    """Fails, with a list by kind, if the program has anything that the target cannot take."""
    found = [
        (refusal, place) for place, refusals in _refusals(graph, target) for refusal in refusals
    ]
    calls = [(r, place) for r, place in found if r.kind == "custom call"]
    if target.other_custom_calls and calls:
        found = [(r, place) for r, place in found if r.kind != "custom call"]
        names = ", ".join(dict.fromkeys(f"@{refusal.name}" for refusal, _ in calls))
        warn(f"these custom calls stay, and the compiler must know them: {names}", calls[0][1])

    # What has the same way out is one problem, however many ops it involves.
    groups: dict[tuple[str, str], list[tuple[str, Any]]] = {}
    for refusal, place in found:
        what, way_out = _explain(refusal)
        groups.setdefault((way_out, what if way_out == _EXPAND else ""), []).append((what, place))
    if (_ONE_DEVICE, "") in groups:
        groups.pop((_DROP_SHARDINGS, ""), None)
    if groups:
        raise HloError(*(_error(target, way_out, group) for (way_out, _), group in groups.items()))


def _refusals(graph: Graph, target: Target) -> Iterator[tuple[Any, Iterable[Refusal]]]:
    for op in graph.modules[0].regions[0].nodes:
        if not op.dead and op.op != "builtin.module" and not target.ops[op.op]:
            yield op, [Refusal("op", op.op)]
    exempt = target.exempt(graph)
    for node in (*graph.functions, *graph.nodes()):
        if not exempt or function_of(node) not in exempt:
            yield node, dict.fromkeys(target.refusals(node))


def _error(target: Target, way_out: str, group: list[tuple[str, Any]]) -> Diagnostic:
    what = ", ".join(dict.fromkeys(name for name, _ in group))
    first, *others = places = list({id(place): place for _, place in group}.values())
    count = f" ({len(places)} places)" if others else ""
    error = diagnose(
        "error", f"target '{target.name}' does not take {what}{count}; {way_out}", first
    )
    lines, notes = {error.position and error.position[:2], None}, list[Diagnostic]()
    for note in (diagnose("note", "also here", place) for place in others):
        if (line := note.position and note.position[:2]) not in lines:
            lines.add(line)
            notes.append(note)
        if len(notes) == SHOWN_PLACES - 1:
            break
    return replace(error, notes=tuple(notes))


def _explain(refusal: Refusal) -> tuple[str, str]:
    """What is refused, and what the user can do."""
    kind, name, form = refusal
    if form is not None:
        return f"{form.description} (form '{name}')", form.way_out or _EXPAND
    if kind in _WITHIN_LIMITS:
        return name, f"see its key {kind}: precompile {_WITHIN_LIMITS[kind]}"
    if kind == "custom call":
        known = next((why for calls, why in _REFUSED_CALLS.items() if re.search(calls, name)), None)
        what, way_out = known or ("", "add a lowering in a plug-in, or list it in a target file")
        return f"custom call @{name}" + f" ({what})" * bool(what), way_out
    if kind == "composite":
        return f"composite '{name}'", "run legalize, or list it in a target file"
    if kind == "dynamic shape" or name in SIZED_AT_RUN_TIME:
        return name or "dynamic shapes", "give the sizes to precompile with --input-shape"
    if name == "quantised":
        return "quantised types", "run stablehlo-legalize-quant-to-math, which changes signatures"
    if kind == "element type" and name.startswith("complex"):
        way_out = "precompile keeps public signatures, so pass the real and imaginary parts apart"
        return f"element type {name}", way_out
    if kind == "element type":
        return f"element type {name}", "export the model with another type"
    if name in ("stablehlo.tuple", "stablehlo.get_tuple_element"):
        return name, FLATTEN
    if name in _STRAIGHTENED:
        return name, _STRAIGHTENED[name]
    if name in COLLECTIVES or name in (*DEVICE_IDS, "sdy.manual_computation"):
        return name, _ONE_DEVICE
    return name, _DROP_SHARDINGS if name.startswith("sdy.") else _EXPAND
