"""A made-up function in place of a custom call that no engine knows.

Integers and booleans are hashed, so each of their bits counts. Floats are not, as a rewrite may
round them differently: a floating-point result is a continuous function of them.
"""

import math
import re
import zlib
from collections.abc import Callable, Sequence
from itertools import count

from jaxlib.mlir import ir

from hlo_opt.check.engine_workarounds import constant, convert
from hlo_opt.check.program import signature
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.bindings import Value, hlo
from hlo_opt.ir.symbols import symbol_name
from hlo_opt.ir.types import IS_QUANTIZED, ElementType, Type, element_type, tensor, type_from_mlir

_I64, _F32, _F64 = map(element_type, ("i64", "f32", "f64"))
_MULTIPLIERS = (0x5851F42D4C957F2D, 0x2545F4914F6CDD1D)
_TOTALS = 3
"""How many sums of all floats are taken, as one alone may weigh two elements alike."""
_NAN = 777.0
"""The feature of a NaN, which is more than the logarithm of any number."""
_PROBE_SCALES = (1, 1, 0.1, 1, 10, 100)
"""A called computation is tried once for each. The first time, equal types get equal values."""
_IGNORED = ("sharding", "frontend_attributes", "called_computations", "api_version", "has_side")


def stand_in(op: ir.Operation, callees: Sequence[ir.Operation]) -> list[Value]:
    """Builds values for the results of `op`, whose called computations are `callees`."""
    natives = [value.type for value in (*op.operands, *op.results)]
    natives += [type for s in map(signature, callees) for type in (*s.inputs, *s.results)]
    types, target = list(map(type_from_mlir, natives)), op.attributes["call_target_name"]
    refusal = f"nothing can stand in for custom call @{ir.StringAttr(target).value}"
    if odd := next((type for type in types if type.traits & ~IS_QUANTIZED), None):
        raise CannotCheck(f"{refusal} on {odd}")
    if bare := next((callee for callee in callees if not len(callee.regions[0].blocks)), None):
        raise CannotCheck(f"{refusal}, as @{symbol_name(bare)} has no body")

    names = sorted(name for name in op.attributes if not any(word in name for word in _IGNORED))
    settings = [(n, text) for n in names if (text := str(op.attributes[n])) not in ('""', "[]")]
    seed = zlib.crc32(repr((settings, types)).encode())
    real = _F64 if any(type.dtype.real is _F64 for type in types) else _F32
    with ir.InsertionPoint(op), op.location:
        digest = _Digest(seed, real, list(op.operands))
        if callees:  # They count by what they compute, since a pass may rewrite or rename them.
            answers = [answer for callee in callees for answer in digest.ask(callee)]
            digest = _Digest(seed + 1, real, [*op.operands, *answers])
        return [digest.draw(_type(result), i) for i, result in enumerate(op.results)]


class _Digest:
    """Sums up some values, and gives values of any type that depend on them all."""

    def __init__(self, seed: int, real: ElementType, values: Sequence[Value]) -> None:
        self._real, self._salts = real, count(seed << 24)
        self._hash = constant(seed, tensor((), _I64))
        self._epsilon = 0.0
        features = []
        for part in (part for value in values if _type(value).size for part in _parts(value)):
            flat = _reshape(part, [_type(part).size])
            if (dtype := _type(flat).dtype).is_float:
                self._epsilon = max(self._epsilon, float(dtype.finfo.eps))
                features += _features(convert(flat, real))
            else:
                words = _bitcast(flat, _I64) if dtype.bits == 64 else convert(flat, _I64)
                self._hash = hlo.add(self._hash, _hash(words, next(self._salts)))
        self._features = hlo.concatenate(features or [constant(0, tensor([1], real))], 0)
        self._totals = self._project(self._features, _TOTALS, next(self._salts))

    def ask(self, callee: ir.Operation) -> list[Value]:
        """The results of some calls of a function."""
        answers: list[Value] = []
        name: dict[str, ir.Attribute] = {"callee": ir.FlatSymbolRefAttr.get(symbol_name(callee))}
        inputs, results = signature(callee).inputs, signature(callee).results
        for turn, scale in enumerate(_PROBE_SCALES):
            types = enumerate(map(type_from_mlir, inputs))
            probes = [self.draw(type, turn and 64 * turn + i, scale) for i, type in types]
            answers += ir.Operation.create("func.call", results, probes, name).results
        return answers

    def draw(self, type: Type, number: int, scale: float = 1) -> Value:
        """Each `number` gives another value."""
        dtype, salt = type.dtype, 8 * number
        if dtype.is_quantized:
            return _bitcast(self.draw(type.with_dtype(_storage(dtype)), number), dtype)
        if not type.size:
            return constant(0, type)
        if dtype.is_complex:
            parts = (self._floats(type.size, dtype.real, salt + i, scale) for i in (0, 4))
            return _reshape(hlo.complex(*parts), type.shape)
        if dtype.is_float:
            return _reshape(self._floats(type.size, dtype, salt, scale), type.shape)
        return _reshape(self._integers(type.size, dtype, salt), type.shape)

    def _floats(self, size: int, dtype: ElementType, salt: int, scale: float) -> Value:
        hashed = self._uniform(_mix(hlo.add(_words(size, salt), _spread(self._hash, size))))
        shared = self._project(self._totals, size, salt + 1)
        x = _with(hlo.multiply, hlo.add(hashed, hlo.add(shared, self._fold(size, salt + 2))), scale)
        low, high = float(dtype.finfo.min), float(dtype.finfo.max)
        x = hlo.abs(x) if low > 0 else x
        return convert(hlo.clamp(_like(x, low), x, _like(x, high)), dtype)

    def _integers(self, size: int, dtype: ElementType, salt: int) -> Value:
        """The floats count in steps so coarse that a rounding seldom crosses one."""
        steps = _with(hlo.multiply, self._totals, (self._epsilon or 1) ** -0.5 / 8)
        key = hlo.add(self._hash, _hash(convert(hlo.round_nearest_even(steps), _I64), salt + 1))
        words = _mix(hlo.add(_words(size, salt), _spread(key, size)))
        # Small and large numbers alike, but for a single one, which may bound a loop.
        bits = min(dtype.bits, 8) if size == 1 else dtype.bits
        drop = _with(hlo.add, _with(hlo.and_, words, max(bits - 8, 0)), 64 - bits)
        shift = hlo.shift_right_arithmetic if dtype.is_signed else hlo.shift_right_logical
        words = shift(words, drop)
        return _bitcast(words, dtype) if dtype.bits == 64 else convert(words, dtype)

    def _project(self, x: Value, size: int, salt: int) -> Value:
        """Weighted sums of all of `x`."""
        length = _type(x).size
        weights = _reshape(self._weights(length * size, salt), [length, size])
        terms = hlo.multiply(hlo.broadcast_in_dim(weights.type, x, [0]), weights)
        return _with(hlo.multiply, _reduce(hlo.add, terms), length**-0.5)

    def _fold(self, size: int, salt: int) -> Value:
        """Weighted sums of few features each, lest one be lost among many in a narrow type."""
        length = _type(self._features).size
        rows = math.ceil(length / size)
        weighted = hlo.multiply(self._features, self._weights(length, salt))
        zero = constant(0, tensor((), self._real))
        padded = hlo.pad(weighted, zero, [0], [rows * size - length], [0])
        return _with(hlo.multiply, _reduce(hlo.add, _reshape(padded, [rows, size])), rows**-0.5)

    def _weights(self, size: int, salt: int) -> Value:
        """Of either sign, and never near zero."""
        x = self._uniform(_words(size, salt))
        return _with(hlo.multiply, hlo.add(x, hlo.sign(x)), 0.5)

    def _uniform(self, words: Value) -> Value:
        """Between -1 and 1."""
        top = convert(_with(hlo.shift_right_arithmetic, words, 42), self._real)
        return _with(hlo.multiply, _with(hlo.add, top, 0.5), 2.0**-21)


