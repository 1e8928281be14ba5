"""Weights go from checkpoints into programs, and out into archives, with their values unchanged."""

import json
import os
import re
from pathlib import Path

import jax
import jax.numpy as jnp
import ml_dtypes
import numpy as np
import pytest
from commands import STORED, posix, spawn, tree, write
from running import exported, run
from safetensors.numpy import load_file, save_file

from hlo_opt import optimize

RANDOM = np.random.default_rng(0)
W, V = (np.arange(512, dtype=np.float32).reshape(16, 32) ** 2 % n - 5 for n in (11, 13))
X = RANDOM.integers(-9, 9, (2, 32)).astype(np.float32)
TENSORS = {"dense.w": W, "dense.v": V}
WANTED = X @ W.T - X @ V.T


def model(params, x):
    return x @ params["dense"]["w"].T - x @ params["dense"]["v"].T


TEXT = jax.jit(model).lower({"dense": {"w": W, "v": V}}, X).as_text(debug_info=True)


@pytest.fixture(autouse=True)
def files(program):
    program.write_text(TEXT)
    save_file(TENSORS | {"spare": X}, "model.safetensors")


def gives(text, *inputs):
    return np.array_equal(run(text, *inputs)[0], WANTED)


def shards():
    os.mkdir("hub")
    places = {name: f"model-{i}.safetensors" for i, name in enumerate(TENSORS)}
    for name, place in places.items():
        save_file({name: TENSORS[name]}, f"hub/{place}")
    write("hub/model.safetensors.index.json", json.dumps({"weight_map": places}))
    return "hub/model.safetensors.index.json"


def saved(**arrays):
    np.savez("w.npz", **arrays)
    return "w.npz"


@pytest.mark.parametrize(
    "checkpoint",
    [
        lambda: "model.safetensors",
        shards,
        lambda: Path(shards()).parent,
        lambda: saved(arg0=V, arg1=np.asfortranarray(W.astype(">f4"))),
        lambda: saved(**{"params/dense/v": V, "w": W}),
    ],
)
def test_binding(cli, checkpoint):
    code, out, err = cli("in.mlir", "--bind-weights", checkpoint(), "--optimize")
    assert (code, "stablehlo.transpose" in out, gives(out, X)) == (0, False, True)
    assert "bound 2 weights; 1 argument left: arg2 (x)" in err


def test_unused_tensors_are_listed(cli):
    err = cli("in.mlir", "--bind-weights=model.safetensors", "--report=r.json").err
    report = json.loads(Path("r.json").read_text())["inputs"][0]["weights"]
    assert ("1 unused tensor: spare" in err, report["unused"]) == (True, ["spare"])
    assert report["bound"][0] == {"function": "main", "argument": 0, "tensor": "dense.v"}


@pytest.mark.parametrize(
    "names",
    [
        (STORED / "weight-names-1.toml").read_text(),
        'params.dense.w = "net.w"\narg0 = "net.v"',
        '\ufeff"net.w" = "arg1"\r\n"net.v" = "arg0"\r\n',
    ],
)
def test_mapping(cli, names):
    write("names.toml", names)
    checkpoint = saved(**{"net.w": W, "net.v": V})
    assert gives(cli("in.mlir", "--bind-weights", checkpoint, "--weight-names=names.toml").out, X)


@pytest.mark.parametrize(
    ("arrays", "names", "problem"),
    [
        ({"w": W.T}, "", "has shape [32, 16], but the argument is tensor<16x32xf32>, which is its"),
        ({"w": W.astype("f2"), "w2": W}, "", "holds f16, but the argument is tensor<16x32xf32>"),
        ({"net.dense.w": W}, "", "nearest: \"params['dense']['w']\""),
        ({"w": W, "arg1": W}, "", "'w' and 'arg1' are both for arg1"),
        ({"net.w": W}, 'arg1 = "net.ww"', "there is no tensor 'net.ww'; nearest: 'net.w'"),
        ({"net.w": W}, 'arg7 = "net.w"', "'arg7' names no single argument"),
        ({"net.w": W}, "version = 2", "has version 2, but this hlo-opt reads 1"),
    ],
)
def test_mistakes(cli, arrays, names, problem):
    write("names.toml", names)
    flags = "--bind-weights", saved(**arrays), "--weight-names=names.toml", "-o", "out.mlir"
    code, _, err = cli("in.mlir", *flags)
    assert (code > 0, problem in err, Path("out.mlir").exists()) == (True, True, False), err


def test_round_trip(cli):
    flags = "--bind-weights=model.safetensors", "--optimize", "--check-equivalence"
    assert (
        cli("in.mlir", *flags, "--externalize-weights=out.safetensors", "-o", "out.mlir").code == 0
    )
    text, weights = Path("out.mlir").read_text(), load_file("out.safetensors")
    names = re.findall(r'hlo_opt.name = "(\w+)"', text)
    assert (sorted(names), gives(text, X, *map(weights.get, names))) == (sorted(weights), True)
    assert gives(cli("out.mlir", "--bind-weights=out.safetensors").out, X)


