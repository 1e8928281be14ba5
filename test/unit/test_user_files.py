"""`--inputs` and `--expect`, with files as people save them."""

import pickle
import tracemalloc
import zipfile
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
from commands import write
from functions import function, unary, with_constant
from jaxlib.mlir import ir
from safetensors.numpy import save_file

from hlo_opt.check.array_files import open_arrays
from hlo_opt.check.array_matching import from_file
from hlo_opt.check.signature_names import slots
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.source import Source

pytestmark = pytest.mark.usefixtures("program")
T = "tensor<2xf32>"


def taking(*arguments, name="main", attributes=""):
    """An argument is its type and what follows that, or all of its text."""
    spelt = (a if a.startswith("%") else f"%arg{i}: {a}" for i, a in enumerate(arguments))
    return f"func.func @{name}({', '.join(spelt)}) {attributes} {{ return }}\n"


def read(text, path="x.npz"):
    with new_context():
        functions = slots(ir.Module.parse(text), Source("-", text), "argument")
    return from_file(Path(path), functions, "argument")


def assigned(text, keys, path="x.npz", function="main"):
    """The key that each argument gets."""
    arrays = {key: np.full(2, i, np.float32) for i, key in enumerate(keys.split())}
    save_file(arrays, path) if path.endswith("safetensors") else np.savez(path, **arrays)
    given = read(text, path).arrays[function]
    return " ".join(f"{i}={keys.split()[int(given[i][0])]}" for i in sorted(given))


PLAIN = taking(T, T)
JAX = taking(f"""{T} loc("p['a']['w']")""", f"""{T} loc("p['b'][0].value")""")


@pytest.mark.parametrize(
    ("text", "keys", "wanted"),
    [
        (PLAIN, "arg1 arg0", "0=arg0 1=arg1"),
        (PLAIN, "main.arg1", "1=main.arg1"),
        (PLAIN, "1 %arg0", "0=%arg0 1=1"),
        (PLAIN, "y x", "0=y 1=x"),
        (PLAIN, "layer.1 layer.2", "0=layer.1 1=layer.2"),
        (PLAIN, "fc.weight fc.bias", "0=fc.weight 1=fc.bias"),
        (PLAIN, "mask arr_0", "0=arr_0 1=mask"),
        (PLAIN, "arg1 x", "0=x 1=arg1"),
        (taking("tensor<2xi32>", "tensor<3xf32>", T), "x", "2=x"),
        (taking(f"%x: {T}", f"%y: {T}"), "y x", "0=x 1=y"),
        (taking(f'{T} loc("x"("f.py":1:2))', f'{T} loc("y")'), "y arg0", "0=arg0 1=y"),
        (JAX, "p['b'][0].value p['a']['w']", "0=p['a']['w'] 1=p['b'][0].value"),
        (JAX, "p.b.0 a/w", "0=a/w 1=p.b.0"),
        (taking(T, f'{T} {{jax.arg_info = "x"}}'), "x", "1=x"),
        (taking(T, f'{T} {{mhlo.name = "main.0"}}'), "main.0", "1=main.0"),
        (taking(T, f'{T} {{tf_saved_model.index_path = ["x"]}}'), "x", "1=x"),
        (
            taking(T, T, attributes='attributes {tf.entry_function = {inputs = "a:0,b:0"}}'),
            "b",
            "1=b",
        ),
        (taking("!stablehlo.token", f"tuple<{T}, {T}>", f"%x: {T}"), "x", "2=x"),
        (taking(f'{T} loc("arg1")', f'{T} loc("arg2")'), "arg1 arg2", "0=arg1 1=arg2"),
        (taking(f'{T} loc("arg1")', f'{T} loc("arg2")'), "arg0 arg1", "0=arg0 1=arg1"),
    ],
)
def test_names(text, keys, wanted):
    assert assigned(text, keys) == wanted


def test_function_with_a_dot_in_its_name():
    text = PLAIN + taking(T, f"%x: {T}", name="main.step")
    assert assigned(text, "main.step.x arg0", function="main.step") == "1=main.step.x"


