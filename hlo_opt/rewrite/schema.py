"""What the engine knows of an op that has a builder. `opdef.py` makes these."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from hlo_opt.ir.types import Type


class Parameter(NamedTuple):
    name: str
    role: Any
    """Node, Nodes, Region, Regions, a Codec or an OfResult."""
    default: Any


class Schema(ABC):
    name: str
    commutative: bool
    parameters: list[Parameter]
    attributes: dict[str, Parameter]
    """The op's own. Any other attribute on it is an annotation."""

    @abstractmethod
    def __call__(self, *args: Any, **kwargs: Any) -> Any: ...

    @abstractmethod
    def infer(self, node: Any) -> Sequence[Type]:
        """The result types that follow from a node's operands, regions and attributes."""

    def normalise(self, attrs: Mapping[str, Any]) -> dict[str, Any]:
        if unknown := attrs.keys() - self.attributes:
            raise TypeError(f"{self.name} has no attribute '{unknown.pop()}'")
        roles = self.attributes
        return {n: None if v is None else roles[n].role.normalise(v) for n, v in attrs.items()}

    def decode(self, natives: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: role.decode(natives[name]) if name in natives else default
            for name, role, default in self.attributes.values()
        }

    def encode(self, attrs: Mapping[str, Any]) -> dict[str, Any]:
        roles = self.attributes
        return {n: roles[n].role.encode(v) for n, v in attrs.items() if v is not None}


OPS: dict[str, Schema] = {}
"""By the op's full name."""
