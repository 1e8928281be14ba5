"""Constants become NumPy arrays and attributes again, bit for bit."""

import numpy as np
import pytest
from jaxlib.mlir import ir
from test_engine import local, rewrite

from hlo_opt import Graph, element_type, ops
from hlo_opt.ir.bindings import new_context
from hlo_opt.patterns import X

DTYPES = """i1 i2 ui2 i4 ui4 i8 ui8 i16 ui16 i32 ui32 i64 ui64 f4E2M1FN f6E2M3FN f6E3M2FN f8E3M4
    f8E4M3 f8E4M3FN f8E4M3FNUZ f8E4M3B11FNUZ f8E5M2 f8E5M2FNUZ f8E8M0FNU bf16 f16 f32 f64
    complex<f32> complex<f64>"""


def read(text, ask=lambda node: node.value):
    with new_context():
        module = ir.Module.parse(text)
        return ask(next(Graph(module).nodes()))


def program(value, type, op="stablehlo"):
    body = f"%r = {op}.constant {value} : {type}\nreturn %r : {type}"
    return f"func.func @main() -> {type} {{ {body} }}"


def written(values, dtype, shape):
    type = f"tensor<{''.join(f'{n}x' for n in shape)}{dtype}>"
    text = f"""func.func @main(%x: {type}) -> {type} {{
        %r = stablehlo.reshape %x : ({type}) -> {type}
        return %r : {type} }}"""
    return rewrite(text, local(ops.reshape(X), lambda: ops.constant(values, dtype, shape)))


def random_bits(dtype, shape):
    count = int(np.prod(shape)) * dtype.numpy.itemsize
    raw = np.random.default_rng(0).integers(2 ** min(dtype.bits, 8), size=count, dtype=np.uint8)
    return raw.view(dtype.numpy).reshape(shape)


def assert_same(a, b):
    assert (a.dtype, a.shape) == (b.dtype, b.shape)
    assert a.tobytes() == b.tobytes()


@pytest.mark.parametrize("name", DTYPES.split())
def test_every_type_round_trips(name):
    dtype = element_type(name)
    # MLIR prints more than 100 elements in hexadecimal.
    for shape in [(), (1,), (2, 0), (9, 11), (3, 167)]:
        values = random_bits(dtype, shape)
        assert_same(read(written(values, dtype, shape)), values)
    columns = random_bits(dtype, (2, 3)).T
    assert_same(read(written(columns, dtype, (3, 2))), columns)


@pytest.mark.parametrize("name", DTYPES.split())
def test_a_splat_is_never_expanded(name):
    dtype = element_type(name)
    one = np.ones((), dtype.numpy)
    text = written(one, dtype, (100_000, 100_000))
    assert read(text).strides == (0, 0)
    assert_same(read(text, lambda node: node.attrs["value"].splat), one)


@pytest.mark.parametrize("name", ["f8E5M2", "bf16", "f16", "f32", "f64", "complex<f32>"])
def test_special_floats_survive(name):
    dtype = element_type(name)
    values = np.array([np.nan, np.inf, -np.inf, -0.0, 0.0, dtype.finfo.smallest_subnormal])
    for part in (values, values[3:5], values[:1]):
        assert_same(read(written(part, dtype, part.shape)), part.astype(dtype.numpy))


@pytest.mark.parametrize("name", ["i1", "i4", "i8", "bf16", "f32", "complex<f32>"])
@pytest.mark.parametrize("op", ["stablehlo", "arith"])
def test_a_resource_is_read(name, op):
    values = random_bits(element_type(name), (2, 3))
    blob = f'w: "0x08000000{values.tobytes().hex()}"'
    text = program("dense_resource<w>", f"tensor<2x3x{name}>", op)
    assert_same(read(f"{text} {{-# dialect_resources: {{ builtin: {{ {blob} }} }} #-}}"), values)


@pytest.mark.parametrize("value", ["dense_resource<__elided__>", "sparse<[[0]], [1.0]>"])
def test_what_cannot_be_read_is_none(value):
    assert read(program(value, "tensor<2xf32>")) is None


def test_quantised_constants_have_no_values_and_differ_by_type():
    types = [f"tensor<2x!quant.uniform<i8:f32, {scale}>>" for scale in (0.5, 2.0)]
    constant = '"stablehlo.constant"() {value = dense<1> : tensor<2xi8>} : () ->'
    text = f"func.func @main() {{ {constant} {types[0]}\n{constant} {types[1]}\nreturn }}"
    assert read(text) is None
    assert read(text, lambda node: node.attrs != node.region.nodes[1].attrs)
