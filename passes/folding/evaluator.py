"""Computes the values of nodes, within a limit on work."""

from collections.abc import Callable, Mapping, Sequence
from math import prod
from typing import Any, TypeVar

import numpy as np

from hlo_opt import CONSTANT_OPS, Array, Node, Region, splat_value

from .arrays import compact

F = TypeVar("F", bound=Callable[..., Any])

STEP = 2048
"""What evaluating one op costs besides its elements, so that a loop on scalars also runs out."""

KERNELS: dict[str, Callable[..., Any]] = {}
"""For each op, a function of the evaluator, the node and the values of its operands."""
POINTWISE: dict[str, Callable[..., Any]] = {}
"""For each elementwise op, a function of the node and of arrays that broadcast together."""


class Unfoldable(Exception):
    """A value is unknown, is left to the implementation, or takes too much work."""


def require(condition: Any) -> None:
    """Gives up unless the condition holds, for every element if it is an array."""
    if condition is not True and not np.all(condition):
        raise Unfoldable


def require_view(shape: Sequence[int]) -> None:
    """Gives up unless NumPy can describe an array of this shape, even one that takes no memory."""
    require(len(shape) <= 32 and prod(shape) <= 2**58)


def _registrar(table: dict[str, Callable[..., Any]], names: Sequence[str]) -> Callable[[F], F]:
    def register(function: F) -> F:
        table.update({name if "." in name else f"stablehlo.{name}": function for name in names})
        return function

    return register


def kernel(*names: str) -> Callable[[F], F]:
    """Defines how ops are computed. The function spends its work before it allocates.

    It returns an array that broadcasts to the result's shape, or a list of them.
    """
    return _registrar(KERNELS, names)


def pointwise(*names: str) -> Callable[[F], F]:
    """Defines how elementwise ops are computed, on arrays of any shape."""
    return _registrar(POINTWISE, names)


class Evaluator:
    def __init__(self, work: int, known: Mapping[Node, Any] | None = None) -> None:
        self.work = work
        self._values = dict(known or {})

    def spend(self, work: int) -> None:
        self.work -= work
        require(self.work >= 0)

    def value(self, node: Node) -> Any:
        """An array of the node's type, or a tuple of values."""
        if node not in self._values:
            self._run(node.owner or node)
        return self._values[node]

    def call(self, region: Region, arguments: Sequence[Any]) -> list[Any]:
        self._values.update(zip(region.arguments, arguments, strict=True))
        for node in region.ops:
            self._run(node)
        return [self.value(result) for result in region.results]

    def map(self, region: Region, arguments: Sequence[Array]) -> list[Array]:
        """Calls a region of scalars on all the elements of arrays at once."""
        lanes = dict(zip(region.arguments, arguments, strict=True))
        for node in region.ops:
            if lanes.keys().isdisjoint(node.operands) and not node.regions:
                self._run(node)
            else:
                require(node.op in POINTWISE and not node.rank and can_evaluate(node))
                require(not any(operand.rank for operand in node.operands))
                operands = [lanes[x] if x in lanes else self.value(x) for x in node.operands]
                self.spend(STEP)
                lanes[node] = self._pointwise(node, operands)
        shape = np.broadcast_shapes(*(argument.shape for argument in arguments))
        results = [lanes[x] if x in lanes else self.value(x) for x in region.results]
        return [np.broadcast_to(result, shape) for result in results]

    def _run(self, node: Node) -> None:
        if node.op in CONSTANT_OPS:
            require(node.size <= self.work or splat_value(node) is not None)
            require(node.value is not None)
            self._values[node] = node.value
            return
        require(can_evaluate(node))
        self.spend(STEP)
        operands = [self.value(operand) for operand in node.operands]
        results: Any
        if node.results and not any(result.size for result in node.results):
            results = [np.empty(result.shape, result.dtype.numpy) for result in node.results]
        elif node.op in KERNELS:
            results = KERNELS[node.op](self, node, *operands)
        else:
            results = self._pointwise(node, operands)
        values = results if isinstance(results, list) else [results]
        for result, value in zip(node.results, values, strict=True):
            is_ready = result.type.is_opaque or (type(value) is np.ndarray and not result.rank)
            self._values[result] = value if is_ready else np.broadcast_to(value, result.shape)

    def _pointwise(self, node: Node, operands: Sequence[Array]) -> Array:
        operands = [compact(operand) for operand in operands]
        self.spend(prod(np.broadcast_shapes(*(operand.shape for operand in operands))))
        return np.asarray(POINTWISE[node.op](node, *operands))


def can_evaluate(node: Node) -> bool:
    """Whether the op has a kernel, and gives tuples or tensors that NumPy can hold."""
    types = (result.type for result in node.results)
    has_kernel = node.op in KERNELS or node.op in POINTWISE
    return has_kernel and all(type.has_array or type.text.startswith("tuple<") for type in types)