@pytest.mark.parametrize(
    ("text", "keys", "message"),
    [
        (PLAIN, "x", "may be for any of arg0, arg1"),
        (PLAIN, "x y z", "there are 3 arrays, but @main has 2 arguments"),
        (PLAIN, "x10 x2", "'x10' names no single argument"),
        (PLAIN, "arg0 arr_0", "'arg0' and 'arr_0' are both for arg0"),
        (taking(T, T, T), "x y arg0", "may be for any of arg1, arg2"),
        (taking(f"%ids: {T}", f"%mask: {T}"), "maks ids", "did you mean 'mask'"),
        (taking(f'{T} loc("a.w")', f'{T} loc("b.w")'), "w", r"any of arg0 \(a.w\), arg1 \(b.w\)"),
        (
            taking(f'{T} loc("arg1")', f'{T} loc("arg0")'),
            "arg0 arg1",
            "'arg0' may be arg0 .* or arg1",
        ),
    ],
)
def test_ambiguous_names(text, keys, message):
    with pytest.raises(HloError, match=message):
        assigned(text, keys)


def test_safetensors_has_no_order():
    assert assigned(PLAIN, "arg1 arg0", "x.safetensors") == "0=arg0 1=arg1"
    with pytest.raises(HloError, match="may be for any of"):
        assigned(PLAIN, "y x", "x.safetensors")


def test_order_is_told(equiv):
    text = function("%r = stablehlo.subtract %x, %y : $T").replace("%x:", "%y: tensor<4xf32>, %x:")
    np.savez("x.npz", a=np.ones(4), b=np.arange(4.0))
    code, err = equiv(text, text, "--inputs=x.npz")
    assert code == 0
    assert "so it gave 'a' for arg0 (y), 'b' for arg1 (x)" in err


@pytest.mark.parametrize("argument", ["f32", "f16", "bf16", "f8E4M3FN", "f8E5M2"])
def test_types_of_safetensors(argument):
    kinds = [ml_dtypes.bfloat16, ml_dtypes.float8_e4m3fn, ml_dtypes.float8_e5m2, "f2", "f8"]
    arrays = {f"arg{i}": np.array([1.5, -i], kind) for i, kind in enumerate(kinds)}
    save_file(arrays, "x.safetensors", {"format": "pt"})
    given = read(taking(*[f"tensor<2x{argument}>"] * 5), "x.safetensors").arrays["main"]
    assert [given[i].astype(float).tolist() for i in range(5)] == [[1.5, -i] for i in range(5)]


def test_one_array_in_another_byte_order():
    np.save("x.npy", np.asfortranarray(np.arange(6, dtype=">i8").reshape(2, 3)))
    [array] = read(taking("tensor<?x3xi32>"), "x.npy").arrays["main"].values()
    assert (array.dtype, array.tolist()) == (np.int32, [[0, 1, 2], [3, 4, 5]])


@pytest.mark.parametrize(
    ("array", "dtype", "message"),
    [
        (np.ones(2, ml_dtypes.bfloat16), "f16", "raw 2-byte values"),
        (np.ones(2, np.uint16), "bf16", "may be numbers or the bits"),
        (np.ones(2, ml_dtypes.float8_e5m2), "f8E5M2", "NumPy cannot read back"),
        (np.array(["1", "2"]), "f32", "do not fit"),
        (np.ones(2, complex), "f32", "do not fit"),
        ({"w": np.ones(2)}, "f32", "'x' of x.npz holds Python objects"),
    ],
)
def test_unsuitable_values(array, dtype, message):
    np.savez("x.npz", x=array)
    with pytest.raises(HloError, match=message):
        read(taking(f"tensor<2x{dtype}>"))


class Touching:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


def test_nothing_is_unpickled():
    Path("old.pt").write_bytes(pickle.dumps(Touching()))
    with zipfile.ZipFile("new.pt", "w") as archive:
        archive.write("old.pt", "new/data.pkl")
    np.savez("x.npz", x=Touching())
    for name, cause in [("old.pt", "a pickle"), ("new.pt", "PyTorch"), ("x.npz", "objects")]:
        with pytest.raises(HloError, match=cause):
            [read() for read in open_arrays(Path(name)).readers.values()]
    assert not Path("unpickled").exists()


