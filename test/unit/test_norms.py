"""Normalisations and reductions against NumPy in float64.

The equivalence checker takes these lowerings for the calls' meaning, so only this checks them.
"""

import numpy as np
import pytest
from running import run

from hlo_opt import element_type

SHAPE = (7, 3, 8)
cases = pytest.mark.parametrize
both_shapes = cases("dynamic", [False, True], ids=["static", "dynamic"])
both_means = cases("mean", [0, 3000])


def data(shape, dtype="f32", mean=0, deviation=1, seed=0):
    values = np.random.default_rng(seed).normal(mean, deviation, shape)
    return np.asarray(values).astype(element_type(dtype).numpy)


def spell(shape, dtype, dynamic):
    names = ["i1", "i8", "ui8", "i32", "f8E4M3FN", "f16", "bf16", "f32", "f64", "complex<f32>"]
    name = next(name for name in names if element_type(name).numpy == dtype)
    return f"tensor<{''.join('?x' if dynamic and n != 1 else f'{n}x' for n in shape)}{name}>"


@pytest.fixture
def check(cli, program):
    """Lowers one call and runs it. It must be within `error` and the result's own rounding."""

    def check(target, attrs, inputs, expected, dynamic=False, error=2e-6, to=None, loose=None):
        dtype = element_type(to).numpy if to else inputs[0].dtype
        types = [spell(array.shape, array.dtype, dynamic) for array in inputs]
        result = spell(np.shape(expected), dtype, dynamic if loose is None else loose)
        names = [f"%a{i}" for i in range(len(inputs))]
        program.write_text(f"""
            func.func @main({", ".join(map("{}: {}".format, names, types))}) -> {result} {{
              %0 = stablehlo.custom_call @{target}({", ".join(names)}) {{{attrs}}}
                : ({", ".join(types)}) -> {result}
              return %0 : {result}
            }}""")
        code, out, err = cli(program, "--lower-custom-calls")
        assert (code, err) == (0, "")
        [actual] = run(out, *inputs)
        assert (actual.shape, actual.dtype) == (np.shape(expected), dtype)
        kind = element_type(result[len("tensor<") : -1].lstrip("0123456789?x"))
        rounding = float(kind.finfo.eps) if kind.real.is_float else 0
        np.testing.assert_allclose(wide(actual), wide(expected), rtol=rounding, atol=error)

    return check


def wide(array):
    return np.asarray(array).astype(np.complex128 if np.iscomplexobj(array) else np.float64)


def norm(target, x, dims, scale=1, offset=0, epsilon=None):
    x, is_layer = wide(x), target == "layer_norm"
    if epsilon is None:
        epsilon = 1e-5 if is_layer else 1e-6
    if is_layer:
        y = (x - x.mean(dims, keepdims=True)) / np.sqrt(x.var(dims, keepdims=True) + epsilon)
    else:
        y = x / np.sqrt((x**2).mean(dims, keepdims=True) + epsilon)
    return wide(scale) * y + wide(offset)


def softmax(target, x, axis):
    logs = wide(x) - np.logaddexp.reduce(wide(x), axis, keepdims=True)
    return np.exp(logs) if target == "softmax" else logs


both_norms = cases("target", ["layer_norm", "rms_norm"])
both_softmaxes = cases("target", ["softmax", "log_softmax"])
REDUCTIONS = {"sum": np.sum, "mean": np.mean, "max": np.max, "min": np.min, "variance": np.var}
all_reductions = cases("name", REDUCTIONS)

# An f32 near 3000 is rounded to 2.4e-4, and so is the mean. E[x²] - mean² is off by about 1.
ERROR = {0: 2e-6, 3000: 2e-3}


