"""Writes ops, and chooses the values that they take."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from math import prod
from random import Random

from . import literals
from .program import Statement, block
from .tensors import ANY, DTYPES, DYNAMIC, Tensor, Value, commas, kind, names, parameters, types

MAX_OPERAND_SIZE = 72
EXTENTS = [1, 1, 2, 2, 2, 3, 3, 3, 4, 4, 5, 6]


@dataclass
class Scope:
    arguments: list[Value] = field(default_factory=list)
    """Those of the enclosing function, which gains one whenever a new input is wanted."""
    pool: list[Value] = field(default_factory=list)
    """The visible values that any op may take, oldest first."""
    statements: list[Statement] = field(default_factory=list)
    depth: int = 0


class Builder(Random):
    def __init__(self, seed, families, finite=False, whole_bytes=False, commutative=False):
        super().__init__(seed)
        self.families, self.finite, self.whole_bytes = families, finite, whole_bytes
        self.commutative = commutative
        self.scope, self.symbols, self.numbers = Scope(), {}, count()
        self.last_move = None
        # Drawn once for a program, so that its values have types in common and can meet.
        self.usual_dtype = self.choices(list(DTYPES), list(DTYPES.values()))[0]
        self.usual_extent = self.choice([2, 2, 3])
        self.equal_extents = self.choice([0.2, 0.2, 0.9])
        self.empty_extents = self.choice([0] * 11 + [0.2])
        self.constant_inputs = self.choice([0.1] * 5 + [0.5, 1])
        self.annotated_ops = self.choice([0] * 5 + [0.25])
        self.uses_shardy = self.chance(0.3)

    def chance(self, probability):
        return self.random() < probability

    def shuffled(self, items):
        return self.sample(list(items), len(items))

    def subset(self, items, probability=0.5):
        return [item for item in items if self.chance(probability)]

    def dtype(self, kinds=ANY):
        if kind(self.usual_dtype) in kinds and self.chance(0.6):
            return self.usual_dtype
        allowed = [dtype for dtype in DTYPES if kind(dtype) in kinds]
        return self.choices(allowed, [DTYPES[dtype] for dtype in allowed])[0]

    def extent(self, most=6):
        if self.chance(self.empty_extents):
            return 0
        n = self.usual_extent if self.chance(self.equal_extents) else self.choice(EXTENTS)
        return min(n, most)

    def shape(self, rank):
        return tuple(self.extent(6 if rank < 3 else 4 if rank < 4 else 3) for _ in range(rank))

    def value(self, type, *details):
        return Value(f"%v{next(self.numbers)}", type, *details)

    def emit(self, op, operands, result_types, regions=(), **attributes):
        """Writes an op, by default of StableHLO, and gives its results."""
        written = tuple(f"{name} = {value}" for name, value in attributes.items())
        return self.write(op, operands, result_types, regions, written)

    def op(self, op, operands, type=None, regions=(), **attributes):
        """The same for one result, by default of the first operand's type."""
        return self.emit(op, operands, [type or operands[0].type], regions, **attributes)[0]

    def write(self, op, operands, result_types, regions, attributes):
        results = [self.value(type, op, tuple(operands), attributes) for type in result_types]
        for operand in operands:
            operand.used = True
        if self.chance(self.annotated_ops):
            attributes = (*attributes, self._annotation(results))
        text = f'{names(results)} = "{op if "." in op else f"stablehlo.{op}"}"({names(operands)})'
        text += f" ({commas(regions)})" if regions else ""
        text += f" {{{commas(attributes)}}}" if attributes else ""
        text += f" : ({types(operands)}) -> ({types(results)})"
        self.scope.statements.append(Statement(tuple(results), text))
        return results

    def _annotation(self, results):
        result, number = results[0], next(self.numbers)
        is_plain = isinstance(result.type, Tensor) and DYNAMIC not in result.shape
        if len(results) > 1 or not is_plain or self.chance(0.3):
            return f'mhlo.frontend_attributes = {{group = "{self.choice("ab")}"}}'
        if self.uses_shardy:
            mesh = f"@mesh{number}"
            self.symbols[mesh] = f'sdy.mesh {mesh} = <["x"=1]>'
            result.sharding = f"<{mesh},"
            dimensions = commas(["{}"] * result.rank)
            return f"sdy.sharding = #sdy.sharding_per_value<[<{mesh}, [{dimensions}]>]>"
        result.sharding = f"source_line={number}}}"
        return f'mhlo.sharding = "{{replicated metadata={{{result.sharding}}}"'

    @contextmanager
    def inside(self, scope):
        outer, self.scope = self.scope, scope
        scope.depth = outer.depth + 1
        try:
            yield scope
        finally:
            self.scope = outer

    def region(self, argument_types, body, plain=True):
        """The text of a region that returns `body(*arguments)`. A `plain` one is unannotated."""
        arguments, annotated = [self.value(type) for type in argument_types], self.annotated_ops
        self.annotated_ops = 0 if plain else annotated
        with self.inside(Scope(self.scope.arguments, list(self.scope.pool))) as scope:
            results = body(*arguments)
        self.annotated_ops = annotated
        label = f"^bb0({parameters(arguments)}):\n" if arguments else ""
        return f"{{\n{label}{block(scope.statements, 'stablehlo.return', results)}\n}}"

    def travels_as_bytes(self, type):
        return self.whole_bytes and type.dtype in ("i4", "ui4") and prod(type.shape) % 2

    def argument(self, type):
        if self.travels_as_bytes(type):
            return self.op("convert", [self.argument(Tensor(type.shape, "i8"))], type)
        self.scope.arguments.append(value := self.value(type))
        return value

    def constant(self, numbers, type):
        return self.op("constant", [], type, value=literals.dense(numbers, type))

    def scalar(self, number, dtype):
        return self.constant(number, Tensor((), dtype))

    def special(self, dtype):
        return literals.special(self, dtype, self.finite)

    def recent(self, accepts):
        """Mostly the newest value that suits, as rules need particular ops in a row."""
        suited = [v for v in self.scope.pool if v.size <= MAX_OPERAND_SIZE and accepts(v)]
        if not suited:
            return None
        return suited[-1] if self.chance(0.85) else self.choice(suited)
