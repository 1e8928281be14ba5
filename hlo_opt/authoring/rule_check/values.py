"""The element types, shapes and numbers on which rules tend to go wrong."""

import math
from functools import cache

import numpy as np

from hlo_opt.authoring.rule_check.dice import Dice
from hlo_opt.ir.constants import Array
from hlo_opt.ir.types import ElementType, element_type
from hlo_opt.rewrite.rule import FastMath

REORDERING = FastMath.ARCP | FastMath.REASSOC
_COMMON = "f32 i32 f32 i1 ui8 i8 bf16 f16 f64 i64 ui32 complex<f32> f32 i32 i1"
DTYPES = [element_type(name) for name in f"{_COMMON} ui64 i4 f8E4M3FN".split()]
INDEX_DTYPES = [element_type(name) for name in ("i32", "i32", "i64", "ui8", "i8", "ui32")]
BOOL, I32, I64 = map(element_type, ("i1", "i32", "i64"))


@cache
def kind_of(dtype: ElementType) -> str:
    """NumPy's letter: b, i, u, f or c."""
    kinds = dtype.is_bool, dtype.is_signed, dtype.is_unsigned, dtype.is_float, True
    return "biufc"[kinds.index(True)]


def dtype_of(dice: Dice, kinds: str = "biufc") -> ElementType:
    return dice.pick(*_of_kinds(kinds))


@cache
def _of_kinds(kinds: str) -> list[ElementType]:
    return [dtype for dtype in DTYPES if kind_of(dtype) in kinds]


def extent(dice: Dice) -> int:
    return dice.pick(1, 2, 2, 3, 2, 3, 1, 4, 2, 3, 1, 2, 3, 2, 4, 0)


def shape_of(dice: Dice) -> list[int]:
    """Often with equal extents, where a wrong permutation still has the right type."""
    is_cube, rank = dice.one_in(3), dice.pick(0, 1, 1, 2, 2, 2, 3, 3, 3, 4)
    return [2 if is_cube else extent(dice) for _ in range(rank)]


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
