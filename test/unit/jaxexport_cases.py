"""The tests that `test_jaxexport.py` runs in a process with two devices."""

import pickle
from collections import namedtuple
from dataclasses import dataclass, replace
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from commands import spawn
from jax import export
from jax._src import debugging
from jaxlib.mlir import ir

import hlo_opt
from hlo_opt import HloError, OptimizeError, UsageError, optimize
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import listening
from hlo_opt.ir.file_kinds import artifact_version
from hlo_opt.jobs.exports.serialized import rewritten
from hlo_opt.rewrite.lineage import Lineage

Pair = namedtuple("Pair", "w b")


@jax.tree_util.register_dataclass
@dataclass
class Box:
    value: object


export.register_namedtuple_serialization(Pair, serialized_name="test.Pair")
export.register_pytree_node_serialization(
    Box,
    serialized_name="test.Box",
    serialize_auxdata=lambda _: b"box",
    deserialize_auxdata={b"box": ()}.__getitem__,
    from_children=lambda _, children: Box(*children),
)
X = np.arange(6, dtype=np.float32).reshape(2, 3)
PAIR = Pair(X[0] + 1, X[1])


def layer(pair, unused, *, x):
    return Box({"y": jnp.negative(-x) * pair.w + pair.b})


def exported(function, *args, platforms=None, **kwargs):
    return export.export(jax.jit(function), platforms=platforms)(*args, **kwargs)


def symbolic(shape, **details):
    return jax.ShapeDtypeStruct(export.symbolic_shape(shape, **details), np.float32)


def load(path):
    return export.deserialize(bytearray(Path(path).read_bytes()))


def same(actual, expected):
    assert jax.tree.structure(actual) == jax.tree.structure(expected)
    jax.tree.map(np.testing.assert_array_equal, actual, expected)


@pytest.fixture
def through(cli):
    def run(program, *flags, vjp_order=0):
        Path("in.jaxexport").write_bytes(program.serialize(vjp_order))
        code, _, err = cli("in.jaxexport", *flags, "-o", "out.jaxexport")
        assert code == 0, err
        return load("out.jaxexport"), err

    return run


def test_command_keeps_unregistered_nodes_symbols_version_and_vjp(program):
    before = exported(layer, PAIR, 0, x=symbolic("n, 3"))
    Path("models").mkdir()
    Path("models/a.jaxexport").write_bytes(before.serialize(vjp_order=1))
    done = spawn("models", "--optimize", "--in-place")
    assert (done.returncode, done.stderr) == (0, "")
    after = load("models/a.jaxexport")
    assert [".negate" in each.mlir_module() for each in (before, after)] == [True, False]
    assert str(after.in_avals[-1]) == "float32[n,3]"
    assert len({artifact_version(e.mlir_module_serialized) for e in (before, after)}) == 1
    same(after.call(PAIR, 0, x=X), layer(PAIR, 0, x=X))
    same(jax.grad(lambda x: after.call(PAIR, 0, x=x).value["y"].sum())(X), X * 0 + PAIR.w)


def test_target_version_is_also_for_the_vjp(through):
    after, _ = through(exported(jnp.negative, X), "--target-version=1.9.0", vjp_order=1)
    assert {artifact_version(e.mlir_module_serialized) for e in (after, after.vjp())} == {"1.9.0"}
    same(after.vjp().call(X, X), (-X,))


def test_is_recognised_by_its_content(cli):
    data = exported(jnp.negative, X).serialize()
    Path("any.name").write_bytes(data)
    assert "stablehlo.negate" in cli("any.name").out
    assert "JAX" in cli("any.name", "--describe").out
    assert hlo_opt.describe(data).provenance.producer_version in (None, jax.__version__)
    Path("cut.jaxexport").write_bytes(data[:-40])
    code, _, err = cli("cut.jaxexport", "-o", "out.jaxexport")
    assert code == 1 and "may be damaged" in err


def test_description_has_names_and_symbols():
    [main] = hlo_opt.describe(exported(layer, PAIR, 0, x=symbolic("n, 3"))).entry_points
    assert [x.name for x in main.arguments] == ["pair.w", "pair.b", "unused", "x"]
    assert main.arguments[-1].shape == ["n", 3]


@pytest.mark.parametrize("isolate", [False, True])
def test_result_is_usable_as_an_exported(isolate):
    result = optimize(exported(layer, PAIR, 0, x=X), isolate=isolate)
    assert isinstance(result.exported, export.Exported)
    assert ".negate" not in result.exported.mlir_module()
    same(result.call(PAIR, 0, x=X), layer(PAIR, 0, x=X))
    again = pickle.loads(pickle.dumps(optimize(result.serialize(vjp_order=1))))
    same(again.call(PAIR, 0, x=X), layer(PAIR, 0, x=X))
    assert again.exported.has_vjp()
    assert pickle.loads(pickle.dumps(result)).text == result.text


def test_result_that_is_none():
    with pytest.raises(UsageError, match="only the result for"):
        optimize(jax.jit(jnp.negative).lower(X)).call(X)
    result = optimize(exported(jnp.negative, X))
    renamed = optimize(result.text.replace("@main", "@other"), "").bytecode
    with pytest.raises(OptimizeError, match="calls the function main"):
        replace(result, bytecode=renamed).serialize()


