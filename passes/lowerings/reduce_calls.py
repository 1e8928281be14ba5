"""@reduce_sum, @reduce_mean, @reduce_max, @reduce_min and @reduce_variance."""

from hlo_opt import CustomCall, Node, custom_call
from hlo_opt import ops as o

from ..analysis.statistics import centred, mean, total
from .formula import Formula
from .settings import flag


@custom_call("reduce_sum", pure=True)
def lower_reduce_sum(call: CustomCall) -> Node:
    """@reduce_sum -> reduce(add, x, 0)"""
    reduction = Reduction(call)
    x, dtype = reduction.x, reduction.type.dtype
    if dtype.is_bool:
        reduction.fail("the result has element type i1, but expected one that can hold a sum")
    is_exact = dtype.is_integer and not x.dtype.real.is_float
    x = o.cast(x, dtype) if is_exact else reduction.inexact_x()
    return reduction.result(total(x, reduction.dims))


@custom_call("reduce_mean", pure=True)
def lower_reduce_mean(call: CustomCall) -> Node:
    """@reduce_mean -> sum(x) / count"""
    reduction = Reduction(call)
    return reduction.result(mean(reduction.inexact_x(), reduction.dims))


@custom_call("reduce_variance", pure=True)
def lower_reduce_variance(call: CustomCall) -> Node:
    """@reduce_variance -> mean(|x - mean(x)|²)"""
    reduction = Reduction(call)
    deviation = centred(reduction.inexact_x(), reduction.dims)
    return reduction.result(mean(_squared_magnitude(deviation), reduction.dims))


@custom_call("reduce_max", pure=True)
def lower_reduce_max(call: CustomCall) -> Node:
    """@reduce_max -> reduce(maximum, x, lowest)"""
    reduction = Reduction(call)
    x = reduction.ordered_x()
    combine = o.or_ if x.dtype.is_bool else o.maximum
    return reduction.result(o.reduce_with(combine, x, min(x.dtype.limits), reduction.dims))


@custom_call("reduce_min", pure=True)
def lower_reduce_min(call: CustomCall) -> Node:
    """@reduce_min -> reduce(minimum, x, highest)"""
    reduction = Reduction(call)
    x = reduction.ordered_x()
    combine = o.and_ if x.dtype.is_bool else o.minimum
    return reduction.result(o.reduce_with(combine, x, max(x.dtype.limits), reduction.dims))


def _squared_magnitude(x: Node) -> Node:
    if x.dtype.is_complex:
        return o.add(_squared_magnitude(o.real(x)), _squared_magnitude(o.imag(x)))
    return o.multiply(x, x)


class Reduction(Formula):
    def __init__(self, call: CustomCall) -> None:
        super().__init__(call)
        names = dict.fromkeys(("dimensions", "dims", "dim", "axes", "axis"), self.dimensions)
        self.dims = self.settings.get(self.dimensions([]), **names)
        self.keepdim = self.settings.get(False, keepdim=flag, keepdims=flag, keep_dims=flag)

    def ordered_x(self) -> Node:
        """x in a type that can be compared, and has infinities if it is a float."""
        return self.real_x() if self.x.dtype.real.is_float else self.x

    def result(self, value: Node) -> Node:
        return super().result(self._with_unit_dimensions(value) if self.keepdim else value)

    def _with_unit_dimensions(self, value: Node) -> Node:
        if value.type.is_static:
            return o.reshape(
                value, [1 if d in self.dims else n for d, n in enumerate(self.x.shape)]
            )
        # IREE takes a dynamic broadcast more readily than a dynamic reshape.
        shape = [1 if d in self.dims else n for d, n in enumerate(o.extents(self.x))]
        return o.broadcast_to(value, shape, o.other_dims(self.x.rank, self.dims))
