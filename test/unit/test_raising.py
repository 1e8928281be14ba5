"""`raise` on what JAX makes of each spelling: what is found, and that its formula describes it."""

import re
from pathlib import Path

import formulas
import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax, nn
from running import run

import hlo_opt
from hlo_opt.ops import add, call, composite, maximum
from hlo_opt.patterns import X, Y

BF16, INF = jnp.bfloat16, jnp.inf


def mean(x, axis=-1):
    return x.mean(axis, keepdims=True)


def rms(x, axis=-1):
    return x * lax.rsqrt(mean(x * x, axis) + 1e-3)


def standard(x, axis=-1, ddof=0):
    return (x - mean(x, axis)) / jnp.sqrt(x.var(axis, keepdims=True, ddof=ddof) + 1e-3)


def one_pass(x, g, b):
    scale = lax.rsqrt(jnp.maximum(0, mean(x * x) - mean(x) ** 2) + 1e-3) * g
    return x * scale + (b - mean(x) * scale)


def tanh_gelu(x, c=0.044715):
    return 0.5 * x * (1 + jnp.tanh(0.7978845608 * (x + c * x**3)))


def attend(q, k, v, mask=lambda s: s, after=lambda p, s: p):
    k, v = (jnp.repeat(x, q.shape[1] // x.shape[1], 1) for x in (k, v))
    s = mask(q @ k.swapaxes(2, 3) / 3)
    return after(nn.softmax(s), s) @ v


def safe(p, s):
    return jnp.where((s == -INF).all(-1, keepdims=True), 0, p)


def masked_twice(q, k, v, mask, bias=0):
    def before(s):
        return jnp.where(mask, s + bias, -1e9)

    return attend(q, k, v, before, lambda p, _: jnp.where(mask, p, 0))


def summed_where(x, hidden, left_out):
    powers = jnp.exp(jnp.where(hidden, -INF, x))
    return powers / jnp.where(left_out, 0, powers).sum(-1, keepdims=True)


def triangle(k):
    return lambda *qkv: attend(*qkv, lambda s: jnp.where(jnp.tri(4, k=k, dtype=bool), s, -1e9))


CUBE, AFFINE, QKV = ["4,4,4"], ["4,4,4", "4", "4"], ["2,4,4,4", "2,2,4,4", "2,2,4,4"]
CASES = {
    "two passes": ("layer_norm", lambda x, g, b: standard(x) * g + b, AFFINE),
    "one pass": ("layer_norm", one_pass, AFFINE),
    "constant gain": (
        "layer_norm",
        lambda x: one_pass(x, np.arange(4.0) + 1, 0.5 - np.arange(4.0)),
        CUBE,
    ),
    "dynamic norm": ("layer_norm", one_pass, ["n,m,4", "4", "4"]),
    "two norms of one input": (
        "layer_norm layer_norm",
        lambda x, g, b: one_pass(x, g, b) * one_pass(x, b, g).T,
        AFFINE,
    ),
    "channels first": ("layer_norm", lambda x, g, b: standard(x, 1) * g[:, None], AFFINE),
    "gain along another axis": ("layer_norm", lambda x, g, b: standard(x, 1) * g + b, AFFINE),
    "two axes": ("layer_norm", lambda x, g: standard(x, (1, 2)) * g.T, ["2,3,4", "4,3"]),
    "one plus gain": ("rms_norm", lambda x, g, b: rms(x) * (1 + g) + b, AFFINE),
    "casts": ("rms_norm", lambda x: rms(x.astype(BF16).astype("f4")).astype(BF16), CUBE),
    "in a loop": ("rms_norm", lambda x: lax.fori_loop(0, 3, lambda _, x: rms(x) + x, x), CUBE),
    "softmax": ("softmax", lambda x: nn.softmax(x, 1).T, CUBE),
    "log softmax": ("log_softmax", lambda x: nn.log_softmax(x, 0), CUBE),
    "logsumexp": ("log_softmax", lambda x: x - nn.logsumexp(x, 1, keepdims=True), CUBE),
    "erfc": ("gelu", lambda x: nn.gelu(x, False), CUBE),
    "dynamic erfc": ("gelu", lambda x: nn.gelu(x, False), ["n,m,4"]),
    "erf": ("gelu", lambda x: x * (lax.erf(x / 2**0.5) + 1) / 2, CUBE),
    "tanh in bf16": ("gelu", lambda x: nn.gelu(x.astype(BF16)), CUBE),
    "gated silu": ("silu", lambda x, g, b: nn.silu(x) * g, AFFINE),
    "grouped heads": ("attention", attend, QKV),
    "one query": ("attention", attend, ["2,4,1,4", *QKV[1:]]),
    "causal": ("attention", triangle(0), QKV),
    "almost causal": ("attention", triangle(1), QKV),
    "bias and mask": (
        "attention",
        lambda q, k, v, b: nn.dot_product_attention(q, k, v, b, is_causal=True),
        ["2,4,6,4", "2,4,3,4", "2,4,3,4", "1,6,4,4"],
    ),
    "dynamic attention": (
        "attention",
        lambda *qkv: nn.dot_product_attention(*qkv, is_causal=True),
        ["n,m,4,3", "n,m,2,3", "n,m,2,3"],
    ),
    "inverted and transposed mask": (
        "attention",
        lambda q, k, v, m: attend(q, k, v, lambda s: jnp.where(m.T > 0, -1e9, s)),
        [*QKV, "4,4"],
    ),
    "safe softmax": (
        "attention",
        lambda q, k, v, b: attend(q, k, v, lambda s: s + b, safe),
        [*QKV, "4,4"],
    ),
    "masked twice": ("attention", lambda q, k, v, m: masked_twice(q, k, v, m > 0), [*QKV, "4,4"]),
    "subtracted": ("attention", lambda q, k, v, b: attend(q, k, v, lambda s: s - b), [*QKV, "4"]),
    "bias and masked twice": (
        "attention",
        lambda q, k, v, m: masked_twice(q, k, v, m > 0, m.T),
        [*QKV, "4,4"],
    ),
    "where": (
        "attention",
        lambda q, k, v, m: nn.softmax(q @ k.T, where=m > 0) @ v,
        ["4,4"] * 4,
    ),
    "bias and where": (
        "attention",
        lambda q, k, v, m: nn.softmax(q @ k.T + m, where=m.T > 0) @ v,
        ["4,4"] * 4,
    ),
    "bias whose scale has no inverse": (
        "softmax",
        lambda q, k, v, b: attend(q, k, v, lambda s: (s + b) * 2.0**-70 * 2.0**-70),
        [*QKV, "4,4"],
    ),
    "scaled bias": (
        "attention",
        lambda q, k, v, b: attend(q, k, v, lambda s: (s + b) / 4),
        [*QKV, "4,4"],
    ),
    "bias that its scale rounds": (
        "softmax",
        lambda q, k, v, b: attend(q, k, v, lambda s: (s + b) / 5),
        [*QKV, "4,4"],
    ),
    "sum leaves out others": (
        "",
        lambda q, k, v, m: summed_where(q @ k.T, m > 0, m > 1) @ v,
        ["4,4"] * 4,
    ),
    "statistic returned": ("", lambda x: (x * (r := lax.rsqrt(mean(x * x) + 1)), r), CUBE),
    "capped scores": ("softmax", lambda *qkv: attend(*qkv, jnp.tanh), QKV),
    "integer queries": (
        "softmax",
        lambda q, k, v: (
            nn.softmax(
                jnp.dot(
                    lax.div(q.astype("i1"), np.int8(2)),
                    k.astype("i1").T,
                    preferred_element_type="f4",
                )
            )
            @ v
        ),
        ["4,4"] * 3,
    ),
    "dropout": ("softmax", lambda *x: attend(*x, after=lambda p, s: jnp.where(s > 0, p, 0)), QKV),
    "unbiased variance": ("", lambda x: standard(x, ddof=1), CUBE),
    "unbiased in bf16": ("", lambda x: standard(x.astype(BF16), ddof=1), ["2,128"]),
    "clipped silu in bf16": ("", lambda x: (y := x.astype(BF16)) * nn.sigmoid(y.clip(-7, 7)), CUBE),
    "statistic transposed": ("", lambda x: x * lax.rsqrt(mean(x * x).swapaxes(0, 1)), CUBE),
    "product with the transpose": ("", lambda x: x * lax.rsqrt(mean(x * x.mT) + 9), CUBE),
    "sum spread the wrong way": ("", lambda x: jnp.exp(x) / jnp.exp(x).sum(1), CUBE),
    "wrong constant": ("", lambda x: tanh_gelu(x, 0.0455), CUBE),
    "clipped gelu": ("", lambda x: x * nn.sigmoid(jnp.minimum(x, 9)), CUBE),
    "gate transposed": ("", lambda x: x * nn.sigmoid(x.T), CUBE),
    "training": ("", lambda x: jax.value_and_grad(lambda x: (rms(x) ** 3).sum())(x), CUBE),
}


@pytest.mark.parametrize("name", CASES)
def test_spelling(name):
    expected, function, shapes = CASES[name]
    scope = jax.export.SymbolicScope()
    types = [jax.ShapeDtypeStruct(jax.export.symbolic_shape(s, scope=scope), "f4") for s in shapes]
    text = jax.export.export(jax.jit(function, keep_unused=True))(*types).mlir_module()
    text = re.sub(r".*custom_call @shape_assertion.*", "", hlo_opt.optimize(text, "legalize").text)
    random = np.random.default_rng(0)
    sizes = [[{"n": 2, "m": 3}.get(n) or int(n) for n in s.split(",")] for s in shapes]
    inputs = [random.normal(size=size).astype("f4") for size in sizes]
    values = run(text, *inputs)[0] if expected else None
    for pipeline in ("raise", "optimize,raise,optimize"):
        raised = hlo_opt.optimize(text, pipeline).text
        assert [name for name, _ in formulas.check(raised)] == expected.split()
        if expected:
            np.testing.assert_array_equal(run(raised, *inputs)[0], values)


def test_layer_norm_as_a_batch_norm_of_the_rows():
    text = (Path(__file__).parents[1] / "passes/raising/batch_norm.mlir").read_text()
    ((name, op),) = formulas.check(hlo_opt.optimize(text, "raise").text, "xla")
    assert (name, [x.shape for x in op.operands]) == ("layer_norm", [(2, 3, 4), (4,), (4,)])


@pytest.mark.parametrize("layers", [1, 40])
def test_attention_with_a_dynamic_batch_merged_into_its_heads(layers):
    text = (Path(__file__).parents[1] / "passes/raising/dynamic.mlir").read_text()
    type = "tensor<?x2x?x3xf32>"
    lines = [text.split("// -----")[0].replace("func.func @main", "func.func private @layer")]
    lines.append(f"func.func @main(%x0: {type}) -> {type} {{")
    for n in range(layers):
        lines.append(f"%y{n} = call @layer(%x{n}) : ({type}) -> {type}")
        lines.append(f"%x{n + 1} = stablehlo.add %x{n}, %y{n} : {type}")
    raised = hlo_opt.optimize("\n".join([*lines, f"return %x{layers} : {type} }}"]), "raise").text
    assert [name for name, _ in formulas.check(raised)] == ["attention"] * layers


def test_a_norm_stays_if_it_shares_its_statistics_with_one_that_stays():
    def norms(x, g, b):
        root = lax.rsqrt(mean(x * x) + 1e-3)
        return x * (root * g), x * (other := root * b), other

    types = [jax.ShapeDtypeStruct(shape, "f4") for shape in ((4, 4), (4,), (4,))]
    text = jax.export.export(jax.jit(norms))(*types).mlir_module()
    assert "composite" not in hlo_opt.optimize(text, "raise").text


PAIR = """func.func @main(%x: tensor<2xf32>, %y: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.add %x, %y : tensor<2xf32>
  %1 = stablehlo.maximum %0, %x : tensor<2xf32>
  %2 = stablehlo.add %1, %y : tensor<2xf32>
  %3 = stablehlo.maximum %2, %1 : tensor<2xf32>
  return %3 : tensor<2xf32>
}"""


@pytest.mark.parametrize(
    ("build", "op", "count"),
    [
        (lambda root, x, y: composite("a.b", [y, x], root, {"n": 1}, 2), "version = 2", 2),
        (lambda root, x, y: call("f", [x, y], lambda a, b: maximum(a + b, a)), "call @f", 2),
        (lambda root, x, y: composite("a.b", [x], root), "composite", 0),
    ],
)
def test_builders_share_one_function_and_do_not_fire_in_it(build, op, count):
    @hlo_opt.rule(maximum(add(X, Y), X))
    def fuse(root, x, y):
        return build(root, x, y)

    text = hlo_opt.optimize(PAIR, "simplify{only=fuse}").text
    assert (text.count(op), text.count("func.func private")) == (count, bool(count))
    inputs = np.float32([[1, -2], [-3, 4]])
    np.testing.assert_array_equal(run(text, *inputs), run(PAIR, *inputs))
