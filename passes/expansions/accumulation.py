"""IREE rounds each partial sum to the result's type, where XLA keeps it in f32."""

import math

from hlo_opt import DYNAMIC, Node, expansion, form, region, tensor
from hlo_opt.ops import add, cast, convolution, dot, dot_general, reduce
from hlo_opt.patterns import any_of

from ..analysis.monoids import combining_op
from .floats import F32

SHORT = 16
"""A sum of so few terms loses little more than one rounding does."""


def _is_narrow(x: Node) -> bool:
    return x.dtype.is_float and x.dtype.bits == 16


def _summed_extents(root: Node) -> list[int]:
    x, y = root.operands
    if root.op == reduce.name:
        is_sum = combining_op(root.regions[0]) == add.name
        return [x.shape[d] for d in root.attrs["dimensions"] if is_sum]
    if root.op == convolution.name:
        dims = root.attrs["dimension_numbers"]
        return [y.shape[d] for d in (dims.kernel_input_feature, *dims.kernel_spatial)]
    if root.op == dot.name:
        return [x.shape[-1]]
    return [x.shape[d] for d in root.attrs["dot_dimension_numbers"].lhs_contracting]


@form(any_of(convolution, dot, dot_general, reduce)())
def narrow_accumulation(root: Node) -> bool:
    """a sum, dot or convolution of more than 16 terms into f16 or bf16"""
    if len(root.results) > 1 or not _is_narrow(root) or not all(map(_is_narrow, root.operands)):
        return False
    extents = _summed_extents(root)
    return DYNAMIC in extents or math.prod(extents) > SHORT


@expansion(narrow_accumulation, dynamic=True)
def accumulate_in_f32(root: Node) -> Node:
    """dot(a: bf16, b: bf16): bf16 -> bf16(dot(a, b): f32), and likewise a sum or a convolution"""
    operands, regions = list(root.operands), []
    if root.op in (reduce.name, convolution.name):
        operands = [cast(x, F32) for x in operands]
    if root.op == reduce.name:
        regions = [region([tensor((), F32)] * 2, add)]
    return cast(root.rebuild(operands, root.type.with_dtype(F32), regions), root.dtype)