def _features(x: Value) -> list[Value]:
    """Finite numbers of moderate size that tell `x` apart, however large or small it is."""
    is_nan = hlo.compare(x, x, hlo.ComparisonDirectionAttr.get("NE"))
    finite = _with(hlo.minimum, hlo.abs(x), float(_type(x).dtype.finfo.max))
    sizes = hlo.select(is_nan, _like(x, 0), finite)
    unit = _with(hlo.add, _with(hlo.minimum, _reduce(hlo.maximum, sizes), 1), 1e-30)
    logs = hlo.log_plus_one(hlo.divide(sizes, _spread(unit, _type(x).size)))
    signed = hlo.select(is_nan, _like(x, _NAN), hlo.multiply(hlo.sign(x), logs))
    return [signed, _reshape(_with(hlo.multiply, hlo.log(unit), 1 / 8), [1])]


def _parts(value: Value) -> list[Value]:
    if (dtype := _type(value).dtype).is_quantized:
        return [_bitcast(value, _storage(dtype))]
    return [hlo.real(value), hlo.imag(value)] if dtype.is_complex else [value]


def _storage(quantized: ElementType) -> ElementType:
    is_unsigned = re.match(r"!quant\.\w+<u", quantized.name)
    return element_type(f"{'ui' if is_unsigned else 'i'}{quantized.bits}")


def _words(size: int, salt: int) -> Value:
    """Pseudo-random 64-bit integers."""
    index = hlo.iota(ir.Type.parse(tensor([size], _I64).text), 0)
    return _mix(_with(hlo.add, index, (salt + 1) * _MULTIPLIERS[0] % 2**63))


def _hash(words: Value, salt: int) -> Value:
    return _reduce(hlo.add, _mix(hlo.add(words, _words(_type(words).size, salt))))


def _mix(x: Value) -> Value:
    """A bijection under which each bit of `x` changes about half of the bits."""
    for multiplier in _MULTIPLIERS:
        x = _with(hlo.multiply, hlo.xor(x, _with(hlo.shift_right_logical, x, 32)), multiplier)
    return hlo.xor(x, _with(hlo.shift_right_logical, x, 32))


def _reduce(combine: Callable[[Value, Value], Value], x: Value) -> Value:
    """Along the first dimension, starting from zero."""
    type = _type(x)
    zero = constant(0, type.with_shape(()))
    op = hlo.ReduceOp([ir.Type.parse(type.with_shape(type.shape[1:]).text)], [x], [zero], [0])
    block = op.regions[0].blocks.append(zero.type, zero.type)
    with ir.InsertionPoint(block):
        hlo.return_([combine(*block.arguments)])
    return op.results[0]


def _type(value: Value) -> Type:
    return type_from_mlir(value.type)


def _like(x: Value, number: float) -> Value:
    return constant(number, _type(x))


def _with(op: Callable[[Value, Value], Value], x: Value, number: float) -> Value:
    return op(x, _like(x, number))


def _reshape(x: Value, shape: Sequence[int]) -> Value:
    return hlo.reshape(ir.Type.parse(_type(x).with_shape(shape).text), x)


def _spread(scalar: Value, size: int) -> Value:
    return hlo.broadcast_in_dim(ir.Type.parse(_type(scalar).with_shape([size]).text), scalar, [])


def _bitcast(x: Value, dtype: ElementType) -> Value:
    return hlo.bitcast_convert(ir.Type.parse(_type(x).with_dtype(dtype).text), x)
