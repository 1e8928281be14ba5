"""The made-up function for an unknown custom call sees all that the call is given."""

import numpy as np
import pytest
from functions import function
from jaxlib.mlir import ir

from hlo_opt.check.engines import interpreter
from hlo_opt.check.interface import pack, unpack
from hlo_opt.check.prepare import prepare
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.types import element_type
from hlo_opt.ir.writing import to_bytecode

INTEGERS = ["i1", "i4", "ui8", "i32", "i64", "ui64"]
FLOATS = ["f4E2M1FN", "f8E4M3FN", "f8E8M0FNU", "bf16", "f32", "f64", "complex<f32>"]
QUANTIZED = "tensor<8x!quant.uniform<u8:f32, 0.5:3>>"


def call(type="tensor<8xf32>", result=None, attributes="", first="", operand="%x"):
    line = f"%r = stablehlo.custom_call @vendor({operand}) {attributes} : ($T) -> {result or type}"
    return function(f"{first}\n{line}", type, result)


def stand_in(text):
    with new_context():
        program = prepare(to_bytecode(ir.Module.parse(text)), "main", [])
    main = interpreter.load(program.bytecode)
    return lambda x: unpack(main(pack([x], program.arguments)), program.results)[0]


@pytest.mark.parametrize("result", INTEGERS + FLOATS)
@pytest.mark.parametrize("operand", ["i1", "f32"])
def test_results_vary(operand, result):
    f = stand_in(call(f"tensor<2x{operand}>", f"tensor<32x{result}>"))
    a, b = (f(np.array(x, element_type(operand).numpy)).astype(complex) for x in ([0, 1], [1, 0]))
    assert np.isfinite(a).all()
    assert len(set(a)) >= (2 if result == "i1" else 4)
    assert (a != b).sum() >= 8


@pytest.mark.parametrize(
    ("dtype", "values"),
    [
        ("i64", [2**62, 2**62 + 1, -(2**62), 0]),
        ("ui64", [2**64 - 1, 2**64 - 2, 2**63 - 1]),
        ("f32", [np.nan, np.inf, -np.inf, 1e30, 2e30, 1.0, 1.001, 0.0]),
        ("f64", [1.0, 1 + 1e-12]),
        ("complex<f32>", [1 + 1j, 1 - 1j, -1 + 1j]),
    ],
)
def test_each_value_counts(dtype, values):
    f = stand_in(call(f"tensor<2x{dtype}>", "tensor<3xf64>"))
    results = [f(np.array([1, value], element_type(dtype).numpy)) for value in values]
    assert np.isfinite(results).all()
    assert len({result.tobytes() for result in results}) == len(values)


@pytest.mark.parametrize("others", [1e-20, -1e9])
def test_no_value_is_too_small_to_count(others):
    f, small = stand_in(call("tensor<2xf32>")), min(abs(others), 1)
    a, b = (f(np.array([others, x], np.float32)) for x in (small, 2 * small))
    assert not np.allclose(a, b, rtol=1e-3)


@pytest.mark.parametrize("result", ["i1", "i32", "bf16", "f32"])
def test_rounding_in_an_operand_is_no_alarm(equiv, result):
    def thirds(op, value):
        first = f"%c = stablehlo.constant dense<{value}> : $T\n%y = stablehlo.{op} %x, %c : $T"
        return call("tensor<16xf32>", f"tensor<40x{result}>", first=first, operand="%y")

    assert equiv(thirds("divide", 3.0), thirds("multiply", 1 / 3), "--fast-math=arcp")[0] == 0
    assert equiv(thirds("divide", 3.0), thirds("multiply", 0.3), "--fast-math=arcp")[0] == 3


def test_layouts_and_shapes_count(equiv):
    def laid_out(order):
        layout = f"[dense<{order}> : tensor<2xindex>]"
        layouts = f"{{operand_layouts = {layout}, result_layouts = {layout}}}"
        return call("tensor<2x3xf32>", attributes=layouts)

    assert equiv(laid_out([0, 1]), laid_out([1, 0]))[0] == 3
    reshaped = function(
        """%y = stablehlo.reshape %x : ($T) -> tensor<2x4xf32>
        %r = stablehlo.custom_call @vendor(%y) : (tensor<2x4xf32>) -> $T""",
        "tensor<8xf32>",
    )
    assert equiv(call(), reshaped)[0] == 3


def test_called_computation_counts_by_what_it_computes(equiv):
    def comparing(name, how):
        callee = f"""func.func private @{name}(%a: tensor<f32>, %b: tensor<f32>) -> tensor<i1> {{
          %p = stablehlo.compare {how} : (tensor<f32>, tensor<f32>) -> tensor<i1>
          return %p : tensor<i1> }}"""
        return call(attributes=f"{{called_computations = [@{name}]}}") + callee

    assert equiv(comparing("f", "LT, %a, %b"), comparing("g", "GT, %b, %a"))[0] == 0
    assert equiv(comparing("f", "LT, %a, %b"), comparing("f", "LE, %a, %b"))[0] == 3


def test_quantised_operand(equiv):
    doubled = "%y = stablehlo.add %x, %x : $T"
    assert equiv(call(QUANTIZED), call(QUANTIZED))[0] == 0
    assert equiv(call(QUANTIZED), call(QUANTIZED, first=doubled, operand="%y"))[0] == 3


@pytest.mark.parametrize("dtype", ["i32", "f32"])
def test_engines_compute_the_same_function(equiv, dtype):
    code, err = equiv(*[call(f"tensor<5x{dtype}>")] * 2, "--engine=interpreter,xla")
    assert code == 0, err