def test_refined_shapes_and_keys(through):
    def function(key, x):
        return key, jnp.concatenate([x, x])

    key = jax.random.key(1)
    after, _ = through(
        exported(function, key, symbolic("n, m")), "-p=legalize", "--input-shape=n=2,m=3"
    )
    assert [aval.shape for aval in (*after.in_avals, *after.out_avals)] == [(), (2, 3), (), (4, 3)]
    same(after.call(key, X)[1], np.concatenate([X, X]))


def test_shardings_are_kept_or_dropped(through):
    mesh = jax.make_mesh((2,), ("a",))
    rows = jax.NamedSharding(mesh, jax.P("a"))
    x = jax.device_put(X, rows)
    before = export.export(jax.jit(lambda x: x.T.T * 2, out_shardings=rows))(x)
    after, _ = through(before, "--optimize")
    assert (after.nr_devices, after.in_shardings_jax(mesh)[0].spec[0]) == (2, "a")
    same(y := after.call(x), X * 2)
    assert y.sharding.is_equivalent_to(rows, 2)
    after, err = through(before, "-p=drop-shardings{target=iree}", vjp_order=1)
    assert (after.nr_devices, after.has_vjp()) == (1, False) and "VJP is dropped" in err
    same(after.call(X), X * 2)


def test_custom_call_keeps_its_sharding_rule(through):
    after, _ = through(exported(jnp.linalg.cholesky, X @ X.T), "--optimize")
    same(after.call(X @ X.T), jnp.linalg.cholesky(X @ X.T))


def test_platform_is_chosen(through):
    def function(x):
        return jax.lax.platform_dependent(x, tpu=jnp.negative, cpu=lambda x: x + 1)

    before = exported(function, X, platforms=["tpu", "cpu"])
    for pipeline, left in ("optimize", ("tpu", "cpu")), ("precompile{platform=1}", ("cpu",)):
        after, _ = through(before, f"-p={pipeline}")
        assert after.platforms == left
        same(after.call(X), X + 1)


def test_effects_go_with_their_tokens():
    def function(x):
        jax.debug.print("{}", x, ordered=True)
        return -x

    # JAX refuses to export a callback, so one is put into an export by hand.
    printing = optimize(jax.jit(function).lower(X), "").bytecode
    before = replace(
        exported(jnp.negative, X),
        mlir_module_serialized=printing,
        ordered_effects=(debugging.ordered_debug_effect,),
    )
    after = optimize(before, "precompile{target=iree}").exported
    assert after.ordered_effects == ()
    same(after.call(X), -X)


def edited(lineage, arguments, results, type="2xf32", vjp_order=0):
    """An export of `(a, b), c, k=k -> {"y": y, "z": z}`, whose program is replaced."""
    v = X[:, 0]
    before = exported(lambda p, c, k: {"y": p[0] + p[1], "z": c + k}, (v, v), v, k=v)
    takes = ", ".join(f"%{name}: tensor<{type}>" for name in arguments)
    gives = ", ".join([f"tensor<{type}>"] * len(results))
    returned = ", ".join(f"%{name}" for name in results)
    text = f"func.func @main({takes}) -> ({gives}) {{ return {returned} : {gives} }}"
    said = []
    with new_context(), listening(said.append):
        data = rewritten(bytes(before.serialize(vjp_order)), ir.Module.parse(text), lineage)
    return export.deserialize(bytearray(data)), [each.message for each in said]


A, B, C, K, N = (np.full(2, n, np.float32) for n in range(5))


def test_dropped_argument_stays_in_the_tree():
    after, said = edited(Lineage("main", [1, 3], [0, 1]), "bk", "bk", vjp_order=1)
    same(after.call((A, B), C, k=K), {"y": B, "z": K})
    assert after.has_vjp() and not said


def test_bound_arguments_leave_the_tree():
    after, said = edited(Lineage("main", [2, 3], [0, 1], {0: "a", 1: "b"}), "ck", "kc", vjp_order=1)
    same(after.call(C, k=K), {"y": K, "z": C})
    assert not after.has_vjp() and "VJP is dropped" in said[0]
    after, _ = edited(Lineage("main", [1, 3], [0, 1], {0: "a"}), "bk", "kb")
    same(after.call(B, C, K), {"y": K, "z": B})


def test_new_arguments_follow_and_changed_results_are_flat():
    after, _ = edited(Lineage("main", [0, 3, "n"], [1, "v", 0]), "akn", "nka")
    same(after.call((A, B), C, N, k=K), (N, K, A))
    after, _ = edited(Lineage("main", [2], [1]), "c", "c")
    same(after.call((A, B), C, k=K), C)


def test_element_types_follow():
    after, said = edited(None, "abck", "bk", type="2xbf16", vjp_order=1)
    a, b, c, k = (x.astype(jnp.bfloat16) for x in (A, B, C, K))
    same(after.call((a, b), c, k=k), {"y": b, "z": k})
    assert said


@pytest.mark.parametrize(
    ("lineage", "type", "message"),
    [
        (None, "2xf32", "added or removed arguments"),
        (Lineage("main", ["n"], ["n"]), "?xf32", "no names for"),
        (Lineage("main", [0], [0]), "2x1xf32", "has become"),
        (Lineage("main", [0], [0]), "2xi2", "element type"),
    ],
)
def test_refusals(lineage, type, message):
    with pytest.raises(HloError, match=message):
        edited(lineage, "a", "a", type=type)
