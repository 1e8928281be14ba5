"""Narrow floats and quantised weights stay near JAX's values, on the real compilers."""

import json
import re
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from commands import write
from running import exported, run

from hlo_opt import ResultsDiffer, optimize, register_graph_pass

RANDOM = np.random.default_rng(0)


def normal(*shape):
    return RANDOM.standard_normal(shape, np.float32) / np.float32(shape[0]) ** 0.5


TABLE, W, STACK, KERNEL = (
    normal(300, 64),
    normal(64, 64),
    normal(3, 64, 64) / 4,
    normal(3, 3, 8, 16),
)
OUTLIERS = W * np.where(np.arange(64) == 5, 36, 1).astype(np.float32)[:, None]
X, IDS = 4 * normal(16, 64), np.array([3, 299, 0, 17], np.int32)
X[:, 5] = 0
SEEN = np.arange(16)[:, None] > np.arange(16)  # The first row is all masked.


def attention(x, least):
    scores = x @ W @ x.T
    return (
        jax.nn.softmax(scores + jnp.where(SEEN, 0, least) + jnp.where(SEEN[:, :1], 0, least / 9))
        @ x
    )


def everything(x, ids):
    """In one program, as each takes a second to compile."""
    table, numbers = jnp.asarray(TABLE), ("NHWC", "HWIO", "NHWC")
    return [
        x @ W.T,
        x[:1] @ jnp.asarray(W + 1 / 64).T,
        x @ OUTLIERS,
        jnp.asarray(W * 2)[:48, 32:] @ x[:, :32].T,
        jnp.einsum("td,dhk->thk", x, jnp.asarray(W * 3).reshape(64, 4, 16)),
        jax.lax.scan(lambda y, w: (y + jnp.tanh(y @ w), None), x, STACK)[0],
        jax.lax.conv_general_dilated(
            x.reshape(2, 8, 8, 8), KERNEL, (1, 1), "SAME", dimension_numbers=numbers
        ),
        jnp.einsum("td,vd->tv", table[ids], table),
        jnp.asarray(TABLE.T.copy() * 2).T[ids],
        jnp.asarray(TABLE * 3)[ids[1]],
        attention(x, -1e30),
        attention(x, np.finfo(np.float32).min / 2),
        jax.nn.standardize(1000 * x.at[0].set(0), epsilon=1e-12) @ W,
    ]


TEXT, WANTED = exported(everything, X, IDS), everything(jnp.asarray(X), IDS)


def error(a, b):
    return np.linalg.norm(np.asarray(a, np.float64) - b) / np.linalg.norm(b)


@pytest.mark.parametrize(
    ("pipeline", "engine", "most", "share"),
    [
        pytest.param("convert-precision{to=f16},P", "iree", 2e-3, 0.55, marks=pytest.mark.iree),
        pytest.param("P,quantize-weights", "iree", 2e-2, 0.32, marks=pytest.mark.iree),
        pytest.param("quantize-weights{bits=4},P", "iree", 0.2, 0.25, marks=pytest.mark.iree),
        ("P,convert-precision{to=bf16}", "xla", 2e-2, 0.55),
        ("quantize-weights,convert-precision{to=f16},P", "xla", 2e-2, 0.32),
        ("quantize-weights{bits=8 group=16},P", "xla", 2e-2, 0.36),
    ],
)
def test_on_the_compiler(pipeline, engine, most, share):
    precompile = f"precompile{{target={engine}}}"
    result, whole = optimize(TEXT, pipeline.replace("P", precompile)), optimize(TEXT, precompile)
    errors = list(map(error, run(result.text, X, IDS, engine=engine), WANTED))
    assert [i for i, each in enumerate(errors) if not each < most] == [], errors
    assert result.report.after.constant_bytes < share * whole.report.after.constant_bytes


@pytest.mark.parametrize("lossy", ["convert-precision{to=f16}", "quantize-weights{bits=4}"])
def test_dynamic_shapes(lossy):
    def model(ids):
        return jax.nn.softmax(jnp.asarray(TABLE * 9)[ids] @ W)

    shape = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n"), np.int32)
    result = optimize(jax.export.export(jax.jit(model))(shape), lossy)
    assert 0 < error(result.call(IDS), model(IDS)) < 0.1


def nested(x):
    def outer(_, y):
        step = jnp.tanh(y @ W)
        return jax.lax.fori_loop(
            0, 2, lambda i, z: jax.lax.cond(i > 0, jnp.add, jnp.subtract, z, step * i), y
        )

    return jax.lax.fori_loop(0, 2, outer, x)


FRAGILE = {
    "sum of squares": lambda x: 40 * x * jax.lax.rsqrt(jnp.mean((80 * x) ** 2, -1, keepdims=True)),
    "mean as a dot": lambda x: (jnp.abs(x) * 2000) @ jnp.ones((64, 2)) / 64,
    "rounding by an offset": lambda x: jax.nn.gelu(3 * x, approximate=False),
    "countdown": lambda x: jax.lax.fori_loop(0, 3000, lambda _, t: t - 1, x[0]),
    "tiny variance": lambda x: x / jnp.sqrt(np.where(np.arange(64), 1e-8, 1).astype("f4")),
    "nested regions": nested,
}


