"""One definition of an op gives its builder, its pattern and its attributes' Python values."""

import inspect
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter
from typing import Annotated, Any, Generic, ParamSpec

from hlo_opt.ir.constants import CONSTANT_OPS, Literal
from hlo_opt.ir.types import ElementType, Type
from hlo_opt.rewrite.codecs import Codec
from hlo_opt.rewrite.node import TRACE, Node, Region, build
from hlo_opt.rewrite.pattern import ANY, Equal, Field, OpPattern, Pattern, as_pattern
from hlo_opt.rewrite.schema import OPS, Parameter, Schema

P = ParamSpec("P")
REQUIRED = inspect.Parameter.empty


@dataclass(frozen=True)
class OfResult:
    """Marks a parameter that is a property of the result, rather than an attribute."""

    property: str


Operand = Annotated[Any, Node]
"""A node, or a number that the builder turns into one."""
Nodes = Sequence[Node]
Regions = Sequence[Region]
Shape = Annotated[Sequence[int], OfResult("shape")]
DType = Annotated[ElementType, OfResult("dtype")]
ResultType = Annotated[Type, OfResult("type")]


class OpDef(Schema, Generic[P]):
    """An op. Called on nodes, it builds a node; on patterns, it makes a pattern.

    `infer` gives the result types. Its parameters say, by their annotations, which arguments
    are operands, regions and attributes.
    """

    def __init__(
        self,
        name: str,
        infer: Callable[P, Type | Sequence[Type]],
        commutative: bool,
        prepare: Callable[..., Sequence[Any]] | None,
    ) -> None:
        self.name, self.commutative, self.__doc__ = name, commutative, infer.__doc__
        self.names = CONSTANT_OPS if name in CONSTANT_OPS else frozenset({name})
        self._infer: Callable[..., Type | Sequence[Type]] = infer
        self._prepare = prepare
        self.__signature__ = inspect.signature(infer).replace(return_annotation=Node)
        self.parameters = [
            Parameter(p.name, getattr(p.annotation, "__metadata__", [p.annotation])[0], p.default)
            for p in self.__signature__.parameters.values()
        ]
        self.attributes = {p.name: p for p in self.parameters if isinstance(p.role, Codec)}
        self._defaults = [p.default for p in self.parameters]
        self._required = sum(default is REQUIRED for default in self._defaults)
        OPS.update(dict.fromkeys(self.names, self))

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> Node:
        if self._is_pattern((*args, *kwargs.values())):
            return self._pattern(args, kwargs)  # type: ignore[return-value]
        values: Sequence[Any] = (*args, *self._defaults[len(args) :])
        if kwargs or not self._required <= len(args) <= len(self._defaults):
            bound = self.__signature__.bind(*args, **kwargs)
            bound.apply_defaults()
            values = bound.args
        if self._prepare:
            values = self._prepare(*values)
        operands: list[Node] = []
        regions: list[Region] = []
        attrs = {}
        for (name, role, _), value in zip(self.parameters, values, strict=True):
            if role is Node or role is Nodes:
                operands += [value] if role is Node else value
            elif role is Region or role is Regions:
                regions += [value] if role is Region else value
            elif name in self.attributes:
                attrs[name] = None if value is None else role.normalise(value)
        return build(self.name, operands, self._infer(*values), attrs, regions)

    def _is_pattern(self, arguments: Sequence[Any]) -> bool:
        """Where the arguments do not tell, as for an iota, it builds only in a rule or a pass."""
        for argument in arguments:
            first = argument[0] if isinstance(argument, list | tuple) and argument else argument
            if isinstance(first, Node | Region | Literal | Pattern):
                return isinstance(first, Pattern)
        return TRACE.get() is None or not arguments

    def infer(self, node: Node) -> Sequence[Type]:
        types = self._infer(*[field.get(node) for field, _ in self._omitted])
        return [types] if isinstance(types, Type) else types

    def _pattern(self, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Pattern:
        """An optional attribute that is left out matches only its default, so none is lost."""
        given = self.__signature__.bind_partial(*args, **kwargs).arguments
        fields = [
            Field(
                name, get, place, as_pattern(given[name], is_operand) if name in given else omitted
            )
            for (name, get, place, omitted), is_operand in self._omitted
        ]
        return OpPattern(self.names, tuple(fields), self.commutative)

    @cached_property
    def _omitted(self) -> list[tuple[Field, bool]]:
        """The field of each parameter that a pattern leaves out, and whether it holds operands."""
        fields = []
        for name, role, default in self.parameters:
            part = ANY if default is REQUIRED or isinstance(role, OfResult) else Equal(default)
            fields.append((Field(name, *self._getter(name, role), part), role in (Node, Nodes)))
        return fields

    def _getter(self, name: str, role: Any) -> tuple[Callable[[Node], Any], int | None]:
        """How to read a parameter from a node, and its place if it is always the same operand."""
        if isinstance(role, OfResult):
            return attrgetter(role.property), None
        if name in self.attributes:
            return lambda node: node.attrs[name], None
        if role == Regions:
            return attrgetter("regions"), None
        kin = [
            p for p in self.parameters if p.role in ((Region,) if role is Region else (Node, Nodes))
        ]
        index = [p.name for p in kin].index(name)
        if role is Region:
            return lambda node: node.regions[index], None
        lists = sum(p.role == Nodes for p in kin)
        earlier = sum(p.role == Nodes for p in kin[:index])
        if role is Node and not earlier:
            return lambda node: node.operands[index], index

        def get(node: Node) -> Any:  # An op's lists of operands all have the same length.
            length = (len(node.operands) - len(kin)) // lists + 1
            start = index + earlier * (length - 1)
            return node.operands[start] if role is Node else node.operands[start : start + length]

        return get, None

    def __repr__(self) -> str:
        return self.name


def op(
    name: str, commutative: bool = False, prepare: Callable[..., Sequence[Any]] | None = None
) -> Callable[[Callable[P, Type | Sequence[Type]]], OpDef[P]]:
    """Defines `stablehlo.<name>`. `prepare` may adjust a builder's arguments first."""
    full = name if "." in name else f"stablehlo.{name}"
    return lambda infer: OpDef(full, infer, commutative, prepare)
