"""What the checker needs to know of a program: its cost, its exactness, and what inputs suit it."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from jaxlib.mlir import ir

from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.symbols import symbol_name
from hlo_opt.ir.types import ElementType
from hlo_opt.ops import ELEMENTWISE_OPS
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import ARGUMENT, Node
from hlo_opt.targets.custom_calls import CUSTOM_CALL, target_of


def _ops(names: str, dialect: str = "stablehlo") -> set[str]:
    return {f"{dialect}.{name}" for name in names.split()}


_ALGORITHMS = _ops("""cholesky triangular_solve fft batch_norm_grad batch_norm_inference
    batch_norm_training""")
_ACCUMULATING = _ALGORITHMS | _ops("dot dot_general convolution einsum custom_call")
_COMBINING = _ops("reduce reduce_window scatter select_and_scatter all_reduce reduce_scatter")
_TRANSCENDENTAL = _ops("""atan2 cbrt cosine exp2 exponential exponential_minus_one log log2
    log_plus_one logistic power rsqrt sine tan tanh""")
CHLO_TRANSCENDENTAL = _ops(
    """acos acosh asin asinh atan atanh bessel_i1e cosh digamma erf erf_inv
    erfc lgamma polygamma sinh tan zeta""",
    "chlo",
)
EXPANDED = "hlo_opt.transcendental"
"""The attribute of an op that passes on what the expansion of one of those has computed."""
_ARITHMETIC = _ops("add subtract multiply divide")
_SUMS = _ops("add subtract")
_COMPLEX_FORMULAS = _ops("abs divide multiply sign sqrt")
_MOVING = _ops("broadcast broadcast_in_dim concatenate convert reshape slice transpose")
_PLUMBING = _ops("while if case tuple get_tuple_element optimization_barrier") | {
    "func.call",
    ARGUMENT,
}
_COMPUTING = ELEMENTWISE_OPS - _ops("bitcast_convert complex imag real select")
_NEEDS_POSITIVE = _ops("sqrt rsqrt log log2 log_plus_one power")
_NOT_INTERPRETED = ("stablehlo.batch_norm_", "stablehlo.cholesky", "stablehlo.einsum")
_COLLECTIVES = ("stablehlo.all_", "stablehlo.collective_", "stablehlo.reduce_scatter", "sdy.")


class Profile(NamedTuple):
    """Arguments and results are numbered as in the packed `main`."""

    work: int
    """Roughly the microseconds that the reference interpreter takes."""
    largest: int
    """The bytes of the largest tensor."""
    needs_xla: bool
    strict: list[float]
    """For each result, the coarsest rounding that the guarantees leave open; 0 if it is exact."""
    loose: list[float]
    """The same, if any floating-point op may round differently."""
    finite_only: list[bool]
    """Whether it depends on an op whose algorithm decides how infinities and NaN spread."""
    convolved: list[bool]
    """Whether it depends on a convolution, whose padding an engine may skip or multiply by."""
    constant: list[bool]
    positive: set[int]
    """The arguments whose sign would turn results into NaN."""
    divisors: set[int]
    loop_bounds: set[int]
    functions: Counter[tuple[str, ElementType]]
    """How many there are of each op, by element type, that a target may need a formula for."""


def analyse(module: ir.Module) -> Profile:
    flow = Flow(Graph(module))
    main = flow.functions["main"].regions[0]
    nodes, results = flow.nodes, main.results
    varying = flow.forward(main.arguments)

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

    divisions = [n for n in nodes if n.op in _ops("divide remainder") and n.dtype.is_integer]
    conditions = [n.regions[0].results[0] for n in nodes if n.op == "stablehlo.while"]
    algorithmic = flow.forward(r for node in nodes if _is_algorithm(node) for r in node.results)
    convolved = flow.forward(node for node in nodes if node.op == "stablehlo.convolution")
    return Profile(
        work=flow.work(main.nodes),
        largest=max((v.size * v.dtype.bits // 8 for v in flow.sources), default=0),
        needs_xla=any(map(_needs_xla, nodes)),
        strict=coarsest(lambda node: _is_open(node, is_constant=node not in varying)),
        loose=coarsest(lambda node: _is_open(node, True) or _is_float(node, _COMPUTING)),
        finite_only=[result in algorithmic for result in results],
        convolved=[result in convolved for result in results],
        constant=[result not in varying for result in results],
        positive=arguments((n.operands[0] for n in nodes if n.op in _NEEDS_POSITIVE), _keeps_sign),
        divisors=arguments((n.operands[1] for n in divisions), _keeps_sign),
        loop_bounds=arguments(conditions, lambda value: True),
        functions=Counter((n.op, n.operands[0].dtype) for n in nodes if _is_function(n)),
    )


def constant_terms(module: ir.Module) -> list[tuple[ir.Operation, int]]:
    """Each floating-point sum of a constant and a value that varies, with the constant's place."""
    flow = Flow(Graph(module))
    varying = flow.forward(flow.functions["main"].regions[0].arguments)
    return [
        (node.handle.operation, place)
        for node in flow.nodes
        if node.handle and node in varying and _is_float(node, _SUMS)
        for place, term in enumerate(node.operands)
        if term not in varying
    ]