@pytest.mark.parametrize("name", FRAGILE)
def test_what_f16_would_break(name):
    text = optimize(exported(FRAGILE[name], X), "optimize,convert-precision{to=f16}").text
    assert error(run(text, X, engine="xla")[0], FRAGILE[name](jnp.asarray(X))) < 2e-3


@pytest.mark.parametrize("lossy", ["convert-precision{to=f16}", "quantize-weights"])
def test_after_specialize(lossy):
    text = exported(lambda x: x @ W, jax.ShapeDtypeStruct(jax.export.symbolic_shape("n,64"), "f4"))
    assert not optimize(text, f"specialize{{sizes=4}},{lossy}").report.diagnostics
    [said, *_] = optimize(text, f"specialize{{sizes=4,8}},{lossy}").report.diagnostics
    assert "put specialize after this pass" in said.text


def test_to_f32():
    narrow = exported(lambda x: jnp.tanh(x @ W.astype(x.dtype)), X.astype(jnp.bfloat16))
    result = optimize(narrow, "convert-precision{to=f32 io=true}")
    assert "bf16" not in result.text
    assert error(run(result.text, X)[0], np.tanh(X @ W.astype(jnp.bfloat16).astype("f4"))) < 1e-6


def test_what_is_not_quantised():
    def model(x):
        with jax.named_scope("head"):
            kept = x @ W
        return (
            kept,
            x[:, :8] @ W[:8, :8],
            x @ np.where(W > 0.3, np.inf, W),
            x @ np.where(W > 0.3, -1e9, W),
        )

    result = optimize(exported(model, X), "quantize-weights{keep=head}")
    assert "xi8>" not in result.text
    assert "has a constant weight to quantise" in result.report.diagnostics[0].text


def test_a_tied_table_is_stored_once():
    lowered = exported(lambda ids: (table := jnp.asarray(TABLE))[ids] @ table.T, IDS)
    text = optimize(lowered, "quantize-weights,precompile{target=iree}").text
    assert re.findall(r'dense<"0x\w+"> : tensor<(\w+xi8)>', text) == ["300x64xi8"]


def test_the_report_has_each_result(cli):
    write("in.mlir", exported(lambda x: (x @ W, jnp.tanh(x)), X))
    flags = "--quantize-weights=bits=4", "--check-equivalence", "--report=r.json"
    assert cli("in.mlir", *flags).code == 0
    lossy, exact = json.loads(Path("r.json").read_text())["inputs"][0]["check"]["functions"][0][
        "results"
    ]
    assert 0.99 < lossy["cosine_similarity"] < 0.999
    assert (lossy["worst_error"] > 0.1, exact["worst_error"]) == (True, 0)
    code, _, err = cli("in.mlir", *flags, "--min-cosine=0.999", "--save-inputs=s.npz")
    assert (code, 'dot_general "jit(<lambda>)/dot_general" loses most' in err) == (3, True)


OVERFLOWS = """\
func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  %c = stablehlo.constant dense<5.0e4> : tensor<8xf32>
  %0 = stablehlo.abs %x : tensor<8xf32>
  %1 = stablehlo.multiply %0, %c : tensor<8xf32>
  %2 = stablehlo.divide %1, %c : tensor<8xf32>
  return %2 : tensor<8xf32>
}
"""


def test_the_op_that_overflows_is_named(cli):
    write("in.mlir", OVERFLOWS)
    flags = "--check-equivalence", "--save-inputs=s.npz"
    code, _, err = cli("in.mlir", "--convert-precision=to=f16", *flags)
    assert (code, "have become NaN or infinite" in err) == (3, True)
    assert "in.mlir:4:8: note: this stablehlo.multiply loses most" in err
    assert cli("in.mlir", "--convert-precision=to=f16 keep=%1,%2", *flags).code == 0


def test_a_wrong_scale_is_not_similar():
    @register_graph_pass("double", is_lossy=True)
    def double(graph):
        end = graph.functions[0].body.nodes[-1]
        graph.rebuild(end, [x + x for x in end.operands])

    with pytest.raises(ResultsDiffer, match="its norm is 2 times what it was"):
        optimize(OVERFLOWS, "double", check_equivalence=True)


def test_similarity_is_only_for_lossy_passes(cli, equiv):
    near = OVERFLOWS.replace("divide %1, %c", "divide %1, %d").replace(
        "  %0", "  %d = stablehlo.constant dense<5.01e4> : tensor<8xf32>\n  %0", 1
    )
    assert [equiv(OVERFLOWS, near, *flag)[0] for flag in ([], ["--min-cosine=0.99"])] == [3, 0]
    err = cli("in.mlir", "--optimize", "--check-equivalence", "--min-cosine=0.5").err
    assert ("--min-cosine does nothing" in err, "agrees" in err) == (True, True)