@both_norms
@both_shapes
@both_means
@cases(
    ("attrs", "dims", "shape", "weights"),
    [
        ("", (2,), (), ""),
        ("", (2,), (8,), "scale"),
        ("", (1, 2), (3, 8), "scale offset"),
        ("has_scale = false", (2,), (8,), "offset"),
        ("axis = 0", (0,), (7,), "scale offset"),
        ("axis = -2", (1,), (3,), "scale offset"),
        ("axis = 1", (1,), (3, 1), "scale offset"),
        ("axis = 2", (2,), (1, 1, 8), "scale offset"),
        ("normalized_shape = array<i64: 3, 8>", (1, 2), (3, 8), "scale"),
        ("normalized_shape = 8, axis = -1, num_normalized_dims = 1", (2,), (), ""),
        ("num_normalized_dims = 3", (0, 1, 2), SHAPE, "scale offset"),
    ],
)
def test_norm_dimensions(check, target, dynamic, mean, attrs, dims, shape, weights):
    x = data(SHAPE)
    x = x / x.std(dims, keepdims=True) + mean  # By chance, a short row may be nearly constant.
    given = {name: data(shape, seed=len(name)) for name in weights.split()}
    aligned = [n if d in dims else 1 for d, n in enumerate(SHAPE)]
    expected = norm(target, x, dims, **{name: w.reshape(aligned) for name, w in given.items()})
    check(target, attrs, [x, *given.values()], expected, dynamic, ERROR[mean])


@both_norms
@cases(
    ("attrs", "epsilon"),
    [
        ("", None),
        ("epsilon = 0.0", 0),
        ("eps = 0.25 : f16", 0.25),
        ("epsilon = 0.25 : bf16", 0.25),
        ("epsilon = dense<0.25> : tensor<bf16>", 0.25),
        ("epsilon = 1.0e-3 : f32, eps = 1.0e-3 : f64", 1e-3),
        ("api_version = 4 : i32, backend_config = {eps = 1.0e-3 : f32}", 1e-3),
        ("mhlo.backend_config = {epsilon = 1.0e-3}", 1e-3),
        (r'backend_config = "{\"epsilon\": \"1E-3\", \"axis\": null}"', 1e-3),
        (r'epsilon = 1.0e-3 : f32, mhlo.backend_config = "{\"epsilon\": 0.001}"', 1e-3),
    ],
)
def test_epsilon(check, target, attrs, epsilon):
    x = data(SHAPE, deviation=1e-3)
    check(target, attrs, [x], norm(target, x, 2, epsilon=epsilon))


@both_norms
@both_shapes
@cases("count", [0, 1, 2])
def test_epsilon_at_run_time(check, target, dynamic, count):
    x, weights = data(SHAPE), [data(8, seed=seed) for seed in range(count)]
    expected = norm(target, x, 2, *weights, epsilon=0.5)
    check(target, "epsilon = 9.0", [x, *weights, np.array(0.5)], expected, dynamic)


@both_norms
@cases(
    ("dtype", "weights", "to", "error"),
    [
        ("f16", "f32", "f16", 1e-5),
        ("bf16", "bf16", "bf16", 1e-5),
        ("bf16", "f16", "f32", 1e-5),
        ("f8E4M3FN", "f32", "bf16", 1e-5),
        ("i32", "f32", "f32", 1e-5),
        ("f64", "f32", "f64", 1e-13),
    ],
)
def test_norm_types(check, target, dtype, weights, to, error):
    x, scale = data((2, 256), dtype, deviation=100), data(256, weights, seed=1)
    check(target, "", [x, scale], norm(target, x, 1, scale), error=error, to=to)


@both_softmaxes
@both_shapes
@both_means
@cases(("attrs", "axis"), [("", 2), ("axis = 0", 0), ("axis = -2 : si32", 1), ('dim = "1"', 1)])
def test_softmax(check, target, dynamic, mean, attrs, axis):
    x = data(SHAPE, mean=mean)
    check(target, attrs, [x], softmax(target, x, axis), dynamic)


@both_softmaxes
@cases("dtype", ["f16", "bf16", "f64"])
def test_softmax_types(check, target, dtype):
    x = data((2, 512), dtype)
    check(target, "", [x], softmax(target, x, 1), error=1e-13 if dtype == "f64" else 1e-7)


