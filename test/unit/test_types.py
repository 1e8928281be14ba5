"""Element types and tensor types."""

import math
import pickle

import pytest

from hlo_opt import DYNAMIC, element_type, tensor
from hlo_opt.ir.types import opaque

HOLDS = """i8:i1 i8:i4 i16:ui8 ui8:ui4 f16:i8 bf16:ui8 f32:i16 f32:bf16 f32:f16 f64:f32 f64:ui32
    f16:f8E5M2 f16:f8E4M3FN bf16:f8E8M0FNU f8E4M3FN:f4E2M1FN f32:i1 complex<f32>:f32
    complex<f64>:complex<f32> i32:i32"""
LOSES = """i1:i8 i8:ui8 ui16:i8 i64:f16 f16:bf16 bf16:f16 f16:i16 bf16:i16 f32:i32 f64:i64
    f8E4M3FN:f8E5M2 f8E5M2FNUZ:f8E5M2 f8E4M3FNUZ:f4E2M1FN f16:f8E8M0FNU f8E8M0FNU:i1
    f64:complex<f32> complex<f32>:f64 i64:index tf32:f32 tf32:i16"""


@pytest.mark.parametrize("pair", HOLDS.split() + LOSES.split())
def test_holds(pair):
    wide, narrow = map(element_type, pair.split(":"))
    assert wide.holds(narrow) == (pair in HOLDS.split())


@pytest.mark.parametrize(
    ("name", "limits"),
    [
        ("i1", (False, True)),
        ("i2", (-2, 1)),
        ("ui4", (0, 15)),
        ("i64", (-(2**63), 2**63 - 1)),
        ("ui64", (0, 2**64 - 1)),
        ("bf16", (-math.inf, math.inf)),
        ("f8E5M2", (-math.inf, math.inf)),
        ("f8E4M3FN", (-448, 448)),
        ("f4E2M1FN", (-6, 6)),
        ("f8E8M0FNU", (2.0**-127, 2.0**127)),
    ],
)
def test_limits(name, limits):
    assert element_type(name).limits == limits


def test_equal_types_are_one_object():
    f32 = element_type("f32")
    for type in (tensor([2, DYNAMIC], f32), opaque("!stablehlo.token")):
        assert pickle.loads(pickle.dumps(type)) is type
    assert tensor([2], f32).with_shape([3]) is tensor((3,), f32)


def test_types_may_be_equal_where_an_extent_is_unknown():
    f32 = element_type("f32")
    loose = tensor([DYNAMIC, 3], f32)
    assert loose.may_equal(tensor([2, 3], f32))
    assert not loose.may_equal(tensor([2, 4], f32))
    assert not loose.may_equal(tensor([3], f32))
    assert not opaque("tuple<>").may_equal(opaque("!stablehlo.token"))
