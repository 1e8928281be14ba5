"""The arithmetic of boxes, against listing their elements."""

from itertools import product

import numpy as np
import pytest

from hlo_opt_passes.analysis.boxes import before_reshape, common, steps


def boxes(shape):
    def ranges(n):
        return {range(*row) for row in product(range(n), range(n + 1), range(1, n + 1))} - {
            range(0)
        }

    return product(*map(ranges, shape))


def elements(shape, box):
    return tuple(np.arange(np.prod(shape)).reshape(shape)[np.ix_(*box)].flat)


def test_common():
    ranges = [steps(*row) for row in product(range(-3, 4), range(5), range(1, 5))]
    for a, b in product(ranges, repeat=2):
        assert list(common(a, b)) == [k for k, index in enumerate(a) if index in b]


@pytest.mark.parametrize(
    ("source", "shape"),
    [((12,), (4, 3)), ((2, 6), (3, 1, 4)), ((2, 2, 3), (12,)), ((3, 4), (6, 2))],
)
def test_before_reshape(source, shape):
    for box in boxes(shape):
        inner = before_reshape(source, shape, box)
        assert inner is None or elements(source, inner) == elements(shape, box)
    assert before_reshape(source, shape, tuple(map(range, shape))) == tuple(map(range, source))