def test_stored_weights(cli):
    """They still bind, and the same values still get the same names."""
    flags = "--bind-weights", STORED / "weights-1.safetensors"
    assert gives(cli(STORED / "weights-1.mlir", *flags).out, X)
    cli(STORED / "weights-1.mlir", *flags, "--externalize-weights=again.safetensors")
    assert load_file("again.safetensors").keys() == load_file(flags[1]).keys()


@pytest.mark.parametrize(
    "dtype", [bool, np.uint8, np.complex64, ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn]
)
def test_types_through_calls_and_loops(cli, dtype):
    table = RANDOM.integers(0, 2, (32, 32)).astype(dtype)
    inner = jax.jit(lambda x: x @ jnp.real(jnp.asarray(table).astype(np.complex64)))
    write("in.mlir", exported(lambda x: jax.lax.fori_loop(0, 2, lambda _, y: inner(y), x), X))
    assert cli("in.mlir", "--externalize-weights=w.safetensors", "-o", "bare.mlir").code == 0
    assert 'dense<"0x' not in Path("bare.mlir").read_text()
    again = cli("bare.mlir", "--bind-weights=w.safetensors").out
    np.testing.assert_array_equal(run(again, X)[0], inner(inner(X)))


def test_a_composite_keeps_its_operands(cli):
    type, values = "tensor<16x32xf32>", f'dense<"0x{W.tobytes().hex()}">'
    call = f'stablehlo.composite "my.w" {{decomposition = @w}} : () -> {type}'
    write(
        "in.mlir",
        f"func.func @main() -> {type} {{ %0 = {call} return %0 : {type} }}"
        f"func.func private @w() -> {type} {{"
        f"%0 = stablehlo.constant {values} : {type} return %0 : {type} }}",
    )
    code, out, err = cli("in.mlir", "--externalize-weights=w.safetensors")
    assert (code, "hlo_opt.name" in out, "1 large constant cannot be taken out" in err) == (
        0,
        False,
        True,
    )


def batch():
    write("models/prefill.mlir", TEXT)
    write("models/decode.mlir", TEXT.replace("<2x", "<1x"))
    return "models", "--bind-weights=model.safetensors", "--output-dir=build", "-j2"


@posix
def test_a_batch_shares_its_weights():
    done = spawn(*batch(), "--externalize-weights=build/w.safetensors")
    assert (done.returncode, len(load_file("build/w.safetensors"))) == (0, 2)
    assert sorted(os.listdir("build")) == ["decode.mlir", "prefill.mlir", "w.safetensors"]
    again = optimize(Path("build/prefill.mlir"), bind_weights="build/w.safetensors")
    assert gives(again.text, X)


@pytest.mark.parametrize("fault", ["models/broken.mlir", "build/prefill.mlir/in-the-way"])
def test_all_or_nothing(cli, fault):
    flags = batch()
    for name in (fault, "build/decode.mlir", "w.safetensors"):
        write(name, "old")
    before = tree(".")
    assert cli(*flags, "--externalize-weights=w.safetensors").code == 1
    assert (tree("."), [*Path().glob("**/.hlo-opt*")]) == (before, [])


@pytest.mark.parametrize(
    ("flag", "problem"),
    [
        ("--externalize-weights=model.safetensors", "would replace the input model.safetensors"),
        ("--externalize-weights=w.npz", "writes .safetensors or .irpa"),
    ],
)
def test_refused_archives(cli, flag, problem):
    code, _, err = cli("in.mlir", "--bind-weights=model.safetensors", flag)
    assert (code, problem in err) == (2, True)


@pytest.mark.parametrize("name", ["x", "arg0", "arg2"])
def test_inputs_of_a_bound_program(cli, name):
    np.savez("inputs.npz", **{name: X})
    flags = "--bind-weights=model.safetensors", "--check-equivalence", "--inputs=inputs.npz"
    for outputs, code in ((WANTED, 0), (WANTED + 1, 3)):
        np.save("outputs.npy", outputs)
        assert cli("in.mlir", *flags, "--expect=outputs.npy", "--save-inputs=s.npz").code == code


def test_from_python():
    names = {"params.dense.*": "*"}
    result = optimize(
        TEXT, bind_weights={"w": W, "v": V}, weight_names=names, externalize_weights="w.safetensors"
    )
    assert sorted(result.report.weights["externalized"]) == sorted(load_file("w.safetensors"))
    assert gives(optimize(result.bytecode, bind_weights=Path("w.safetensors")).text, X)


def test_names_of_a_symbolic_export_survive_binding():
    shape = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n,32"), np.float32)
    text = exported(lambda x, a, b, c: x @ a.T - x @ b.T + c, shape, W, V, np.float32(0))
    for weights in ({"c": np.float32(0)}, {"b": V}):
        text = optimize(text, "", bind_weights=weights).text
    assert gives(optimize(text, "refine-shapes", input_shape=2).text, X, W)


def test_nested_dictionaries():
    assert gives(optimize(TEXT, bind_weights={"dense": {"w": W, "v": V}}).text, X)
