"""Makes a program that a pattern is likely to match, top-down from the type of its result."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from random import Random
from typing import Any, TypeVar

import numpy as np
from jaxlib.mlir import ir

from hlo_opt import ops
from hlo_opt.authoring.rule_check import structured, values  # noqa: F401 - It adds recipes.
from hlo_opt.authoring.rule_check.choices import Tape
from hlo_opt.authoring.rule_check.recipes import KINDS, RECIPES, Index, Maker, Unfit, require
from hlo_opt.check.firings.draws import numbers
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.types import Type, tensor
from hlo_opt.rewrite import pattern as p
from hlo_opt.rewrite import uses
from hlo_opt.rewrite.combinators import Either, ThroughViews
from hlo_opt.rewrite.node import ARGUMENT, Node, Region, build, record
from hlo_opt.rewrite.opdef import Nodes
from hlo_opt.rewrite.rule import FastMath, Rule
from hlo_opt.rewrite.schema import OPS
from hlo_opt.rewrite.writeback import to_module

T = TypeVar("T")
MAX_ELEMENTS = 200
_VIEWS = [f"stablehlo.{name}" for name in ("broadcast_in_dim", "reshape", "transpose")]
_MOVES = [*_VIEWS, *(f"stablehlo.{name}" for name in ("slice", "concatenate", "pad", "reverse"))]
_LIKELY = [*_MOVES, "stablehlo.iota", "stablehlo.convert", "stablehlo.add", "stablehlo.multiply"]
_EVERY = sorted(RECIPES)
_MOODS = ("aaaasscrroo", "aaaasscrroo", "arrr", "asccc", "aooo")
"""The odds that a free value is an argument, a splat, a constant, a reused value or an op."""


@cache
def makeable(names: frozenset[str]) -> list[str]:
    """Those of the ops that there is a recipe for."""
    return [name for name in _EVERY if name in names and KINDS[name]]


@cache
def _giving(kind: str) -> list[str]:
    return [name for name in _EVERY if kind in KINDS[name]]


class ProgramMaker(Maker):
    def __init__(self, rule: Rule, given: Tape, random: Random | None) -> None:
        super().__init__(given, random)
        self.rule = rule
        self.arguments: list[Node] = []
        self.types, self.members = [], {}
        self._visible: list[Node] = []
        self._bound: dict[str, Any] = {}
        self._depth = 0
        self._kinds = self.pick(*_MOODS)
        self._last_op = self.pick(*_LIKELY)

    def function(self) -> Node:
        """Raises Unfit if the choices lead nowhere."""
        try:
            nodes = record(self._body)[1]
        except (ValueError, IndexError):  # The pattern fixes what the operands do not allow.
            raise Unfit from None
        body = Region(self.arguments, [])
        function = body.owner = Node("func.func", (), [], regions=(body,))
        body.nodes = uses.adopt(nodes, body, function, ())
        return function

    def _body(self) -> None:
        pattern = _core(self.pick(*(self.rule.pattern or p.ANY).variants))
        pattern = _core(self.pick(*pattern.options)) if isinstance(pattern, Either) else pattern
        name = self.pick(*makeable(pattern.ops or self.rule.roots) or [""])
        require(name)
        type = tensor(self._at("shape", values.shape_of, self), values.dtype_of(self, KINDS[name]))
        require(self.rule.on is None or self.rule.on(type.dtype))
        self.types.append(type)
        second_user, unused_result = self.one_in(5), self.one_in(2)
        root = self._at("root", self._op, name, pattern, type)
        results = list(root.results)
        if unused_result and len(results) > 1:
            del results[self.below(len(results))]
        inner = [v for v in self._visible if v.op != ARGUMENT and v.op not in CONSTANT_OPS]
        build("func.return", results + ([self.pick(*inner)] if second_user and inner else []), [])

    def _at(self, place: Hashable, make: Callable[..., T], *arguments: Any) -> T:
        """Makes a part whose choices do not shift those that follow."""
        outer = self.place, self.count
        self.place, self.count = (*self.place, place), 0
        made = make(*arguments)
        self.place, self.count = outer
        return made

    def _op(self, name: str, pattern: p.Pattern, type: Type) -> Node:
        require(type.is_opaque or values.kind_of(type.dtype) in KINDS[name])
        definition = OPS[name]
        pattern = self.pick(*pattern.variants) if pattern.branches else pattern
        fields = pattern.fields if isinstance(pattern, p.OpPattern) else ()
        parts = {field.name: field.pattern for field in fields}
        arguments, count = [], 0
        for parameter, wanted in zip(
            definition.parameters, RECIPES[name](self, type), strict=False
        ):
            part = parts.get(parameter.name, p.ANY)
            if parameter.role is Node:
                part = parts.get(f"operand {count}", part)
                arguments.append(self._at(count, self._value, part, wanted))
                count += 1
            elif parameter.role == Nodes:
                leading = [parts.get(f"operand {count + i}", p.ANY) for i in range(len(wanted))]
                arguments.append(self._list(part, leading, wanted, count))
                count += len(wanted)
            else:
                arguments.append(self._attribute(part, wanted))
        attributes = definition.attributes
        arguments = [
            attributes[parameter.name].role.normalise(value)
            if parameter.name in attributes and value is not None
            else value
            for parameter, value in zip(definition.parameters, arguments, strict=False)
        ]
        node: Node = definition(*arguments)
        require(_is_defined(node))
        return node

    def _attribute(self, pattern: p.Pattern, drawn: Any) -> Any:
        if isinstance(pattern, p.Variable):
            return self._bound.setdefault(pattern.name, self._attribute(pattern.inner, drawn))
        if isinstance(pattern, p.Each):
            require(len(pattern.items) == len(drawn))
            return list(map(self._attribute, pattern.items, drawn))
        return pattern.expected if isinstance(pattern, p.Equal) else drawn

    def _list(
        self, pattern: p.Pattern, parts: Sequence[p.Pattern], wanted: Sequence[Any], first: int
    ) -> Any:
        if isinstance(pattern, p.Variable):
            if pattern.name not in self._bound:
                self._bound[pattern.name] = self._list(pattern.inner, parts, wanted, first)
            return self._bound[pattern.name]
        parts = pattern.items if isinstance(pattern, p.Each) else parts
        pairs = enumerate(zip(parts, wanted, strict=True), first)
        return [self._at(place, self._value, part, type) for place, (part, type) in pairs]

    def _value(self, pattern: p.Pattern, wanted: Type | Index | Node) -> Node:
        if isinstance(wanted, Node):
            return wanted
        type = wanted.type if isinstance(wanted, Index) else wanted
        require(type.size <= MAX_ELEMENTS)
        if isinstance(pattern, p.Variable):
            if pattern.name not in self._bound:
                self._bound[pattern.name] = self._value(pattern.inner, wanted)
            value: Node = self._bound[pattern.name]
        elif isinstance(pattern, p.Splat):
            value = self._splat(pattern.inner, type)
        elif isinstance(pattern, p.Elements):
            value = self._constant(wanted)
        elif isinstance(pattern, p.Wrapper):
            value = self._value(pattern.inner, wanted)
        elif isinstance(pattern, ThroughViews) and self.one_in(2):
            flat = self._value(pattern.options[0], type.with_shape([type.size]))
            value = ops.reshape(flat, type.shape)
        elif isinstance(pattern, Either):
            value = self._value(self.pick(*pattern.options), wanted)
        elif type.is_opaque:
            value = self._op("stablehlo.tuple", pattern, type)
        elif pattern.ops:
            name = self.pick(*makeable(pattern.ops) or [""])
            require(name or pattern.ops & CONSTANT_OPS)
            value = self._op(name, pattern, type).results[0] if name else self._constant(wanted)
        else:
            value = self._free(wanted, type)
        require(value.type is type)
        if not type.is_opaque and value not in self._visible:
            self._visible.append(value)
            self.types.append(type)
        return value

    def _free(self, wanted: Type | Index, type: Type) -> Node:
        """Usually an argument, but many rules look further than their pattern."""
        kind = self.pick(*self._kinds)
        twins = [value for value in self._visible if value.type is type]
        if kind == "r" and twins:
            return self.pick(*twins[::-1])
        if kind == "s" and not isinstance(wanted, Index):
            return self._splat(p.ANY, type)
        if kind in "sc":
            return self._constant(wanted)
        if kind == "o" and (not self._depth or (self._depth < 3 and self.one_in(3))):
            fitting = _giving(values.kind_of(type.dtype))
            name = self.pick(*self.pick(_LIKELY, [self._last_op], fitting))
            # Arithmetic could make the very values that fast-math flags rule out.
            require(name in _MOVES or not self.rule.needs & ~FastMath.NSZ or type.dtype.is_integer)
            self._depth += 1
            made = self._at(name, self._op, name, p.ANY, type).results[0]
            self._depth, self._last_op = self._depth - 1, name
            return made
        self.arguments.append(Node(ARGUMENT, (), [type]))
        return self.arguments[-1]

    def _splat(self, pattern: p.Pattern, type: Type) -> Node:
        pool = numbers(type.dtype, self.rule.needs)
        number = pool[self.below(len(pool))]
        if isinstance(core := _core(pattern), p.Number):
            require(type.dtype.real.is_float or type.dtype.limits[0] <= core.number)
            require(type.dtype.real.is_float or core.number <= type.dtype.limits[1])
            number = np.array(core.number).astype(type.dtype.numpy)
        if isinstance(pattern, p.Variable):
            number = self._bound.setdefault(pattern.name, number)
            require(number.dtype == type.dtype.numpy)
        if type.rank and self.one_in(4):
            return ops.broadcast_in_dim(ops.constant(number, type.dtype), type.shape, [])
        return ops.constant(number, type.dtype, type.shape)

    def _constant(self, wanted: Type | Index) -> Node:
        type = wanted.type if isinstance(wanted, Index) else wanted
        pool = numbers(type.dtype, self.rule.needs)
        if isinstance(wanted, Index) and not self.one_in(4):
            pool = np.arange(4).astype(pool.dtype)
        start, step = self.below(len(pool)), self.pick(1, 1, 5, -1, 0)
        places = (start + step * np.arange(type.size)) % len(pool)
        return ops.constant(pool[places].reshape(type.shape), type.dtype)

    def results(self, arguments: Sequence[Node], types: Sequence[Type]) -> list[Node]:
        outside = self._visible
        self._visible, self.count = [*outside, *arguments], self.count + 1
        made = [self._at((self.count, i), self._result, type) for i, type in enumerate(types)]
        self._visible = outside
        return made

    def _result(self, type: Type) -> Node:
        twins = [value for value in self._visible if value.type is type]
        if not twins or self.one_in(4):
            return self._value(p.ANY, type)
        twin = self.pick(*twins[::-1])
        return twin + self._value(p.ANY, type) if self.one_in(2) else twin


def _core(pattern: p.Pattern) -> p.Pattern:
    while isinstance(pattern, p.Wrapper):
        pattern = pattern.inner
    return pattern


def _is_defined(node: Node) -> bool:
    """The specification leaves open what an integer division by zero gives."""
    if node.op not in ("stablehlo.divide", "stablehlo.remainder") or not node.dtype.is_integer:
        return True
    divisor = node.operands[1]
    while divisor.op in _VIEWS:
        divisor = divisor.operands[0]
    return divisor.op == ARGUMENT or (divisor.value is not None and bool(divisor.value.all()))


def verified(function: Node) -> ir.Module:
    """A module with the function as its `main`. Raises Unfit unless it verifies."""
    module = to_module(function.regions[0])
    try:
        module.operation.verify()
    except ir.MLIRError:
        raise Unfit from None
    return module
