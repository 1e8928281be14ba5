"""JAX's types and shardings for the arrays that a call takes and gives, from MLIR's types."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import core, dtypes, export

from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.types import DYNAMIC, Type
from hlo_opt.rewrite.lineage import Origin

_SYMBOL = re.compile(r"\b[A-Za-z_]\w*+(?!\()")


class Leaf(NamedTuple):
    aval: Any
    named_sharding: Any = None
    hlo_sharding: Any = None


def refusal(reason: str) -> HloError:
    return HloError(f"the result cannot be a jax.export.Exported: {reason}; write another format")


class Retyping:
    """`taken` are the arguments of `main`. With `is_gathered`, it runs on one device now."""

    def __init__(
        self, inputs: Sequence[Leaf], taken: Sequence[tuple[Origin, Type]], is_gathered: bool
    ) -> None:
        self._is_gathered = is_gathered
        self._sizes = {
            str(extent): str(size)
            for origin, type in taken
            if isinstance(origin, int)
            for extent, size in zip(inputs[origin].aval.shape, type.shape, strict=False)
            if size != DYNAMIC
        }

    def argument(self, old: Sequence[Leaf], origin: Origin, type: Type | None) -> Leaf:
        """Without a `type`, `main` does not take it."""
        leaf = self._leaf(old, origin, type)
        if type is None or isinstance(origin, str):
            return leaf
        # What is dynamic in `main` must stay symbolic, even if another argument gives its size.
        extents = zip(leaf.aval.shape, old[origin].aval.shape, type.shape, strict=False)
        shape = [was if n == DYNAMIC and isinstance(now, int) else now for now, was, n in extents]
        return leaf._replace(aval=leaf.aval.update(shape=tuple(shape)))

    def result(
        self, old: Sequence[Leaf], origin: Origin, type: Type, inputs: Sequence[Leaf]
    ) -> Leaf:
        leaf = self._leaf(old, origin, type)
        if (symbols := _symbols([leaf])) and (lost := symbols - _symbols(inputs)):
            raise refusal(f"no argument gives the size '{min(lost)}' of a result any more")
        return leaf

    def _leaf(self, old: Sequence[Leaf], origin: Origin, type: Type | None) -> Leaf:
        if isinstance(origin, str):
            assert type is not None
            if not type.is_static:
                raise refusal(f"'{origin}' is a {type}, whose sizes JAX has no names for")
            return Leaf(core.ShapedArray(type.shape, _dtype(type)))
        leaf = old[origin]
        aval = leaf.aval
        shape, dtype = [*map(self._sized, aval.shape)], aval.dtype
        if type is not None:
            # A random key is stored as integers along a further axis, and float0 as booleans.
            is_key = jnp.issubdtype(dtype, dtypes.extended)
            dtype = dtype if is_key or dtype == dtypes.float0 else _dtype(type)
            if type.rank != aval.ndim and not is_key:
                raise refusal(f"what was {aval} has become {type}")
            shape = [m if n == DYNAMIC else n for m, n in zip(shape, type.shape, strict=False)]
        if self._is_gathered:
            return Leaf(core.ShapedArray(tuple(shape), dtype, weak_type=aval.weak_type))
        return leaf._replace(aval=aval.update(shape=tuple(shape), dtype=dtype))

    def _sized(self, extent: Any) -> Any:
        """With the sizes that have become known in place of their symbols."""
        if not export.is_symbolic_dim(extent):
            return extent
        text = _SYMBOL.sub(lambda symbol: self._sizes.get(symbol[0], symbol[0]), str(extent))
        return extent if text == str(extent) else export.symbolic_shape(text, scope=extent.scope)[0]


def _dtype(type: Type) -> Any:
    if not type.with_shape(()).has_array or type.is_opaque:
        raise refusal(f"JAX has no type for {type}")
    return type.dtype.numpy


def _symbols(leaves: Sequence[Leaf]) -> set[str]:
    return {symbol for leaf in leaves for symbol in _SYMBOL.findall(str(leaf.aval.shape))}