def roundings(module: ir.Module) -> list[ir.Operation]:
    """The ops whose floating-point result two engines may round differently, or sum up."""
    nodes = list(Graph(module).nodes())
    terms = {x for n in nodes if n.op in _ACCUMULATING for x in n.operands if x.dtype.real.is_float}
    plain = (node for node in nodes if node.type.is_plain and (node in terms or _rounds(node)))
    return [node.handle.operation for node in plain if node.handle]


def _rounds(node: Node) -> bool:
    if node.op == "stablehlo.convert":
        return node.dtype.is_float and not node.dtype.holds(node.operands[0].dtype)
    return _is_open(node, True) or _is_float(node, _ARITHMETIC | {"stablehlo.sqrt"})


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
        return target_of(node).startswith("lapack_")
    if node.op in _COMBINING:  # The order decides which part of a complex product is infinite.
        body = node.regions[-1].ops
        return any(op.op == "stablehlo.multiply" and op.dtype.is_complex for op in body)
    return node.op in _ALGORITHMS


def _is_open(node: Node, is_constant: bool) -> bool:
    """Whether the guarantees let a rewrite change the last bits of this op's result."""
    if node.op in _COMBINING:
        return any(
            _is_float(inner, _ARITHMETIC | _TRANSCENDENTAL) for inner in node.regions[-1].ops
        )
    if is_constant and node.op == "stablehlo.reshape":
        return EXPANDED in node.annotations
    if is_constant and node.op in _COMPLEX_FORMULAS:
        return node.operands[0].dtype.is_complex
    return _is_float(node, _ACCUMULATING) or (is_constant and _is_float(node, _TRANSCENDENTAL))


def _keeps_sign(value: Node) -> bool:
    op = (value.owner or value).op
    if op == "stablehlo.multiply":
        return value.operands[0] is not value.operands[1]
    return op in _MOVING | _PLUMBING | _ops("add divide bitcast_convert")


class Flow:
    """Which values each value may depend on, across calls and regions."""

    def __init__(self, graph: Graph) -> None:
        self.functions = {symbol_name(f.handle): f for f in graph.functions if f.handle}
        self.nodes = list(graph.nodes())
        self.sources: dict[Node, list[Node]] = defaultdict(list)
        self._users: dict[Node, list[Node]] = defaultdict(list)
        self._work: dict[Node, int] = {}
        for node in self.nodes:
            for value, sources in self._edges(node):
                self.sources[value] += sources
                for source in sources:
                    self._users[source].append(value)

    def _callee(self, node: Node) -> Node | None:
        return self.functions.get(node.attrs["callee"].value) if node.op == "func.call" else None

    def _edges(self, node: Node) -> Iterator[tuple[Node, list[Node]]]:
        operands, regions = node.operands, node.regions
        if callee := self._callee(node):
            body = callee.regions[0]
            pairs = zip((*body.arguments, *node.results), (*operands, *body.results), strict=True)
            yield from ((value, [source]) for value, source in pairs)
        elif node.op == "stablehlo.while":
            cond, body = regions
            for i, result in enumerate(node.results):
                for value in (cond.arguments[i], body.arguments[i]):
                    yield value, [operands[i], body.results[i]]
                yield result, [cond.arguments[i], *cond.results]
        elif node.op in ("stablehlo.if", "stablehlo.case"):
            for i, result in enumerate(node.results):
                yield result, [*operands, *(region.results[i] for region in regions)]
        elif node.op == "stablehlo.get_tuple_element" and operands[0].op == "stablehlo.tuple":
            yield node, [operands[0].operands[node.attrs["index"]]]
        else:
            yield from ((a, list(operands)) for region in regions for a in region.arguments)
            everything = [*operands, *(result for region in regions for result in region.results)]
            yield from ((result, everything) for result in node.results)

    def forward(self, values: Iterable[Node]) -> set[Node]:
        return _closure(values, lambda value: self._users.get(value, ()))

    def backward(self, values: Iterable[Node], through: Callable[[Node], bool]) -> set[Node]:
        return _closure(values, lambda value: self.sources.get(value, ()) if through(value) else ())

    def work(self, nodes: Iterable[Node]) -> int:
        return sum(map(self._work_of, nodes))

    def _work_of(self, node: Node) -> int:
        if callee := self._callee(node):
            if callee not in self._work:
                self._work[callee] = 0
                self._work[callee] = self.work(callee.regions[0].nodes)
            return self._work[callee]
        size = max((value.size for value in (*node.results, *node.operands)), default=0)
        inside = sum(self.work(region.nodes) for region in node.regions)
        if node.op in ("stablehlo.if", "stablehlo.case", "stablehlo.while"):
            return inside * (20 if node.op == "stablehlo.while" else 1)
        if node.op in ("stablehlo.dot_general", "stablehlo.dot", "stablehlo.convolution"):
            lhs, rhs = node.operands
            return int((lhs.size * rhs.size * node.size) ** 0.5) * (3 + 20 * ("conv" in node.op))
        return 5 + size * (0 if node.op in CONSTANT_OPS else 1 + inside)


def _closure(values: Iterable[Node], step: Callable[[Node], Iterable[Node]]) -> set[Node]:
    pending = list(values)
    seen = set(pending)
    while pending:
        for value in step(pending.pop()):
            if value not in seen:
                seen.add(value)
                pending.append(value)
    return seen
