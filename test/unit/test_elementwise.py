"""The formulas that stand in for elementwise functions, against NumPy."""

from pathlib import Path

import numpy as np
import pytest
from running import run

from hlo_opt.ir.types import element_type

TARGET = Path(__file__).parents[1] / "passes/expansions/Inputs/trigonometry.toml"
COUNT = 200
SPECIAL = [0.0, -0.0, 1.0, -1.0, 2.0, -3.0, 0.5, np.pi, -np.pi / 2, np.inf, -np.inf, np.nan]
FUNCTIONS = {
    "abs": np.abs,
    "atan2": np.arctan2,
    "cbrt": np.cbrt,
    "cosine": np.cos,
    "divide": np.divide,
    "exponential": np.exp,
    "exponential_minus_one": np.expm1,
    "log": np.log,
    "log_plus_one": np.log1p,
    "logistic": lambda z: 1 / (1 + np.exp(-z)),
    "power": np.power,
    "remainder": np.fmod,
    "rsqrt": lambda z: 1 / np.sqrt(z),
    "sine": np.sin,
    "sqrt": np.sqrt,
    "tan": np.tan,
    "tanh": np.tanh,
}
pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")


@pytest.fixture
def expanded(cli, program):
    """Runs one op after `precompile`, which must have replaced it."""

    def evaluate(op, dtype, *operands, result=None):
        given, wanted = (f"tensor<{operands[0].size}x{t}>" for t in (dtype, result or dtype))
        names = ["%x", "%y"][: len(operands)]
        program.write_text(
            f"""func.func @main({", ".join(f"{name}: {given}" for name in names)}) -> {wanted} {{
              %0 = stablehlo.{op} {", ".join(names)}
                : ({", ".join([given] * len(names))}) -> {wanted}
              return %0 : {wanted}
            }}""",
            encoding="utf-8",
        )
        code, text, err = cli(program, f"--precompile=target={TARGET}")
        assert code == 0, err
        assert text.count("stablehlo.") > 2
        return run(text, *operands)[0]

    return evaluate


def reals(dtype, seed):
    """Ordinary numbers, and numbers of every normal size."""
    random, info = np.random.default_rng(seed), element_type(dtype).finfo
    sizes = np.exp2(random.integers(info.minexp, info.maxexp - 1, COUNT).astype(float))
    spread = sizes * random.uniform(1, 2, COUNT) * random.choice([-1, 1], COUNT)
    return np.concatenate([random.normal(0, 3, COUNT), spread]).astype(info.dtype)


def assert_within(got, want, roundings):
    info = np.finfo(got.dtype)
    np.testing.assert_allclose(got, want.astype(got.dtype), roundings * info.eps, info.tiny)
    if got.dtype.kind == "f":
        assert (np.signbit(got) == np.signbit(want))[~np.isnan(want)].all()


@pytest.mark.parametrize(
    ("op", "dtype"),
    [(op, dtype) for op in ("sine", "cosine", "tan", "cbrt") for dtype in ("f32", "f64")]
    + [(op, "f64") for op in ("tanh", "exponential_minus_one", "log_plus_one")],
)
def test_functions_of_one_real(expanded, op, dtype):
    x = np.concatenate([reals(dtype, 0), SPECIAL], dtype=element_type(dtype).numpy)
    assert_within(expanded(op, dtype, x), FUNCTIONS[op](x.astype(float)), 4)


@pytest.mark.parametrize(
    ("op", "dtype", "roundings"),
    [("atan2", "f32", 4), ("atan2", "f64", 4), ("remainder", "f64", 0)],
)
def test_functions_of_two_reals(expanded, op, dtype, roundings):
    x, y = (
        np.concatenate([reals(dtype, seed), grid.ravel()], dtype=element_type(dtype).numpy)
        for seed, grid in enumerate(np.meshgrid(SPECIAL, SPECIAL))
    )
    assert_within(expanded(op, dtype, x, y), FUNCTIONS[op](x.astype(float), y), roundings)


@pytest.mark.parametrize("dtype", ["f32", "f64"])
def test_sine_peaks_at_exactly_one(expanded, dtype):
    x = np.array([0, 1e-10, np.pi, -2 * np.pi], element_type(dtype).numpy)
    assert expanded("cosine", dtype, x).tolist() == [1, 1, -1, 1]


@pytest.mark.parametrize("dtype", ["f32", "f64"])
def test_special_cases_of_power(expanded, dtype):
    x, y = (
        grid.ravel().astype(element_type(dtype).numpy) for grid in np.meshgrid(SPECIAL, SPECIAL)
    )
    assert_within(expanded("power", dtype, x, y), np.power(x.astype(float), y), 4)


@pytest.mark.parametrize("dtype", ["ui8", "ui32", "ui64"])
def test_integer_power_wraps_around(expanded, dtype):
    type = element_type(dtype)
    x, y = np.random.default_rng(0).integers(0, 2**type.bits, (2, COUNT), type.numpy)
    want = [pow(int(a), int(b), 2**type.bits) for a, b in zip(x, y, strict=True)]
    assert expanded("power", dtype, x, y).tolist() == want


@pytest.mark.parametrize("source", ["f16", "bf16", "f32", "f64"])
@pytest.mark.parametrize("dtype", ["i8", "ui16", "i32", "ui64"])
def test_convert_saturates(expanded, source, dtype):
    least, most = element_type(dtype).limits
    edges = [float(limit) * factor for limit in (least, most) for factor in (0.99, 1, 1.01)]
    x = np.array([*SPECIAL, *edges]).astype(element_type(source).numpy)
    want = [0 if np.isnan(v) else int(min(max(v, least), most)) for v in map(float, x)]
    assert expanded("convert", source, x, result=dtype).tolist() == want


@pytest.mark.parametrize("dtype", ["complex<f32>", "complex<f64>"])
@pytest.mark.parametrize("op", sorted(FUNCTIONS.keys() - {"remainder"}))
def test_complex_functions(expanded, op, dtype):
    type, random = element_type(dtype), np.random.default_rng(0)
    z, w = (random.normal(size=(2, 50)) + 1j * random.normal(size=(2, 50))).astype(type.numpy)
    operands = [z, w] if op in ("atan2", "divide", "power") else [z]
    function = {
        **FUNCTIONS,
        "atan2": lambda y, x: -1j * np.log((x + 1j * y) / np.sqrt(x * x + y * y)),
        "cbrt": lambda z: z ** (1 / 3),
    }[op]
    got = expanded(op, dtype, *operands, result=type.real if op == "abs" else type)
    assert_within(got, function(*(x.astype(complex) for x in operands)), 16)
