"""@layer_norm and @rms_norm."""

from typing import Any

from hlo_opt import CustomCall, Node, custom_call
from hlo_opt.ops import broadcast_to, cast, extents, rsqrt

from ..analysis.statistics import Dims, centred, mean, spread
from .formula import Formula, fits, show
from .settings import Expected, flag, integer, integers, non_negative


@custom_call("layer_norm", pure=True)
def lower_layer_norm(call: CustomCall) -> Node:
    """@layer_norm -> scale * (x - mean) / sqrt(variance + epsilon) + offset"""
    norm = Norm(call, default_epsilon=1e-5)
    return norm.normalised(centred(norm.real_x(), norm.dims))


@custom_call("rms_norm", pure=True)
def lower_rms_norm(call: CustomCall) -> Node:
    """@rms_norm -> scale * x / sqrt(mean(x²) + epsilon) + offset"""
    norm = Norm(call, default_epsilon=1e-6)
    return norm.normalised(norm.real_x())


class Norm(Formula):
    def __init__(self, call: CustomCall, default_epsilon: float) -> None:
        super().__init__(call, more_operands=True)
        for operand in self.others:
            if operand.dtype.is_complex:
                self.fail(f"an operand has element type {operand.dtype}, but expected a real type")
        self.epsilon: Node | float = self.settings.get(
            default_epsilon, epsilon=non_negative, eps=non_negative
        )
        if self.others and not self.others[-1].rank:
            self.epsilon = self.others.pop()
        self.scale, self.offset = self._scale_and_offset()
        self.dims = self._normalised_dimensions()

    def normalised(self, x: Node) -> Node:
        """scale * x / sqrt(mean(x²) + epsilon) + offset, as the call's result."""
        epsilon = cast(self.epsilon, x.dtype) if isinstance(self.epsilon, Node) else self.epsilon
        y = x * spread(rsqrt(mean(x * x, self.dims) + epsilon), x, self.dims)
        if self.scale:
            y = y * self._along(x, "scale", self.scale)
        if self.offset:
            y = y + self._along(x, "offset", self.offset)
        return self.result(y)

    def _scale_and_offset(self) -> tuple[Node | None, Node | None]:
        count = len(self.others)
        has_scale = self.settings.get(count > 0, has_scale=flag)
        has_offset = self.settings.get(count > has_scale, has_offset=flag)
        if count != has_scale + has_offset:
            names = ["x", *["scale"] * has_scale, *["offset"] * has_offset]
            self.fail(
                f"has {count + 1} operand{'s' * (count > 0)}, but expected {len(names)} "
                f"({', '.join(names)}), not counting a last one of rank 0 for epsilon"
            )
        return self.others[0] if has_scale else None, self.others[-1] if has_offset else None

    def _normalised_dimensions(self) -> Dims:
        last = self.last_dimension()
        stated = self.settings.get(
            None,
            axis=self.axis,
            normalized_shape=self._trailing_extents,
            num_normalized_dims=self._trailing,
        )
        if stated or not self.scale:
            return stated or last
        if not 1 <= self.scale.rank <= self.x.rank:
            self.fail(f"scale has rank {self.scale.rank}, but expected 1 to {self.x.rank}")
        return self._trailing(self.scale.rank)

    def _trailing(self, value: Any) -> Dims:
        rank = self.x.rank
        if not 1 <= (count := integer(value)) <= rank:
            raise Expected(f"1 to {rank}, the rank of x")
        return list(range(rank - count, rank))

    def _trailing_extents(self, value: Any) -> Dims:
        shape = integers(value)
        if not shape or not fits(shape, self.x.shape[-len(shape) :]):
            raise Expected(f"trailing extents of x, whose shape is {show(self.x.shape)}")
        return self._trailing(len(shape))

    def _along(self, x: Node, name: str, weights: Node) -> Node:
        """Scale or offset, repeated along the dimensions that are not normalised."""
        normalised = [x.shape[d] for d in self.dims]
        padded = [n if d in self.dims else 1 for d, n in enumerate(x.shape)]
        first = x.rank - weights.rank
        units = all(n == 1 for d, n in enumerate(weights.shape, first) if d not in self.dims)
        if fits(weights.shape, normalised):
            dims = self.dims
        elif 0 <= first <= self.dims[0] and units and fits(weights.shape, padded[first:]):
            dims = range(first, x.rank)
        else:
            self.fail(
                f"{name} has shape {show(weights.shape)}, "
                f"but the normalised shape is {show(normalised)}"
            )
        return broadcast_to(cast(weights, x.dtype), extents(x), dims)
