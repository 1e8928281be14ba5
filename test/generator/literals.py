"""Constants: the numbers that rules look for, and their spelling."""

from functools import cache
from math import inf, nan

import ml_dtypes
import numpy as np

from .tensors import bits, commas, kind, part

_FLOATS = {
    "f64": np.float64,
    "f32": np.float32,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2": ml_dtypes.float8_e5m2,
}


@cache
def limits(dtype):
    if kind(dtype) == "f":
        return (-448.0, 448.0) if dtype == "f8E4M3FN" else (-inf, inf)
    count = 1 << bits(dtype)
    return (-count // 2, count // 2 - 1) if kind(dtype) == "i" else (0, count - 1)


def special(random, dtype, finite=False):
    if kind(dtype) == "c":
        real, imaginary = (special(random, part(dtype), finite) for _ in range(2))
        return complex(real, random.choice([0.0, imaginary]))
    if kind(dtype) == "f":
        numbers = [0.0, 0.0, -0.0, 1.0, 1.0, -1.0, 2.0, 0.5, -0.5, 3.0, 0.1, 4.0]
        return random.choice(numbers if finite else [*numbers, inf, -inf, nan])
    low, high = limits(dtype)
    numbers = [0, 0, 1, 1, -1, 2, 3, 4, low, high, bits(dtype) - 1, bits(dtype)]
    return random.choice([n for n in numbers if low <= n <= high])


def ordinary(random, dtype):
    if kind(dtype) == "c":
        return complex(ordinary(random, "f32"), ordinary(random, "f32"))
    if kind(dtype) == "f":
        return random.randint(-30, 30) / random.choice([1, 4, 7])
    low, high = limits(dtype)
    return random.randint(max(low, -9), min(high, 9))


def dense(numbers, type):
    """A splat of one number, or a literal of a row-major list."""
    if 0 in type.shape:
        return f"dense<> : {type}"
    if not isinstance(numbers, list):
        return f"dense<{_element(numbers, type.dtype)}> : {type}"
    rows = [_element(number, type.dtype) for number in numbers]
    for n in reversed(type.shape):
        rows = [f"[{commas(rows[i : i + n])}]" for i in range(0, len(rows), n)]
    return f"dense<{rows[0]}> : {type}"


def _element(number, dtype):
    match kind(dtype):
        case "b":
            return "true" if number else "false"
        case "c":
            return f"({_element(number.real, part(dtype))}, {_element(number.imag, part(dtype))})"
        case "f":
            rounded = np.array(float(number), _FLOATS[dtype])
            if np.isfinite(rounded):
                return repr(float(rounded))
            return f"0x{int(rounded.view(f'u{rounded.itemsize}')):X}"
    return str(number)
