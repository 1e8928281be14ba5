"""Every builder makes an op that verifies, and whose pattern gives its arguments back."""

import pytest
from jaxlib.mlir import ir
from test_engine import local, rewrite

from hlo_opt import (
    ConvDimensions,
    DotDimensions,
    GatherDimensions,
    ScatterDimensions,
    build,
    element_type,
    lowering,
    ops,
    patterns,
    region,
    tensor,
)
from hlo_opt.rewrite.schema import OPS

F32, F64, I8, I32, I64 = map(element_type, ["f32", "f64", "i8", "i32", "i64"])
SOURCE = """func.func @main(%x: tensor<?x3xf32>) {
  stablehlo.custom_call @seed(%x) : (tensor<?x3xf32>) -> ()
  return
}"""


def f(*shape):
    return ops.iota(shape, F32, 0) if shape else ops.constant(1, F32)


def i(*shape):
    return ops.constant(1, I32, shape)


def plus():
    return ops.combiner(ops.add, F32)


def less():
    return ops.combiner(lambda a, b: ops.compare(a, b, "LT"), F32)


def accuracy():
    mode = "#stablehlo.result_accuracy_mode<HIGHEST>"
    return ir.Attribute.parse(f"#stablehlo.result_accuracy<mode = {mode}>")


def built(make):
    """A program that keeps what `make` builds from a dynamic matrix."""

    def plant(x):
        target = {"call_target_name": ir.StringAttr.get("keep")}
        build("stablehlo.custom_call", make(x).results, [x.type], target)
        return []

    seed = patterns.any_of("stablehlo.custom_call")(patterns.X)
    start = local(seed, lambda root, x: None if root.results else plant(x), lowering, dynamic=True)
    return rewrite(SOURCE, start)


CONV = ConvDimensions(0, 3, (1, 2), 2, 3, (0, 1), 0, 3, (1, 2))
FLOATS = """abs_ real imag ceil floor negate round_nearest_afz round_nearest_even sign is_finite"""
APPROXIMATE = """cbrt cosine exponential exponential_minus_one log log_plus_one logistic rsqrt sine
    sqrt tan tanh"""
INTEGERS = """add and_ maximum minimum multiply or_ xor divide power remainder shift_left
    shift_right_arithmetic shift_right_logical subtract"""
ARGUMENTS = {
    "dynamic_conv": lambda: (
        *(f(1, 4, 4, 2), f(2, 2, 2, 3), i(2, 2), f(1, 5, 5, 3).type, CONV),
        *((1, 1), (1, 1), (1, 1), (False, False), 1, 1, ("HIGH", "HIGH")),
    ),
    "dynamic_gather": lambda: (f(4), i(3), i(1), f(3).type, ((), (0,), (), (), (0,), 1), True),
    **dict.fromkeys(FLOATS.split(), lambda: (f(2),)),
    **dict.fromkeys(APPROXIMATE.split(), lambda: (f(2), accuracy())),
    **dict.fromkeys(INTEGERS.split(), lambda: (i(2), i(2))),
    **dict.fromkeys(["count_leading_zeros", "not_", "popcnt"], lambda: (i(2),)),
    **dict.fromkeys(["atan2", "complex_"], lambda: (f(2), f(2))),
    "convert": lambda: (f(2), I8),
    "uniform_quantize": lambda: (f(2), element_type("!quant.uniform<i8:f32, 5.000000e-01>")),
    "bitcast_convert": lambda: (f(2), I8),
    "reduce_precision": lambda: (f(2), 5, 10),
    "compare": lambda: (f(2), f(2), "GE", "TOTALORDER"),
    "select": lambda: (ops.is_finite(f(2)), f(2), f(2)),
    "clamp": lambda: (f(), f(2), f()),
    "iota": lambda: ((2, 3), I32, 1),
    "reshape": lambda: (f(6), (2, 3)),
    "transpose": lambda: (f(2, 3, 4), (1, 2, 0)),
    "broadcast_in_dim": lambda: (f(3), (2, 3), (1,)),
    "broadcast": lambda: (f(3), (4, 2)),
    "reverse": lambda: (f(3, 2), (1,)),
    "slice_": lambda: (f(9), (1,), (8,), (3,)),
    "pad": lambda: (f(3, 0), f(), (-1, 1), (2, 1), (2, 3)),
    "concatenate": lambda: ((f(2, 1), f(2, 3)), 1),
    "dynamic_slice": lambda: (f(4, 5), (i(), i()), (2, 3)),
    "dynamic_update_slice": lambda: (f(4, 5), f(2, 2), (i(), i())),
    "get_dimension_size": lambda: (f(2, 3), 1),
    "dynamic_reshape": lambda: (f(1), i(2), (-1, 1)),
    "dynamic_iota": lambda: (i(2), (-1, 1), F32, 1),
    "dynamic_broadcast_in_dim": lambda: (f(1, 1), i(2), (-1, 1), (0, 1), (0,), (1,)),
    "dot": lambda: (f(2, 3), f(3), F64, ("HIGH", "DEFAULT")),
    "dot_general": lambda: (
        f(2, 3, 4), f(4, 5, 3), F32, DotDimensions((1,), (2,), (2,), (0,)), ("HIGHEST",) * 2, None,
    ),
    "convolution": lambda: (
        f(1, 8, 7, 4), f(3, 2, 2, 6), F32, CONV, (2, 1), ((1, 0), (-1, 2)), (1, 2), (2, 1),
        (True, False), 2, 1, ("DEFAULT", "HIGH"),
    ),
    "cholesky": lambda: (f(3, 3), True),
    "triangular_solve": lambda: (f(3, 3), f(3, 2), True, False, True, "TRANSPOSE"),
    "fft": lambda: (f(2, 8), "RFFT", (8,)),
    "gather": lambda: (
        f(2, 5, 6), i(2, 4, 1), GatherDimensions((1,), (1,), (0,), (0,), (1,), 2), (1, 1, 3), True,
    ),
    "scatter": lambda: (
        (f(5, 3),), i(4, 1), (f(4, 3),), plus(), ScatterDimensions((1,), (0,), (), (), (0,), 1),
        True, True,
    ),
    "reduce": lambda: ((f(2, 3),), (f(),), (0,), ops.combiner(ops.add, F64)),
    "reduce_window": lambda: ((f(9),), (f(),), plus(), (3,), (2,), (2,), (3,), ((1, 2),)),
    "select_and_scatter": lambda: (f(4), f(2), f(), less(), plus(), (2,), (2,), ((0, 1),)),
    "sort": lambda: ((f(2, 3),), less(), 0, True),
    "while_": lambda: (
        (f(),), region([tensor((), F32)], ops.is_finite), region([tensor((), F32)], ops.sine),
    ),
    "if_": lambda: (ops.is_finite(f()), region([], f), region([], f)),
    "case": lambda: (i(), (region([], lambda: [f(), i()]), region([], lambda: [f(), i()]))),
    "tuple_": lambda: ((f(2), i()),),
    "get_tuple_element": lambda: (ops.tuple_([f(2), i()]), 1, tensor((), I32)),
}  # fmt: skip


