"""For each op, random arguments for its builder that give a result of a wanted type.

An operand is given as its type, to be filled in from the pattern. A recipe need not always
succeed: a program that does not verify is thrown away.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from hlo_opt import ops
from hlo_opt.authoring.rule_check import values
from hlo_opt.authoring.rule_check.choices import Choices
from hlo_opt.authoring.rule_check.values import BOOL, I32, I64, dtype_of, extent, kind_of
from hlo_opt.ir.types import Type, element_type, opaque, tensor
from hlo_opt.rewrite.node import Node, Region, region


class Maker(Choices, ABC):
    """What a recipe may ask of the program that is being made."""

    types: list[Type]
    """Those asked for so far. Types that recur let variables recur."""
    members: dict[Type, list[Type]]

    @abstractmethod
    def results(self, arguments: Sequence[Node], types: Sequence[Type]) -> list[Node]:
        """Values for a region to return, made of its arguments and of what lies outside."""

    def region(self, parameters: Sequence[Type], types: Sequence[Type]) -> Region:
        return region(parameters, lambda *arguments: self.results(arguments, types))


Recipe = Callable[[Maker, Type], Sequence[Any]]
RECIPES: dict[str, Recipe] = {}
KINDS: dict[str, str] = {}
"""The kinds of element that each op can give."""


class Unfit(Exception):
    """The choices so far lead to no program."""


class Index(NamedTuple):
    """An operand whose elements matter most when they are small."""

    type: Type


def recipe(names: str, kinds: str = "biufc") -> Callable[[Recipe], Recipe]:
    def register(function: Recipe) -> Recipe:
        for name in names.split():
            RECIPES[f"stablehlo.{name}"], KINDS[f"stablehlo.{name}"] = function, kinds
        return function

    return register


def require(condition: object) -> None:
    if not condition:
        raise Unfit


@recipe("negate", "iufc")
@recipe("sign", "ifc")
@recipe("not", "biu")
@recipe("popcnt count_leading_zeros", "iu")
@recipe("ceil floor round_nearest_afz round_nearest_even cbrt", "f")
@recipe("exponential exponential_minus_one log log_plus_one logistic", "fc")
@recipe("sqrt rsqrt sine cosine tan tanh", "fc")
def _unary(m: Maker, type: Type) -> Sequence[Any]:
    return [type]


@recipe("add multiply maximum minimum")
@recipe("subtract divide power", "iufc")
@recipe("remainder", "iuf")
@recipe("atan2", "f")
@recipe("and or xor", "biu")
@recipe("shift_left shift_right_arithmetic shift_right_logical", "iu")
def _binary(m: Maker, type: Type) -> Sequence[Any]:
    return type, type


@recipe("abs", "if")
@recipe("real imag", "f")
def _real_valued(m: Maker, type: Type) -> Sequence[Any]:
    is_complex = type.dtype.name in ("f32", "f64") and m.one_in(2)
    return [type.with_dtype(element_type(f"complex<{type.dtype}>")) if is_complex else type]


@recipe("complex", "c")
def _complex(m: Maker, type: Type) -> Sequence[Any]:
    return [type.with_dtype(type.dtype.real)] * 2


@recipe("convert")
def _convert(m: Maker, type: Type) -> Sequence[Any]:
    return type.with_dtype(m.pick(*m.types).dtype if m.one_in(3) else dtype_of(m)), type.dtype


@recipe("bitcast_convert", "iuf")
def _bitcast(m: Maker, type: Type) -> Sequence[Any]:
    source, shape = dtype_of(m, "iuf"), type.shape
    if source.bits > type.dtype.bits:
        require(shape[-1:] == (source.bits // type.dtype.bits,))
        shape = shape[:-1]
    elif source.bits < type.dtype.bits:
        shape = (*shape, type.dtype.bits // source.bits)
    return tensor(shape, source), type.dtype


@recipe("is_finite", "b")
def _is_finite(m: Maker, type: Type) -> Sequence[Any]:
    return [type.with_dtype(dtype_of(m, "f"))]


@recipe("reduce_precision", "f")
def _reduce_precision(m: Maker, type: Type) -> Sequence[Any]:
    return type, m.pick(8, 5, 11), m.pick(7, 10, 23, 52)


@recipe("compare", "b")
def _compare(m: Maker, type: Type) -> Sequence[Any]:
    dtype = m.pick(dtype_of(m), m.types[0].dtype)
    direction = m.pick(*["EQ", "NE", "LT", "LE", "GT", "GE"][: 2 if dtype.is_complex else 6])
    usual = {"i": "SIGNED", "u": "UNSIGNED", "b": "UNSIGNED"}.get(kind_of(dtype), "FLOAT")
    order = m.pick(None, usual, "TOTALORDER" if dtype.is_float else usual)
    return type.with_dtype(dtype), type.with_dtype(dtype), direction, order


@recipe("select")
def _select(m: Maker, type: Type) -> Sequence[Any]:
    return tensor(() if m.one_in(4) else type.shape, BOOL), type, type


@recipe("clamp", "biuf")
def _clamp(m: Maker, type: Type) -> Sequence[Any]:
    low, high = (m.pick(type, type, type.with_shape(())) for _ in range(2))
    return low, type, high


@recipe("iota", "iuf")
def _iota(m: Maker, type: Type) -> Sequence[Any]:
    require(type.rank)
    return type.shape, type.dtype, m.below(type.rank)


@recipe("reshape")
def _reshape(m: Maker, type: Type) -> Sequence[Any]:
    shape: list[int] = []
    for n in m.shuffled(type.shape) if m.one_in(5) else type.shape:
        shape += [1] * m.one_in(5)
        if shape and m.one_in(3):
            shape[-1] *= n
        elif n > 2 and n % 2 == 0 and m.one_in(2):
            shape += [2, n // 2]
        elif n != 1 or m.one_in(2):
            shape.append(n)
    return type.with_shape(shape + [1] * m.one_in(5)), type.shape


@recipe("transpose")
def _transpose(m: Maker, type: Type) -> Sequence[Any]:
    order = m.shuffled(range(type.rank))
    return type.with_shape(type.shape[order.index(d)] for d in range(type.rank)), order


@recipe("broadcast_in_dim")
def _broadcast_in_dim(m: Maker, type: Type) -> Sequence[Any]:
    if m.one_in(4):  # Only a transposition.
        dims = m.shuffled(range(type.rank))
        return type.with_shape(type.shape[d] for d in dims), type.shape, dims
    dims = [d for d in range(type.rank) if not m.one_in(3)]
    dims = m.shuffled(dims) if m.one_in(2) else dims
    return type.with_shape(1 if m.one_in(4) else type.shape[d] for d in dims), type.shape, dims


@recipe("broadcast")
def _broadcast(m: Maker, type: Type) -> Sequence[Any]:
    count = m.below(type.rank + 1)
    return type.with_shape(type.shape[count:]), type.shape[:count]


@recipe("reverse")
def _reverse(m: Maker, type: Type) -> Sequence[Any]:
    return type, m.some(range(type.rank))


@recipe("slice")
def _slice(m: Maker, type: Type) -> Sequence[Any]:
    shape, starts, limits, strides = [], [], [], []
    for n in type.shape:
        start, stride, rest = (
            (m.below(3), m.pick(1, 1, 2), m.below(3)) if m.one_in(2) else (0, 1, 0)
        )
        limit = start + (n and (n - 1) * stride + 1)
        shape.append(limit + rest)
        starts.append(start)
        limits.append(limit + (n > 0 and rest > 0 and m.below(stride)))
        strides.append(stride)
    return type.with_shape(shape), starts, limits, strides


@recipe("pad")
def _pad(m: Maker, type: Type) -> Sequence[Any]:
    shape, lows, highs, gaps = [], [], [], []
    for n in type.shape:
        low, gap, size = 0, 0, n
        if m.one_in(2):
            low, gap, size = m.pick(0, 1, 1, -1, 2), m.pick(0, 0, 0, 1), m.below(n + 2)
        shape.append(size)
        lows.append(low)
        highs.append(n - low - size - max(size - 1, 0) * gap)
        gaps.append(gap)
    return type.with_shape(shape), type.with_shape(()), lows, highs, gaps


@recipe("concatenate")
def _concatenate(m: Maker, type: Type) -> Sequence[Any]:
    require(type.rank)
    d = m.below(type.rank)
    n = type.shape[d]
    cuts = sorted(m.pick(n // 2, m.below(n + 1)) for _ in range(m.pick(1, 1, 2, 0)))
    sizes = [high - low for low, high in zip([0, *cuts], [*cuts, n], strict=True)]
    return [type.with_shape([*type.shape[:d], size, *type.shape[d + 1 :]]) for size in sizes], d


def _starts(m: Maker, rank: int) -> list[Index]:
    require(rank)  # StableHLO cannot parse what it prints for a dynamic slice of a scalar.
    return [Index(tensor((), m.pick(*values.INDEX_DTYPES)))] * rank


def _or_earlier(m: Maker, type: Type) -> Type:
    first = m.types[0]
    return m.pick(type, first if (first.rank, first.dtype) == (type.rank, type.dtype) else type)


@recipe("dynamic_slice")
def _dynamic_slice(m: Maker, type: Type) -> Sequence[Any]:
    whole = type.with_shape(n + m.below(3) for n in type.shape)
    return _or_earlier(m, whole), _starts(m, type.rank), type.shape


@recipe("dynamic_update_slice")
def _dynamic_update_slice(m: Maker, type: Type) -> Sequence[Any]:
    update = type.with_shape(max(n - m.pick(0, 1, 0, 2), min(n, 1)) for n in type.shape)
    return type, _or_earlier(m, update), _starts(m, type.rank)


@recipe("get_dimension_size", "i")
def _get_dimension_size(m: Maker, type: Type) -> Sequence[Any]:
    shape = [extent(m), *values.shape_of(m)]
    return tensor(shape, dtype_of(m)), m.below(len(shape))


@recipe("dynamic_reshape")
def _dynamic_reshape(m: Maker, type: Type) -> Sequence[Any]:
    return _reshape(m, type)[0], ops.constant(type.shape, I64), type.shape


@recipe("dynamic_iota", "iuf")
def _dynamic_iota(m: Maker, type: Type) -> Sequence[Any]:
    return ops.constant(type.shape, I32), *_iota(m, type)


@recipe("dynamic_broadcast_in_dim")
def _dynamic_broadcast_in_dim(m: Maker, type: Type) -> Sequence[Any]:
    operand, shape, dims = _broadcast_in_dim(m, type)
    return operand, ops.constant(shape, I64), shape, dims


@recipe("get_tuple_element")
def _get_tuple_element(m: Maker, type: Type) -> Sequence[Any]:
    members = [type, m.pick(type, tensor([math.prod(type.shape)], I32))]
    index = m.below(2)
    members = members[::-1] if index else members
    packed = opaque(f"tuple<{', '.join(member.text for member in members)}>")
    m.members[packed] = members
    return packed, index, type


@recipe("tuple", "")
def _tuple(m: Maker, type: Type) -> Sequence[Any]:
    return [m.members[type]]
