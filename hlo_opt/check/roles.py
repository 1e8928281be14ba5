"""Infers each argument's role in a model (weight, mask, index and so on) from its first use.

One pass of abstract interpretation follows each argument through views, calls and loops. A wrong
guess makes the check weaker on model-like inputs, and never makes it wrong.
"""

import enum
import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hlo_opt.check.flow import MOVING
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.traits import full_names
from hlo_opt.rewrite.node import Node, Region
from hlo_opt.targets.custom_calls import CUSTOM_CALL, target_of

_VIEWS = MOVING | full_names("bitcast_convert complex dynamic_slice all_gather")
_VIEWS |= {"sdy.sharding_constraint"}
_AFFINE = full_names("add subtract multiply divide negate select")
_ACTIVATIONS = full_names("maximum clamp logistic tanh exponential")
_ROOTS = full_names("sqrt rsqrt power")
_SOLVERS = full_names("cholesky triangular_solve")
MASKING = 1e4
"""A value that is multiplied by at least this much is an additive mask."""
EPSILONS = 1e-18, 2e-3
"""The range of the constants that keep a divisor or a root from zero."""
MAX_STEPS = 1_000_000
"""Calls are followed afresh from each site, which a deep call tree could make endless."""


class Kind(enum.Enum):
    SIGNAL = enum.auto()
    WEIGHT = enum.auto()
    GAIN = enum.auto()
    BIAS = enum.auto()
    STATE = enum.auto()
    """A running average, such as an optimiser's."""
    MATRIX = enum.auto()
    """A matrix that is factored or solved with."""
    MASK = enum.auto()
    INDEX = enum.auto()
    QUANTIZED = enum.auto()


class Role(NamedTuple):
    kind: Kind = Kind.SIGNAL
    scale: float = 1.0
    """For a weight, the deviation that keeps a signal's size. For an index, its table's length."""
    ends_branch: bool = False
    """Whether it is the last weight before a residual connection."""
    ends_model: bool = False
    """Whether it is a gain that no norm follows."""


class Roles(NamedTuple):
    arguments: list[Role]
    branches: int
    """How many residual connections there are."""
    levels: list[float]
    """The sizes of signal at which the program's epsilons matter."""


class _Fact(NamedTuple):
    """What is known of a value."""

    depth: int = -1
    """The most dots on a path from the arguments; -1 if there is no path."""
    sources: frozenset[int] = frozenset()
    """The arguments that it is a view of, scaled or shifted by constants."""
    is_broadcast: bool = False
    number: float = math.nan
    """The value of every element, if it is a splat."""
    length: int = 0
    """How far it counts, if it is an iota."""
    epsilon: float = 0.0
    """A small constant that has just been added."""
    weights: frozenset[int] = frozenset()
    """The arguments that are weights of the last dot."""
    is_activated: bool = False
    is_gain: bool = False
    """Whether it is a gain times a factor, as a batch norm makes it."""
    members: "tuple[_Fact, ...]" = ()


def infer_roles(functions: Mapping[str, Node]) -> Roles:
    main = functions["main"].regions[0]
    walk = _Walk(functions)
    walk.region(main, [_Fact(0, frozenset({i})) for i in range(len(main.arguments))], {})
    roles = [walk.roles.get(i, Role()) for i in range(len(main.arguments))]
    for i in walk.tables:  # A tied embedding is both a signal and a weight.
        if roles[i].kind is Kind.WEIGHT:
            roles[i] = Role(Kind.SIGNAL, math.sqrt(roles[i].scale))
    for i in (ends := walk.branch_ends - walk.tables):
        roles[i] = roles[i]._replace(ends_branch=True)
    for i in walk.last_gains:
        roles[i] = roles[i]._replace(ends_model=True)
    for i, length in walk.indices.items():
        roles[i] = Role(Kind.INDEX, length)
    return Roles(roles, sum(walk.layers[i] for i in ends), _distinct(walk.levels))


