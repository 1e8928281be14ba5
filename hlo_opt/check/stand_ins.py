"""A made-up function in place of a custom call that no engine knows.

Integers and booleans are hashed, so each of their bits counts. Floats are not, as a rewrite may
round them differently: a floating-point result is a continuous function of them.
"""

import math
import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import count

from hlo_opt import ops as o
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.attributes import encode
from hlo_opt.ir.types import IS_QUANTIZED, ElementType, Type, element_type
from hlo_opt.rewrite.function import Function, function_of
from hlo_opt.rewrite.node import Node
from hlo_opt.targets.custom_calls import target_of

_I64, _F32, _F64 = map(element_type, ("i64", "f32", "f64"))
_MULTIPLIERS = (0x5851F42D4C957F2D, 0x2545F4914F6CDD1D)
_TOTALS = 3
"""How many sums of all floats are taken, as one alone may weigh two elements alike."""
_NAN = 777.0
"""The feature of a NaN, which is more than the logarithm of any number."""
_PROBE_SCALES = (1, 1, 0.1, 1, 10, 100)
"""A called computation is tried once for each. The first time, equal types get equal values."""
_IGNORED = re.compile("sharding|frontend_attributes|called_computations|api_version|has_side")


def stand_in(op: Node) -> list[Node]:
    """Builds values for the results of a custom call."""
    refusal = f"nothing can stand in for custom call @{target_of(op)}"
    caller = function_of(op)
    assert caller
    callees = [caller.table[name] for name in op.attrs.get("called_computations", ())]
    if bare := next((callee for callee in callees if not callee.regions), None):
        raise CannotCheck(f"{refusal}, as @{bare.name} has no body")
    types = [x.type for x in (*op.operands, *op.results)]
    types += [x.type for callee in callees for x in (*callee.body.arguments, *callee.body.results)]
    if odd := next((type for type in types if type.traits & ~IS_QUANTIZED), None):
        raise CannotCheck(f"{refusal} on {odd}")

    texts = sorted((n, str(encode(value))) for n, value in {**op.attrs, **op.annotations}.items())
    settings = [
        (n, text) for n, text in texts if text not in ('""', "[]") and not _IGNORED.search(n)
    ]
    seed = zlib.crc32(repr((settings, types)).encode())
    real = _F64 if any(type.dtype.real is _F64 for type in types) else _F32
    digest = _Digest(seed, real, op.operands)
    if callees:  # Hash their results, since a pass may rewrite or rename the callees.
        answers = [answer for callee in callees for answer in digest.probe(callee)]
        digest = _Digest(seed + 1, real, [*op.operands, *answers])
    return [digest.draw(result.type, i) for i, result in enumerate(op.results)]


