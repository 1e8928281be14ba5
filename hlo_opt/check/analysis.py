"""Static analysis for the check: a program's cost, which results are exact, and suitable inputs."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from hlo_opt.check.flow import MOVING, PLUMBING, Flow
from hlo_opt.check.roles import Roles, infer_roles
from hlo_opt.ir.traits import full_names
from hlo_opt.ir.types import ElementType
from hlo_opt.ops import ELEMENTWISE_OPS
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node
from hlo_opt.targets.custom_calls import CUSTOM_CALL, target_of

_ALGORITHMS = full_names("""cholesky triangular_solve fft batch_norm_grad batch_norm_inference
    batch_norm_training""")
_ACCUMULATING = _ALGORITHMS | full_names("dot dot_general convolution einsum custom_call")
COMBINING = full_names("reduce reduce_window scatter select_and_scatter all_reduce reduce_scatter")
_TRANSCENDENTAL = full_names("""atan2 cbrt cosine exp2 exponential exponential_minus_one log log2
    log_plus_one logistic power rsqrt sine tan tanh""")
CHLO_TRANSCENDENTAL = full_names("""chlo.acos chlo.acosh chlo.asin chlo.asinh chlo.atan chlo.atanh
    chlo.bessel_i1e chlo.cosh chlo.digamma chlo.erf chlo.erf_inv chlo.erfc chlo.lgamma
    chlo.polygamma chlo.sinh chlo.tan chlo.zeta""")
EXPANDED = "hlo_opt.transcendental"
"""Marks the no-op reshape that follows the expansion of a CHLO transcendental."""
_ARITHMETIC = full_names("add subtract multiply divide")
_SUMS = full_names("add subtract")
_COMPLEX_FORMULAS = full_names("abs divide multiply sign sqrt")
_CHOOSING = (
    MOVING | PLUMBING | full_names("select gather scatter dynamic_slice dynamic_update_slice")
)
_COMPUTING = ELEMENTWISE_OPS - full_names("bitcast_convert complex imag real select")
_NEEDS_POSITIVE = full_names("sqrt rsqrt log log2 log_plus_one")
_NOT_INTERPRETED = ("stablehlo.batch_norm_", "stablehlo.cholesky", "stablehlo.einsum")
_COLLECTIVES = ("stablehlo.all_", "stablehlo.collective_", "stablehlo.reduce_scatter", "sdy.")


class Profile(NamedTuple):
    """Arguments and results are numbered as in the packed `main`."""

    work: int
    """Roughly the microseconds that the reference interpreter takes."""
    largest: int
    """The bytes of the largest tensor."""
    ops: int
    needs_xla: bool
    strict: list[float]
    """For each result, the largest epsilon of a rounding that a rewrite may change; 0 if exact."""
    loose: list[float]
    """Like `strict`, but assuming that any floating-point op may round differently."""
    finite_only: list[bool]
    """Whether each result depends on an op whose algorithm decides how inf and NaN spread."""
    convolved: list[bool]
    """Whether each result depends on a convolution, whose padding an engine may skip or read."""
    constant: list[bool]
    roles: Roles
    positive: set[int]
    """The arguments that would turn results into NaN if they were negative."""
    divisors: set[int]
    loop_bounds: set[int]
    functions: Counter[tuple[str, ElementType]]
    """Counts, by op and element type, the functions that a target may replace by a formula."""


def analyse(graph: Graph) -> Profile:
    flow = Flow(graph)
    main, nodes, results = flow.main, flow.nodes, flow.main.results
    varying = flow.forward(main.arguments)
    # A rewrite may find that a part of one of these is constant, as in a slice of a concatenation.
    foldable = flow.spread(
        (value for value in flow.sources if value not in varying),
        lambda value: (value.owner or value).op in _CHOOSING,
    )

    def arguments(values: Iterable[Node], through: Callable[[Node], bool]) -> set[int]:
        reached = flow.backward(values, through)
        return {argument.index for argument in main.arguments if argument in reached}

    def coarsest(is_inexact: Callable[[Node], bool]) -> list[float]:
        inexact = flow.forward(r for node in nodes if is_inexact(node) for r in node.results)
        levels = defaultdict(list)
        for value in inexact:
            levels[_epsilon(value)].append(value)
        reach = {epsilon: flow.forward(values) for epsilon, values in levels.items()}
        return [max((e for e in reach if result in reach[e]), default=0.0) for result in results]

    divisions = [n for n in nodes if n.op in full_names("divide remainder") and n.dtype.is_integer]
    conditions = [n.regions[0].results[0] for n in nodes if n.op == "stablehlo.while"]
    algorithmic = flow.forward(r for node in nodes if _is_algorithm(node) for r in node.results)
    convolved = flow.forward(node for node in nodes if node.op == "stablehlo.convolution")
    return Profile(
        work=flow.work(main.nodes),
        largest=max((v.size * v.dtype.bits // 8 for v in flow.sources), default=0),
        ops=len(nodes),
        needs_xla=any(map(_needs_xla, nodes)),
        strict=coarsest(lambda node: _is_inexact(node, is_constant=node in foldable)),
        loose=coarsest(lambda node: _is_inexact(node, True) or _is_float(node, _COMPUTING)),
        finite_only=[result in algorithmic for result in results],
        convolved=[result in convolved for result in results],
        constant=[result not in varying for result in results],
        roles=infer_roles(flow.functions),
        positive=arguments(filter(None, map(_positive_operand, nodes)), _keeps_sign),
        divisors=arguments((n.operands[1] for n in divisions), _keeps_sign),
        loop_bounds=arguments(conditions, lambda value: True),
        functions=Counter((n.op, n.operands[0].dtype) for n in nodes if _is_function(n)),
    )


def constant_terms(graph: Graph) -> list[tuple[Node, int]]:
    """Each float add or subtract of a constant and a non-constant, with the constant's index."""
    flow = Flow(graph)
    varying = flow.forward(flow.main.arguments)
    return [
        (node, place)
        for node in flow.nodes
        if node in varying and _is_float(node, _SUMS)
        for place, term in enumerate(node.operands)
        if term not in varying
    ]