class _Walk:
    def __init__(self, functions: Mapping[str, Node]) -> None:
        self.functions, main = functions, functions["main"].regions[0]
        self.types = [argument.type for argument in main.arguments]
        self.returned = {result.type for result in main.results}
        self.roles: dict[int, Role] = {}
        self.indices: dict[int, int] = {}
        self.tables: set[int] = set()
        self.branch_ends: set[int] = set()
        self.layers: dict[int, int] = {}
        """For each weight, how many layers are stacked in it."""
        self.levels: set[float] = set()
        self.last_gains: set[int] = set()
        self._calling: set[str] = set()
        self._steps = 0

    def region(
        self, region: Region, arguments: Sequence[_Fact], known: dict[Node, _Fact]
    ) -> list[_Fact]:
        known.update(zip(region.arguments, arguments, strict=True))
        self._steps += len(region.nodes)
        for node in region.ops:
            facts = self._results(node, [known[x] for x in node.operands], known)
            known.update(zip(node.results, facts, strict=True))
        return [known[result] for result in region.results]

    def _results(self, node: Node, facts: list[_Fact], known: dict[Node, _Fact]) -> list[_Fact]:
        if node.op == "func.call":
            name = node.attrs["callee"]
            if name in self.functions and name not in self._calling and self._steps < MAX_STEPS:
                self._calling.add(name)
                results = self.region(self.functions[name].regions[0], facts, {})
                self._calling.remove(name)
                return results
        if node.op in ("stablehlo.while", "sdy.manual_computation"):
            return self.region(node.regions[-1], facts, known)
        if node.op in ("stablehlo.if", "stablehlo.case"):
            branches = [self.region(region, [], known) for region in node.regions]
            return [_deepest(choices) for choices in zip(*branches, strict=True)]
        if node.op == "stablehlo.optimization_barrier":
            return facts
        return [self._fact(node, facts)] * len(node.results)

    def _fact(self, node: Node, facts: list[_Fact]) -> _Fact:
        op = node.op
        if op in CONSTANT_OPS:
            splat = None if node.dtype.is_complex else node.attrs["value"].splat
            return _Fact(number=math.nan if splat is None else float(splat))
        if op == "stablehlo.iota":
            return _Fact(length=node.shape[node.attrs["iota_dimension"]])
        if op == "stablehlo.tuple":
            return _Fact(_deepest(facts).depth, members=tuple(facts))
        if op == "stablehlo.get_tuple_element" and facts[0].members:
            return facts[0].members[int(node.attrs["index"])]
        self._note_indices(node, facts)
        if op in _VIEWS or (op == CUSTOM_CALL and target_of(node) == "Sharding"):
            return self._view(node, facts)
        varying = [fact for fact in facts if fact.depth >= 0]
        if not varying:
            return _Fact()
        if op == "stablehlo.gather":
            if node.operands[0].rank > 2 or not node.dtype.is_float:  # It is no embedding.
                return facts[0]._replace(depth=_deepest(facts).depth)
            self.tables |= facts[0].sources
        elif op in ("stablehlo.dot_general", "stablehlo.convolution"):
            return self._contraction(node, *facts)
        elif node.results and not any(x.dtype.real.is_float for x in node.operands):
            return self._integer(node, facts)
        elif op in _AFFINE and len(varying) == 1:
            return self._affine(node, facts, varying[0])
        return self._arithmetic(node, facts)

    def _assign(self, fact: _Fact, kind: Kind, scale: float = 1.0) -> frozenset[int]:
        """Assigns the role to the source arguments that have none yet, and returns those."""
        fresh = frozenset(fact.sources - self.roles.keys())
        self.roles.update(dict.fromkeys(fresh, Role(kind, scale)))
        self.last_gains |= fresh if kind is Kind.GAIN else set()
        return fresh

    def _view(self, node: Node, facts: list[_Fact]) -> _Fact:
        if node.op in ("stablehlo.concatenate", "stablehlo.complex"):
            return _merged(facts)
        if node.op == "stablehlo.convert" and node.dtype.is_bool:
            self._assign(facts[0], Kind.MASK)
        grows = "broadcast" in node.op and node.size > node.operands[0].size
        return facts[0]._replace(is_broadcast=True) if grows else facts[0]

    def _note_indices(self, node: Node, facts: list[_Fact]) -> None:
        uses: list[tuple[_Fact, int]] = []
        shape = node.operands[0].shape if facts else ()
        if node.op == "stablehlo.gather":
            dims, sizes = node.attrs["dimension_numbers"].start_index_map, node.attrs["slice_sizes"]
            uses = [(facts[1], shape[d] - sizes[d] + 1) for d in dims]
        elif node.op == "stablehlo.scatter":
            dims = node.attrs["scatter_dimension_numbers"].scattered_dims_to_operand_dims
            uses = [(facts[len(node.results)], shape[d]) for d in dims]
        elif node.op in ("stablehlo.dynamic_slice", "stablehlo.dynamic_update_slice"):
            part = node.operands[1] if "update" in node.op else node
            room = [whole - n + 1 for whole, n in zip(shape, part.shape, strict=True)]
            uses = list(zip(facts[len(facts) - len(room) :], room, strict=True))
        elif node.op == "stablehlo.compare":  # A one-hot encoding, or a mask made from lengths.
            uses = [(facts[0], facts[1].length), (facts[1], facts[0].length)]
        for fact, length in uses:
            for source in fact.sources if length > 1 else ():
                self.indices[source] = min(length, self.indices.get(source, length))

    def _integer(self, node: Node, facts: list[_Fact]) -> _Fact:
        """Indices and masks keep their role through wrapping, clamping and combining."""
        is_test = node.op == "stablehlo.compare" and facts[1].number in (0, 1)
        if is_test and node.attrs["comparison_direction"] in ("EQ", "NE", "GT"):
            self._assign(facts[0], Kind.MASK)
        is_derived = node.regions or node.op == "stablehlo.compare"
        return _Fact(_deepest(facts).depth) if is_derived else _merged(facts)

    def _contraction(self, node: Node, lhs: _Fact, rhs: _Fact) -> _Fact:
        left, right = node.operands
        if node.op == "stablehlo.convolution":
            outputs = right.shape[node.attrs["dimension_numbers"].kernel_output_feature]
            fan_in = right.size // max(outputs, 1)
        else:
            dims = node.attrs["dot_dimension_numbers"].lhs_contracting
            fan_in = math.prod(left.shape[d] for d in dims)
        weight, operand, signal = (rhs, right, lhs) if rhs.sources else (lhs, left, rhs)
        self._assign(signal if signal.depth >= 0 else weight, Kind.SIGNAL)
        # An activation function takes about half of a signal's power.
        deviation = math.sqrt((1 + signal.is_activated) / max(fan_in, 1))
        weights = self._assign(weight, Kind.WEIGHT, deviation)
        self.layers |= {i: max(self.types[i].size // max(operand.size, 1), 1) for i in weights}
        return _Fact(max(lhs.depth, rhs.depth) + 1, weights=weights)

    def _affine(self, node: Node, facts: list[_Fact], fact: _Fact) -> _Fact:
        number = next((f.number for f in facts if not math.isnan(f.number)), 0.0)
        if node.op == "stablehlo.multiply" and abs(number) >= MASKING:
            self._assign(fact, Kind.MASK)
        if node.op == "stablehlo.divide" and fact is facts[1]:
            self._assign(fact, Kind.GAIN)
        is_epsilon = node.op == "stablehlo.add" and EPSILONS[0] <= number <= EPSILONS[1]
        return fact._replace(epsilon=number if is_epsilon else 0.0)

    def _arithmetic(self, node: Node, facts: list[_Fact]) -> _Fact:
        op, deepest = node.op, _deepest(facts)
        if op in _ROOTS and facts[0].epsilon:
            self.levels.add(math.sqrt(facts[0].epsilon))
            self.last_gains.clear()
        elif op == "stablehlo.divide" and facts[1].epsilon:
            self.levels.add(max(facts[1].epsilon, math.sqrt(EPSILONS[0])))
        if op == "stablehlo.multiply" and (scale := self._dequantized(*facts)):
            return scale
        for place, fact in enumerate(facts):
            if fact.sources - self.roles.keys() and op != "stablehlo.gather":
                self._assign(fact, self._kind(node, place, facts))
        if op == "stablehlo.add" and 0 <= min(fact.depth for fact in facts) < deepest.depth:
            skipped = min(facts, key=lambda fact: fact.depth)
            kinds = {self.roles[i].kind for i in skipped.sources}
            if kinds <= {Kind.SIGNAL} and not skipped.is_broadcast:
                self.branch_ends |= deepest.weights
                return _Fact(deepest.depth)
        is_activated = op in _ACTIVATIONS or any(fact.is_activated for fact in facts)
        is_scaling = op == "stablehlo.multiply" and not deepest.depth
        is_gain = is_scaling and any(map(self._is_gain, facts))
        depth, weights = deepest.depth, deepest.weights
        return _Fact(depth, weights=weights, is_activated=is_activated, is_gain=is_gain)

    def _is_gain(self, fact: _Fact) -> bool:
        return any(self.roles[i].kind is Kind.GAIN for i in fact.sources)

    def _dequantized(self, *factors: _Fact) -> _Fact | None:
        """The scale of a quantised weight, which takes its place as the weight."""
        for stored, scale in (factors, factors[::-1]):
            bits = {self.types[i].dtype.bits for i in stored.sources}
            if bits == {8} and scale.sources and scale.is_broadcast > stored.is_broadcast:
                self._assign(stored, Kind.QUANTIZED)
                return scale._replace(is_broadcast=False)
        return None

    def _kind(self, node: Node, place: int, facts: list[_Fact]) -> Kind:
        op, fact = node.op, facts[place]
        if op in _SOLVERS or (op == CUSTOM_CALL and target_of(node).startswith("lapack_")):
            return Kind.SIGNAL if place else Kind.MATRIX
        if op.startswith("stablehlo.batch_norm_"):
            return (Kind.SIGNAL, Kind.GAIN, Kind.BIAS, Kind.BIAS, Kind.SIGNAL)[place]
        if len(facts) != 2 or (other := facts[1 - place]).sources == fact.sources:
            return Kind.SIGNAL
        is_vector = sum(n > 1 for n in node.operands[place].shape) < 2
        is_parameter = fact.is_broadcast or (is_vector and not other.sources)
        if op in ("stablehlo.add", "stablehlo.subtract"):
            is_returned = all(self.types[i] in self.returned for i in fact.sources)
            if other.depth > 0 and is_returned and not fact.is_broadcast:
                return Kind.STATE
            return Kind.BIAS if is_parameter else Kind.SIGNAL
        if other.is_gain and is_vector and not fact.is_broadcast:  # A running mean.
            return Kind.BIAS
        is_scaling = op in ("stablehlo.multiply", "stablehlo.divide") and other.depth >= 0
        return Kind.GAIN if is_scaling and is_parameter else Kind.SIGNAL


def _deepest(facts: Sequence[_Fact]) -> _Fact:
    return max(facts, key=lambda fact: fact.depth, default=_Fact())


def _merged(facts: Sequence[_Fact]) -> _Fact:
    return _Fact(_deepest(facts).depth, frozenset().union(*(fact.sources for fact in facts)))


def _distinct(levels: set[float]) -> list[float]:
    """The levels in descending order, without those within a factor of 8 of the previous one."""
    kept: list[float] = []
    for level in sorted(levels, reverse=True):
        if not kept or level < kept[-1] / 8:
            kept.append(float(f"{level:.1g}"))
    return kept
