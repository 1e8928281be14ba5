"""Target files: their errors, and what the shipped ones claim about the real compilers."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from hlo_opt.check.engines import _load, _run
from hlo_opt.check.worker import CannotCheck, Worker

SECONDS = 120
MAXIMUM = """({{ ^bb0(%x: tensor<{0}>, %y: tensor<{0}>):
  %z = stablehlo.maximum %x, %y : tensor<{0}>
  stablehlo.return %z : tensor<{0}> }})"""
BYTES, ZERO = np.array([1, 127, 3, 2], np.int8), np.array(0, np.int8)
FLOATS = np.array([[4, 2], [2, 10]], np.float32)

# Each is the body of a function from %a and %b to %0, its inputs and its result.
PROMOTED = (
    f"""%0 = "stablehlo.reduce"(%a, %b) <{{dimensions = array<i64: 0>}}> {MAXIMUM.format("i32")}
      : (tensor<4xi8>, tensor<i8>) -> tensor<i32>""",
    [BYTES, ZERO],
    np.array(127, np.int32),
)
UNARY_EINSUM = (
    '%0 = stablehlo.unary_einsum %a, config = "ab->b" : (tensor<2x2xf32>) -> tensor<2xf32>',
    [FLOATS],
    FLOATS.sum(0),
)
UNSIGNED_WINDOW = (
    f"""%x0 = stablehlo.bitcast_convert %a : (tensor<4xi8>) -> tensor<4xui8>
    %zero = stablehlo.constant dense<0> : tensor<ui8>
    %r = "stablehlo.reduce_window"(%x0, %zero) <{{window_dimensions = array<i64: 4>,
      padding = dense<[[3, 0]]> : tensor<1x2xi64>}}> {MAXIMUM.format("ui8")}
      : (tensor<4xui8>, tensor<ui8>) -> tensor<4xui8>
    %0 = stablehlo.convert %r : (tensor<4xui8>) -> tensor<4xi32>""",
    [np.array([1, 5, -56, 7], np.int8)],
    np.array([1, 5, 200, 200], np.int32),
)
CHOLESKY = (
    "%0 = stablehlo.cholesky %a, lower = true : tensor<2x2xf32>",
    [FLOATS],
    np.linalg.cholesky(FLOATS),
)
FFT = (
    """%z = stablehlo.fft %a, type = RFFT, length = [2, 3]
      : (tensor<2x3xf32>) -> tensor<2x2xcomplex<f32>>
    %0 = stablehlo.abs %z : (tensor<2x2xcomplex<f32>>) -> tensor<2x2xf32>""",
    [grid := np.array([[1, 2, 4], [8, 3, 5]], np.float32)],
    np.abs(np.fft.rfft2(grid)).astype(np.float32),
)
LONE_WINDOW = (
    """%0 = stablehlo.convolution(%a, %b) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1],
      window = {stride = [2, 2], pad = [[1, 1], [1, 1]]}
      {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
      : (tensor<1x1x2x2xf32>, tensor<1x1x3x3xf32>) -> tensor<1x1x1x1xf32>""",
    [FLOATS[None, None], np.ones([1, 1, 3, 3], np.float32)],
    np.full([1, 1, 1, 1], FLOATS.sum()),
)
LONE_REDUCTION = (
    f"""%0 = "stablehlo.reduce_window"(%a, %b) <{{window_dimensions = array<i64: 3>,
      window_strides = array<i64: 2>}}> {MAXIMUM.format("i8")}
      : (tensor<4xi8>, tensor<i8>) -> tensor<1xi8>""",
    [np.array([1, 5, 3, 9], np.int8), ZERO],
    np.array([5], np.int8),
)
COMPLEX_PAD = (
    """%z = stablehlo.complex %a, %a : tensor<2xcomplex<f32>>
    %c = stablehlo.constant dense<(3.0, 4.0)> : tensor<complex<f32>>
    %p = stablehlo.pad %z, %c, low = [1], high = [0], interior = [0]
      : (tensor<2xcomplex<f32>>, tensor<complex<f32>>) -> tensor<3xcomplex<f32>>
    %0 = stablehlo.abs %p : (tensor<3xcomplex<f32>>) -> tensor<3xf32>""",
    [FLOATS[0]],
    np.array([5, 32**0.5, 8**0.5], np.float32),
)
RESET_CARRY = (
    """%ten = stablehlo.constant dense<10.0> : tensor<f32>
    %one = stablehlo.constant dense<1.0> : tensor<f32>
    %w:2 = stablehlo.while(%step = %a, %sum = %b) : tensor<f32>, tensor<f32>
    cond {
      %go = stablehlo.compare LT, %sum, %ten : (tensor<f32>, tensor<f32>) -> tensor<i1>
      stablehlo.return %go : tensor<i1>
    } do {
      %next = stablehlo.add %sum, %step : tensor<f32>
      stablehlo.return %one, %next : tensor<f32>, tensor<f32>
    }
    %0 = stablehlo.negate %w#1 : tensor<f32>""",
    [np.array(2.5, np.float32), np.array(3, np.float32)],
    np.array(-10.5, np.float32),
)
needs_iree = pytest.mark.skipif(not find_spec("iree"), reason="IREE is not installed")
CLAIMS = [
    pytest.param("xla", *PROMOTED, id="xla-promoted"),
    pytest.param("xla", *UNARY_EINSUM, id="xla-unary-einsum"),
    pytest.param("iree", *UNSIGNED_WINDOW, id="iree-unsigned-window", marks=needs_iree),
    pytest.param("iree", *CHOLESKY, id="iree-cholesky", marks=needs_iree),
    pytest.param("iree", *FFT, id="iree-fft", marks=needs_iree),
    pytest.param("iree", *LONE_WINDOW, id="iree-lone-window", marks=needs_iree),
    pytest.param("iree", *LONE_REDUCTION, id="iree-lone-reduction", marks=needs_iree),
    pytest.param("iree", *COMPLEX_PAD, id="iree-complex-pad", marks=needs_iree),
    pytest.param("iree", *RESET_CARRY, id="iree-reset-carry", marks=needs_iree),
]