def summary(value):
    """What can be compared between two contexts."""
    if isinstance(value, tuple):
        return tuple(map(summary, value))
    return [node.op for node in value.nodes] if hasattr(value, "nodes") else str(value)


def test_every_builder_has_a_case():
    covered = {getattr(ops, name).name for name in ARGUMENTS} | {"stablehlo.constant"}
    assert {definition.name for definition in OPS.values()} == covered


@pytest.mark.parametrize("name", ARGUMENTS)
def test_a_builder_and_its_pattern_agree(name):
    op, given, found = getattr(ops, name), [], []

    def make(x):
        arguments = ARGUMENTS[name]()
        given.append(summary(arguments))
        return op(*arguments)

    class Spy(type(patterns.ANY)):
        def match(self, value, match):
            found.append(summary(value))
            return True

    text = built(make)
    pattern = op(*[Spy()] * len(op.parameters))
    rewrite(text, local(pattern, lambda: None, dynamic=True, quantized=True, opaque=True))
    assert tuple(found[-len(op.parameters) :]) == given[0]


@pytest.mark.parametrize(
    ("make", "type"),
    [
        (lambda x: 1 - x * 2.0 / f(), "?x3xf32"),
        (lambda x: f() + f(2), "2xf32"),
        (lambda x: ~i(2) & 3 | 4 ^ i(2), "2xi32"),
        (lambda x: ops.select(ops.is_finite(x), 0, x), "?x3xf32"),
        (lambda x: ops.select(ops.is_finite(x), f(), 0), "?x3xf32"),
        (lambda x: ops.select(ops.is_finite(f()), f(), f(2)), "2xf32"),
        (lambda x: ops.reshape_to(x, [ops.extent_product(ops.extents(x))]), "?xf32"),
        (lambda x: ops.broadcast_to(x, [2, *ops.extents(x)], [1, 2]), "2x?x3xf32"),
        (lambda x: ops.ramp(ops.extents(x), I64, 1), "?x3xi64"),
        (lambda x: ops.concatenate([x, f(2, 3)], 0), "?x3xf32"),
        (lambda x: ops.reduce_with(ops.maximum, x, F32.limits[0], [1]), "?xf32"),
        (lambda x: ops.bitcast_convert(f(3, 2), F64), "3xf64"),
        (lambda x: ops.abs_(ops.complex_(f(2), 0)), "2xf32"),
        (lambda x: ops.fft(ops.complex_(f(5), 0), "IRFFT", [8]), "8xf32"),
        (lambda x: ops.reduce_window([f(2)], [f()], plus(), [3]), "0xf32"),
        (lambda x: ops.reduce_window([f()], [f()], plus(), [], padding=[]), "f32"),
        (lambda x: ops.convolution(f(1, 4, 4, 2), f(2, 2, 2, 3), F32, CONV), "1x3x3x3xf32"),
    ],
)
def test_builders_infer_types(make, type):
    assert f": (tensor<{type}>) ->" in built(make).partition("@keep")[2]
