"""The numbers on which rules tend to go wrong."""

import math
from functools import cache

import numpy as np

from hlo_opt.ir.constants import Array
from hlo_opt.ir.types import ElementType
from hlo_opt.rewrite.rule import FastMath

REORDERING = FastMath.ARCP | FastMath.REASSOC


@cache
def numbers(dtype: ElementType, granted: FastMath) -> Array:
    """Without those about which the `granted` flags promise nothing."""
    if dtype.is_bool:
        return np.array([False, True])
    if dtype.is_integer:
        low, high = dtype.limits
        whole = [
            0,
            1,
            2,
            -1,
            3,
            0,
            1,
            4,
            -2,
            7,
            dtype.bits - 1,
            dtype.bits,
            high,
            low,
            high // 2 + 1,
        ]
        return np.array([n for n in whole if low <= n <= high], dtype.numpy)
    values: list[complex] = [0.0, 1.0, -0.0, 2.0, -1.0, 3.0, 0.5, 0.0, 1.0, 0.1, -2.5, 7.0]
    values += [1j, 1 - 2j] * dtype.is_complex
    if not granted & REORDERING and dtype.real.limits[1] == math.inf:
        values += [math.inf, -math.inf] * (FastMath.NINF not in granted)
        values += [math.nan] * (FastMath.NNAN not in granted)
    return np.array(values).astype(dtype.numpy)