def type_of(x):
    return f"tensor<{''.join(f'{n}x' for n in x.shape)}{x.dtype.kind}{8 * x.itemsize}>"


@pytest.fixture(scope="module")
def worker():
    """A compiler may crash on what it does not take."""
    with Worker() as running:
        yield running


@pytest.mark.parametrize(("target", "body", "inputs", "expected"), CLAIMS)
def test_claim(cli, program, worker, target, body, inputs, expected):
    arguments = ", ".join(f"%{c}: {type_of(x)}" for c, x in zip("ab", inputs, strict=False))
    result = type_of(expected)
    program.write_text(f"func.func @main({arguments}) -> {result} {{{body} return %0 : {result}}}")

    assert cli(program, f"--pipeline=check-target{{target={target}}}").code == 1
    with pytest.raises(CannotCheck):
        worker.call(SECONDS, _load, "before", target, program.read_bytes())

    code, out, err = cli(program, f"--pipeline=precompile{{target={target}}}")
    assert code == 0, err
    worker.call(SECONDS, _load, "after", target, out.encode())
    np.testing.assert_allclose(worker.call(SECONDS, _run, "after", inputs)[0], expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (b"", "a target file starts with `version = 1`"),
        (b"version = 2", "it has version 2, but this hlo-opt reads version 1"),
        (b"version = 1\nops = [", "mine.toml: Invalid value"),
        (b"version = 1\nform = []", "unknown key 'form'; did you mean 'forms'?"),
        (b"version = 1\nops = 'stablehlo.add'", "'ops' must be a list of strings"),
        (b"version = 1\nops = ['!stablehlo.revers']", "did you mean 'stablehlo.reverse'?"),
        (b"version = 1\nforms = ['!dot-algoritm']", "did you mean 'dot-algorithm'?"),
        (b"version = 1\nforms = ['!unsinged-*']", "'unsinged-*' matches no form"),
        (b"version = 1\nelement_types = ['!float64']", "unknown element type 'float64'"),
        (b"version = 1\nextends = 'ire'", "mine.toml: unknown target 'ire'; did you mean 'iree'?"),
        (b"version = 1\nextends = 'mine.toml'", "the target extends itself"),
    ],
)
def test_bad_file(cli, program, text, problem):
    Path("mine.toml").write_bytes(text)
    code, _, err = cli(program, "--pipeline=check-target{target=mine.toml}")
    assert code == 2
    assert problem in err


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_from_windows(cli, program, encoding):
    text = "version = 1\r\nops = ['!stablehlo.negate']\r\n"
    Path("mine.toml").write_bytes(text.encode(encoding))
    code, _, err = cli(program, "--pipeline=check-target{target=mine.toml}")
    assert code == 1
    assert "does not take stablehlo.negate (2 places)" in err


LOPSIDED = """
from hlo_opt import expansion, form
from hlo_opt.ops import add
from hlo_opt.patterns import X, Y

@form(add(X, Y))
def negated_addend(y):
    return y.op == "stablehlo.negate"

@expansion(negated_addend)
def subtract_instead(x, y):
    return x - y.operands[0]
"""


@pytest.mark.parametrize("operands", ["%t, %n", "%n, %t"])
def test_form_and_its_expansion_see_both_orders(cli, program, operands):
    Path("lopsided.py").write_text(LOPSIDED)
    Path("mine.toml").write_text("version = 1\nforms = ['!negated-addend']")
    program.write_text(f"""func.func @main(%x: tensor<f32>, %y: tensor<f32>) -> tensor<f32> {{
      %t = stablehlo.tanh %x : tensor<f32>
      %n = stablehlo.negate %y : tensor<f32>
      %0 = stablehlo.add {operands} : tensor<f32>
      return %0 : tensor<f32>
    }}""")
    code, _, err = cli(program, "--load-plugin=lopsided.py", "--check-target=target=mine.toml")
    assert code == 1
    assert "form 'negated-addend'" in err
    code, out, err = cli(program, "--load-plugin=lopsided.py", "--expand=target=mine.toml")
    assert "stablehlo.subtract %0, %arg1" in out, err