class _Digest:
    """Hashes some values, and generates values of any type that depend on them all."""

    def __init__(self, seed: int, real: ElementType, values: Sequence[Node]) -> None:
        self._real, self._salts = real, count(seed << 24)
        self._hash, self._epsilon, features = o.constant(seed, _I64), 0.0, []
        for x in [o.reshape(part, [v.size]) for v in values if v.size for part in _parts(v)]:
            if x.dtype.is_float:
                self._epsilon = max(self._epsilon, float(x.dtype.finfo.eps))
                features += _features(o.cast(x, real))
            else:
                words = o.bitcast_convert(x, _I64) if x.dtype.bits == 64 else o.convert(x, _I64)
                self._hash += _hash(words, next(self._salts))
        self._features = o.concatenate(features or [o.constant([0], real)], 0)
        self._totals = self._project(self._features, _TOTALS, next(self._salts))

    def probe(self, callee: Function) -> Iterator[Node]:
        """Calls a function on several generated arguments, and gives all the results."""
        for turn, scale in enumerate(_PROBE_SCALES):
            arguments = callee.body.arguments
            probes = [self.draw(x.type, turn and 64 * turn + x.index, scale) for x in arguments]
            yield from callee(*probes).results

    def draw(self, type: Type, number: int, scale: float = 1) -> Node:
        """Each `number` gives another value."""
        dtype, salt = type.dtype, 8 * number
        if dtype.is_quantized:
            return o.bitcast_convert(self.draw(type.with_dtype(_storage(dtype)), number), dtype)
        if not type.size:
            return o.constant(0, dtype, type.shape)
        if dtype.is_complex:
            parts = (self._floats(type.size, dtype.real, salt + i, scale) for i in (0, 4))
            return o.reshape(o.complex_(*parts), type.shape)
        if dtype.is_float:
            return o.reshape(self._floats(type.size, dtype, salt, scale), type.shape)
        return o.reshape(self._integers(type.size, dtype, salt), type.shape)

    def _floats(self, size: int, dtype: ElementType, salt: int, scale: float) -> Node:
        hashed = self._uniform(_mix(_words(size, salt) + self._hash))
        shared = self._project(self._totals, size, salt + 1)
        x = (hashed + (shared + self._fold(size, salt + 2))) * scale
        low, high = float(dtype.finfo.min), float(dtype.finfo.max)
        return o.cast(
            o.clamp(o.full_like(x, low), o.abs_(x) if low > 0 else x, o.full_like(x, high)), dtype
        )

    def _integers(self, size: int, dtype: ElementType, salt: int) -> Node:
        """Float operands are quantised so coarsely that a rounding seldom changes the hash."""
        steps = o.round_nearest_even(self._totals * ((self._epsilon or 1) ** -0.5 / 8))
        words = _mix(_words(size, salt) + (self._hash + _hash(o.convert(steps, _I64), salt + 1)))
        # Mix small and large numbers, but keep a single element small: it may bound a loop.
        bits = min(dtype.bits, 8) if size == 1 else dtype.bits
        shift = o.shift_right_arithmetic if dtype.is_signed else o.shift_right_logical
        words = shift(words, (words & max(bits - 8, 0)) + (64 - bits))
        return o.bitcast_convert(words, dtype) if dtype.bits == 64 else o.convert(words, dtype)

    def _project(self, x: Node, size: int, salt: int) -> Node:
        """Weighted sums of all of `x`."""
        weights = o.reshape(self._weights(x.size * size, salt), [x.size, size])
        terms = o.broadcast_in_dim(x, weights.shape, [0]) * weights
        return o.reduce_with(o.add, terms, 0, [0]) / math.sqrt(x.size)

    def _fold(self, size: int, salt: int) -> Node:
        """Weighted sums of a few features each, so that none is swamped in a narrow type."""
        length = self._features.size
        rows, weighted = math.ceil(length / size), self._features * self._weights(length, salt)
        padded = o.pad(weighted, o.constant(0, self._real), [0], [rows * size - length], [0])
        return o.reduce_with(o.add, o.reshape(padded, [rows, size]), 0, [0]) / math.sqrt(rows)

    def _weights(self, size: int, salt: int) -> Node:
        """Random weights of either sign that are never near zero."""
        x = self._uniform(_words(size, salt))
        return (x + o.sign(x)) * 0.5

    def _uniform(self, words: Node) -> Node:
        """Maps random words to floats between -1 and 1."""
        return (o.convert(o.shift_right_arithmetic(words, 42), self._real) + 0.5) * 2.0**-21


def _features(x: Node) -> list[Node]:
    """Finite numbers of moderate size that tell `x` apart, however large or small it is."""
    is_nan = o.compare(x, x, "NE")
    sizes = o.select(is_nan, 0, o.minimum(o.abs_(x), float(x.dtype.finfo.max)))
    unit = o.minimum(o.reduce_with(o.maximum, sizes, 0, [0]), 1) + 1e-30
    return [
        o.select(is_nan, _NAN, o.sign(x) * o.log_plus_one(sizes / unit)),
        o.reshape(o.log(unit) / 8, [1]),
    ]


def _parts(x: Node) -> list[Node]:
    if x.dtype.is_quantized:
        return [o.bitcast_convert(x, _storage(x.dtype))]
    return [o.real(x), o.imag(x)] if x.dtype.is_complex else [x]


def _storage(quantized: ElementType) -> ElementType:
    is_unsigned = re.match(r"!quant\.\w+<u", quantized.name)
    return element_type(f"{'ui' if is_unsigned else 'i'}{quantized.bits}")


def _words(size: int, salt: int) -> Node:
    """Pseudo-random 64-bit integers."""
    return _mix(o.iota([size], _I64, 0) + (salt + 1) * _MULTIPLIERS[0] % 2**63)


def _hash(words: Node, salt: int) -> Node:
    return o.reduce_with(o.add, _mix(words + _words(words.size, salt)), 0, [0])


def _mix(x: Node) -> Node:
    """A bijection under which each bit of `x` changes about half of the bits."""
    for multiplier in _MULTIPLIERS:
        x = (x ^ o.shift_right_logical(x, 32)) * multiplier
    return x ^ o.shift_right_logical(x, 32)