@both_softmaxes
def test_masked_rows(check, target):
    x = np.array([[-np.inf, 1, 2], [-np.inf] * 3, [-3e38, -3e38, -np.inf]], np.float32)
    first, half = softmax("log_softmax", x[0], 0), np.log(0.5)
    logs = np.array([first, [np.nan] * 3, [half, half, -np.inf]])
    check(target, "", [x], np.exp(logs) if target == "softmax" else logs)


@all_reductions
@both_shapes
@both_means
@cases(
    ("attrs", "dims", "keep"),
    [
        ("", None, False),
        ("dimensions = array<i64>, keepdim = true", None, True),
        ("dimensions = dense<[-1, 0]> : tensor<2xi64>, keepdims = 1", (0, 2), True),
        ("dimensions = 1, axis = [-2], keepdim = false", 1, False),
        (r'backend_config = "{\"dimensions\": [2.0, \"1\"], \"keepdim\": \"True\"}"', (1, 2), True),
    ],
)
def test_reduction(check, name, dynamic, mean, attrs, dims, keep):
    x = data(SHAPE, mean=mean)
    expected = REDUCTIONS[name](wide(x), dims, keepdims=keep)
    terms = x.size // expected.size if name == "sum" else 1
    error = 0 if name in ("max", "min") else ERROR[mean] * terms
    check(f"reduce_{name}", attrs, [x], expected, dynamic, error)


@all_reductions
@cases("dtype", ["f16", "bf16", "f64"])
def test_long_reduction_does_not_stall(check, name, dtype):
    x = data(4096, dtype, mean=8)
    check(f"reduce_{name}", "", [x], REDUCTIONS[name](wide(x)), error=1e-10)


@all_reductions
def test_rank_0(check, name):
    x = data(())
    check(f"reduce_{name}", "keepdim = true", [x], REDUCTIONS[name](x), error=0)


@cases(
    ("name", "values", "dtype", "to", "expected"),
    [
        ("sum", [100, 100], "i8", "i8", -56),
        ("sum", [200, 200], "ui8", "i32", 400),
        ("sum", [2**30, 1], "i32", "i32", 2**30 + 1),
        ("sum", [1, 0, 1], "i1", "i32", 2),
        ("sum", [1 + 2j, 3j], "complex<f32>", "complex<f32>", 1 + 5j),
        ("mean", [1 + 2j, 3j], "complex<f32>", "complex<f32>", 0.5 + 2.5j),
        ("mean", [1, 2], "i32", "f32", 1.5),
        ("variance", [3 + 4j, -3 - 4j], "complex<f32>", "f32", 25),
        ("max", [-128, -127], "i8", "i8", -127),
        ("min", [255, 254], "ui8", "ui8", 254),
        ("max", [0, 1, 1], "i1", "i1", True),
        ("min", [1, 1], "i1", "i1", True),
        ("max", [-448, -416], "f8E4M3FN", "f8E4M3FN", -416),
        ("max", [-np.inf, -np.inf], "f32", "f32", -np.inf),
        ("min", [1, np.nan], "f32", "f32", np.nan),
        ("sum", [], "f32", "f32", 0),
        ("mean", [], "f32", "f32", np.nan),
        ("variance", [], "f32", "f32", np.nan),
        ("max", [], "f32", "f32", -np.inf),
        ("min", [], "i8", "i8", 127),
    ],
)
@both_shapes
def test_reduction_edges(check, name, values, dtype, to, expected, dynamic):
    x = np.array(values, element_type(dtype).numpy)
    check(f"reduce_{name}", "", [x], expected, dynamic, error=0, to=to)


@cases("target", ["layer_norm", "rms_norm", "softmax", "log_softmax"])
@cases("shape", [(0, 4), (4, 0)])
def test_empty(check, target, shape):
    check(target, "", [data(shape)], np.zeros(shape))


@both_shapes
def test_result_more_or_less_dynamic_than_x(check, dynamic):
    x = data(SHAPE)
    check("layer_norm", "", [x], norm("layer_norm", x, 2), dynamic, loose=not dynamic)
    check("reduce_max", "dimensions = [1]", [x], x.max(1), dynamic, loose=not dynamic)
