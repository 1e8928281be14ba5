"""What JAX exports, from `precompile` to the compiler: symbols, platforms, callbacks and sizes."""

import math
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import sweep
from running import run

from hlo_opt import OptimizeError, optimize

WEIGHT = np.random.default_rng(0).normal(size=(4, 128)).astype("f4")


def exported(function, *shapes, **options):
    specs = [jax.ShapeDtypeStruct(shape, "f4") for shape in shapes]
    return jax.export.export(jax.jit(function), **options)(*specs)


@pytest.fixture(scope="module")
def model():
    b, seq = jax.export.symbolic_shape("b, seq")
    return exported(lambda x, y: jnp.tanh(x @ WEIGHT).sum(0) + y.sum(), (2 * b, seq + 1, 4), (b,))


@pytest.mark.parametrize("sizes", ["b=3,seq=4", "seq=4,arg0=6x?x4,3"])
def test_sizes_by_their_names(model, sizes):
    text = optimize(model, "precompile{target=xla}", input_shape=sizes).text
    assert "%arg0: tensor<6x5x4xf32>" in text
    assert "%arg1: tensor<3xf32>" in text


@pytest.mark.parametrize(
    ("sizes", "problem"),
    [("b=3,len=4", "no symbolic size 'len'; it has b, seq"), ("b=3", "arg0 of @main is still")],
)
def test_wrong_or_missing_names(model, sizes, problem):
    with pytest.raises(OptimizeError, match=problem):
        optimize(model, "precompile", input_shape=sizes)


def test_specialisations_share_their_weights(model):
    one, three = (
        optimize(model, f"specialize{{sizes={sizes}}},precompile", input_shape="seq=2", **options)
        for sizes, options in [("1", {}), ("1,4,16", {"check_equivalence": True})]
    )
    assert all(f"@main_{n}(%arg0: tensor<{2 * n}x3x4xf32>" in three.text for n in (1, 4, 16))
    assert three.text.count('dense<"0x') == one.text.count('dense<"0x') == 1
    assert sum("@main agrees" in each.text for each in three.report.diagnostics) == 3


def test_a_static_program_that_calls_a_polymorphic_one(model):
    x, y = np.ones((4, 3, 4), "f4"), np.ones(2, "f4")
    text = optimize(jax.jit(model.call).lower(x, y), "precompile{target=xla}").text
    np.testing.assert_allclose(run(text, x, y)[0], model.call(x, y), rtol=1e-5)


@pytest.mark.parametrize("is_x64", [False, True])
def test_of_several_platforms_the_cpu_is_kept(is_x64):
    def function(a):
        return jax.lax.platform_dependent(jnp.linalg.inv(a), cpu=jnp.sin, default=jnp.cos)

    with jax.enable_x64(is_x64):
        several = exported(function, (3, 3), platforms=["cuda", "cpu", "tpu"])
    result = optimize(several, "precompile{target=xla}", check_equivalence=True)
    assert "number 1 is kept" in result.report.diagnostics[0].text
    assert "cosine" not in result.text


@pytest.mark.parametrize("function", [jnp.linalg.eigh, jnp.linalg.svd])
def test_the_check_allows_other_signs_but_not_other_vectors(equiv, function):
    before = exported(lambda a: function(a[:3] if "eigh" in str(function) else a), (5, 3))
    before = optimize(before, "inline").text
    after = optimize(before, "lower-custom-calls").text
    assert equiv(before, after)[0] == 0
    assert equiv(before, after.replace("stablehlo.sqrt", "stablehlo.cbrt"))[0] == 3


def test_gamma_functions():
    x = np.array([0.3, 4.5, 20, -1.5], "f4")
    kernels = jax.jit(lambda x: (jax.lax.lgamma(x), jax.lax.digamma(x)))
    lgamma, digamma = run(optimize(kernels.lower(x), "legalize").text, x)
    np.testing.assert_allclose(lgamma, list(map(math.lgamma, x)), rtol=1e-5)
    np.testing.assert_allclose(digamma, kernels(x)[1], rtol=1e-5)


def test_what_stays_refused_has_its_name_in_jax():
    with pytest.raises(OptimizeError, match=r"jax\.numpy\.linalg\.eig, .* use eigh if"):
        optimize(exported(jnp.linalg.eigvals, (3, 3)), "precompile{target=iree}")


def test_text_of_an_older_stablehlo(cli, program):
    program.write_text("""func.func @main(%x: tensor<2x3xf32>) -> tensor<3x2xf32> {
      %0 = "stablehlo.transpose"(%x) {permutation = dense<[1, 0]> : tensor<2xi64>}
        : (tensor<2x3xf32>) -> tensor<3x2xf32>
      return %0 : tensor<3x2xf32>
    }""")
    assert "an older StableHLO wrote permutation as dense<...>" in cli(program).err


STATEFUL = """module {
  util.global private mutable @total = dense<1.0> : tensor<2xf32>
  func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
    %old = util.global.load @total : tensor<2xf32>
    %minus = stablehlo.negate %x : tensor<2xf32>
    %new = stablehlo.subtract %old, %minus : tensor<2xf32>
    util.global.store %new, @total : tensor<2xf32>
    %0 = util.global.load @total : tensor<2xf32>
    return %0 : tensor<2xf32>
  }
}"""


@pytest.mark.iree
def test_the_globals_of_iree_pass_through(cli, program):
    program.write_text(STATEFUL)
    assert "any of IREE's with target=iree" in cli(program, "--precompile").err
    code, out, err = cli(program, "--precompile=target=iree")
    assert code == 0, err
    totals = sweep.run_on_iree(out, [[np.array([1, 2], "f4")]] * 2)
    assert [total.tolist() for [total] in totals] == [[2, 3], [3, 5]]
    Path(program).write_text(
        STATEFUL.replace("@total : tensor<2xf32>\n    return", "total\nreturn")
    )
    assert "in.mlir:8:" in cli(program, "--precompile=target=iree").err


@pytest.mark.iree
@pytest.mark.parametrize("source", ["jnp.cumsum(seq, 1)", "jnp.linalg.qr(aa)"])
def test_one_compilation_runs_at_two_sizes(source):
    """IREE once gave zeros for these."""
    case = sweep.Case(source, "float32", is_symbolic=True)
    text, inputs, wanted = sweep.export(case)
    got = sweep.run_on_iree(sweep.precompile(text)[0], inputs)
    for results in zip(got, wanted, strict=True):
        assert [sweep.difference(*pair, case.dtype) for pair in zip(*results, strict=True)] == [
            ""
        ] * len(wanted[0])