def roundings(graph: Graph, everywhere: bool) -> list[Node]:
    """The ops that round, or feed a sum, and whose error no other noise sample would show.

    Those are the ops on constants and, between two engines, all of 32 bits or more.
    """
    flow = Flow(graph)
    nodes, varying = flow.nodes, flow.forward(flow.main.arguments)
    terms = {x for n in nodes if n.op in _ACCUMULATING for x in n.operands if x.dtype.real.is_float}

    def is_hidden(node: Node) -> bool:
        if node.dtype.real.bits >= 32:
            if everywhere:
                return _rounds(node) or node in terms
            return node not in varying and _rounds(node)
        return node not in varying and _is_inexact(node, is_constant=True)

    return [n for n in nodes if n.type.is_plain and is_hidden(n)]


def nan_sign_sources(graph: Graph) -> list[Node]:
    """The ops whose NaN has an unspecified sign, and whose result's bits the program reads."""
    flow = Flow(graph)
    packing = set(flow.main.nodes)
    casts = [n for n in flow.nodes if n.op == "stablehlo.bitcast_convert" and n not in packing]
    read = flow.backward(casts, lambda value: value.op not in _ARITHMETIC)
    ops = (_COMPUTING - full_names("abs negate")) | _ACCUMULATING | COMBINING
    return [n for n in flow.nodes if n in read and n.op in ops and n.dtype.is_float]


def _rounds(node: Node) -> bool:
    if node.op == "stablehlo.convert":
        return node.dtype.is_float and not node.dtype.holds(node.operands[0].dtype)
    return _is_inexact(node, True) or _is_float(node, _ARITHMETIC | {"stablehlo.sqrt"})


def _is_function(node: Node) -> bool:
    if node.op in _COMPLEX_FORMULAS | _ACCUMULATING:
        return any(x.dtype.is_complex for x in node.operands[:1])
    return _is_float(node, _TRANSCENDENTAL)


def _needs_xla(node: Node) -> bool:
    if node.op == "stablehlo.fft":  # The interpreter gets an inverse of odd length wrong.
        return node.attrs["fft_type"] == "IRFFT" and node.shape[-1] % 2 == 1
    return node.op.startswith((*_COLLECTIVES, CUSTOM_CALL, *_NOT_INTERPRETED))


def _epsilon(value: Node) -> float:
    return float(value.dtype.finfo.eps) if value.dtype.real.is_float else 0.0


def _is_float(node: Node, ops: Iterable[str]) -> bool:
    return node.op in ops and any(result.dtype.real.is_float for result in node.results)


def _is_algorithm(node: Node) -> bool:
    if node.op == CUSTOM_CALL:
        return target_of(node).startswith(("lapack_", "ApproxTopK"))
    if node.op in COMBINING:  # The order decides which part of a complex product is infinite.
        body = node.regions[-1].ops
        return any(op.op == "stablehlo.multiply" and op.dtype.is_complex for op in body)
    return node.op in _ALGORITHMS


def _is_inexact(node: Node, is_constant: bool) -> bool:
    """Whether the guarantees let a rewrite change the last bits of this op's result."""
    if node.op in COMBINING:
        body = node.regions[-1].ops
        return any(_is_float(inner, _ARITHMETIC | _TRANSCENDENTAL) for inner in body)
    if is_constant and node.op == "stablehlo.reshape":
        return EXPANDED in node.annotations
    if is_constant and node.op in _COMPLEX_FORMULAS:
        return node.operands[0].dtype.is_complex
    return _is_float(node, _ACCUMULATING) or (is_constant and _is_float(node, _TRANSCENDENTAL))


def _positive_operand(node: Node) -> Node | None:
    if node.op == "stablehlo.power":
        exponent = node.operands[1]
        while exponent.op in MOVING:
            exponent = exponent.operands[0]
        values = None if exponent.dtype.is_complex else exponent.value
        return None if values is not None and not (values % 1).any() else node.operands[0]
    if node.op == "stablehlo.batch_norm_inference":
        return node.operands[4]
    return node.operands[0] if node.op in _NEEDS_POSITIVE else None


def _keeps_sign(value: Node) -> bool:
    op = (value.owner or value).op
    if op == "stablehlo.multiply":
        return value.operands[0] is not value.operands[1]
    return op in MOVING | PLUMBING | full_names("add divide bitcast_convert")
