"""The inputs on which rules tend to go wrong."""

import math
from collections.abc import Iterator
from functools import cache

import numpy as np

from hlo_opt.check.inputs import Draw, Inputs
from hlo_opt.ir.constants import Array
from hlo_opt.ir.types import ElementType
from hlo_opt.rewrite.rule import FastMath

REORDERING = FastMath.ARCP | FastMath.REASSOC
MATRICES, MAX_ROUNDS = 3, 6


@cache
def numbers(dtype: ElementType, granted: FastMath) -> Array:
    """The pool of special values of a type, without those that the `granted` flags rule out."""
    if dtype.is_bool:
        return np.array([False, True])
    if dtype.is_integer:
        low, high = dtype.limits
        small = [0, 1, 2, -1, 3, 0, 1, 4, -2, 7]
        edges = [dtype.bits - 1, dtype.bits, high, low, high // 2 + 1]
        return np.array([n for n in small + edges if low <= n <= high], dtype.numpy)
    values: list[complex] = [0.0, 1.0, -0.0, 2.0, -1.0, 3.0, 0.5, 0.0, 1.0, 0.1, -2.5, 7.0]
    values += [1j, 1 - 2j] * dtype.is_complex
    if not granted & REORDERING and dtype.real.limits[1] == math.inf:
        values += [math.inf, -math.inf] * (FastMath.NINF not in granted)
        values += [math.nan] * (FastMath.NNAN not in granted)
    return np.array(values).astype(dtype.numpy)


def usual(inputs: Inputs, granted: FastMath, rounds: int) -> Iterator[Draw]:
    """Starts with the numbers that generated constants use, so that arguments can equal them."""
    for _ in range(min(rounds, MAX_ROUNDS) if inputs.types else 0):
        arrays = []
        for index, type in enumerate(inputs.types):
            pool = numbers(type.dtype, granted)
            pool = pool[pool != 0] if index in inputs.divisors else pool
            if index in inputs.loop_bounds:  # A loop might never end.
                pool = np.arange(4).astype(pool.dtype)
            arrays.append(np.asarray(inputs.random.choice(pool, type.shape), pool.dtype))
        yield Draw("special values", arrays)
    yield from inputs.usual(rounds)


def well_conditioned(inputs: Inputs) -> Iterator[Draw]:
    """Ordinary values, for ops whose results are undefined on many others.

    A square matrix has a dominant, positive diagonal. It is not symmetric: its triangles differ.
    """
    for _ in range(MATRICES):
        arrays = inputs.model_like().arrays
        for index, type in enumerate(inputs.types):
            if type.dtype.real.is_float and type.rank > 1 and type.shape[-1] == type.shape[-2]:
                size = type.shape[-1]
                real, imaginary = inputs.random.uniform(-0.5, 0.5, (2, *type.shape))
                rest = real + 1j * imaginary if type.dtype.is_complex else real
                matrix = np.where(np.eye(size), 2 + real, rest / max(size, 1))
                arrays[index] = matrix.astype(type.dtype.numpy)
        yield Draw("well-conditioned values", arrays)


def allowed(draws: Iterator[Draw], granted: FastMath) -> Iterator[Draw]:
    """The draws that the fast-math flags allow. None is a model's, so all count as far-fetched."""
    for draw in draws:
        overflows = draw.only_exact and granted & (FastMath.NNAN | FastMath.NINF)
        # A type without infinities has NaN in their place.
        has_nan = FastMath.NNAN in granted and not all((x == x).all() for x in draw.arrays)
        if not overflows and not has_nan:
            yield draw._replace(is_far_fetched=True)