SAVERS = {
    "x.npz": lambda x: np.savez("x.npz", x=x),
    "packed.npz": lambda x: np.savez_compressed("packed.npz", x=x),
    "x.npy": lambda x: np.save("x.npy", x),
    "x.safetensors": lambda x: save_file({"x": x}, "x.safetensors"),
}


@pytest.mark.parametrize("name", SAVERS)
def test_cut_file(name):
    SAVERS[name](np.arange(8.0))
    data = Path(name).read_bytes()
    for length in range(1, len(data)):
        Path(name).write_bytes(data[:length])
        with pytest.raises(HloError, match="cut short"):
            [read() for read in open_arrays(Path(name)).readers.values()]


@pytest.mark.parametrize("name", SAVERS)
def test_one_copy_is_held(name):
    SAVERS[name](array := np.zeros(2 << 20, np.float32))
    tracemalloc.start()
    try:
        read(taking("tensor<?xf32>"), name)
        assert array.nbytes < tracemalloc.get_traced_memory()[1] < 1.5 * array.nbytes
    finally:
        tracemalloc.stop()


X = np.array([0.5, 1, 2, 3], np.float32)
BOTH = """func.func @main(%x: tensor<4xf32>)
    -> (tensor<4xf32> {jax.result_info = "result['sin']"},
        tensor<4xf32> {jax.result_info = "result['cos']"}) {
  %s = stablehlo.sine %x : tensor<4xf32>
  %c = stablehlo.cosine %x : tensor<4xf32>
  return %s, %c : tensor<4xf32>, tensor<4xf32>
}"""
EXPECT = "--inputs=in.npz", "--expect=out.npz"


def save(**outputs):
    np.savez("in.npz", x=X)
    np.savez("out.npz", **outputs)


@pytest.mark.parametrize(
    "outputs",
    [
        {"cos": np.cos(X), "sin": np.sin(X)},
        {"a": np.nextafter(np.sin(X), 9), "b": np.cos(X.astype(float))},
        {"result1": np.cos(X)},
    ],
)
def test_expected_outputs(equiv, outputs):
    save(**outputs)
    code, err = equiv(BOTH, BOTH, *EXPECT)
    assert code == 0
    assert f"and the saved outputs: {len(outputs)} result" in err


def test_input_already_departs(cli, program):
    write(program, BOTH)
    write("hlo-opt.toml", 'check-equivalence = true\ninputs = "in.npz"\nexpect = "out.npz"')
    save(cos=np.cos(X) * 1.001)
    flags = "--config=hlo-opt.toml", "--save-inputs=saved.npz"
    code, out, err = cli(program, "--pipeline=optimize", *flags)
    assert (code, out) == (3, "")
    assert "and the saved outputs: result 1 " in err
    assert "the input program already departs" in err
    assert "first change" not in err


def test_only_the_output_departs(equiv):
    save(y=X * 2)
    code, err = equiv(with_constant("multiply", 2.0), with_constant("multiply", 3.0), *EXPECT)
    assert code == 3
    assert "the input program agrees with the saved outputs" in err


def test_expect_needs_every_input(equiv):
    save(y=X)
    code, err = equiv(unary("abs"), unary("abs"), "--expect=out.npz")
    assert code == 2
    assert "@main has none for arg0" in err
    line = "// INPUT 0: dense<[-0.5, 1.0, -2.0, 3.0]> : tensor<4xf32>\n"
    assert equiv(line + unary("abs"), unary("abs"), "--expect=out.npz")[0] == 0


@pytest.mark.parametrize(
    ("text", "output", "flags", "code", "message"),
    [
        (unary("abs", "tensor<?xf32>"), X, (), 0, "and the saved outputs"),
        (unary("abs", "tensor<?xf32>"), X[:3], (), 1, "but the result is tensor<4xf32>"),
        (function("%r = stablehlo.custom_call @f(%x) : ($T) -> $T"), X, (), 4, "cannot be matched"),
        (unary("abs"), X, ["--save-inputs=out.npz"], 2, "would replace the input out.npz"),
    ],
)
def test_expect_in_other_cases(equiv, text, output, flags, code, message):
    save(y=output)
    actual, err = equiv(text, text, *EXPECT, *flags)
    assert actual == code
    assert message in err
