"""hlo-equiv: verdicts, engines, inputs, and what it says when it cannot check."""

# ruff: noqa: E501
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from commands import posix
from functions import function, unary, with_constant

ENGINES = ["interpreter", "xla", "iree"]


@pytest.mark.parametrize("engine", ENGINES)
def test_engines(equiv, engine):
    doubled = function("%r = stablehlo.add %x, %x : $T")
    code, err = equiv(doubled, with_constant("multiply", 2.0), f"--engine={engine}")
    assert code == 0
    assert f"{engine}: 1 result" in err.lower()
    assert equiv(doubled, with_constant("multiply", 2.001), f"--engine={engine}")[0] == 3


@pytest.mark.parametrize("engine", ["interpreter", "xla"])
@pytest.mark.parametrize(
    "dtype", ["i1", "i4", "ui8", "ui64", "f8E4M3FN", "bf16", "f64", "complex<f32>"]
)
def test_element_types(equiv, engine, dtype):
    type = f"tensor<6x{dtype}>"
    same, reverse = (
        function(f"%r = stablehlo.reverse %x, dims = {d} : $T", type) for d in ([], [0])
    )
    assert equiv(reverse, reverse, f"--engine={engine}")[0] == 0
    assert equiv(reverse, same, f"--engine={engine}")[0] == 3
    replay = "--inputs=saved.npz", "--save-inputs=again.npz"
    assert equiv(reverse, same, f"--engine={engine}", *replay)[0] == 3


def test_failure_report(equiv):
    given = "// INPUT 0: dense<[1, 0, 5, 0]> : tensor<4xi32>\n"
    before, after = (with_constant("multiply", n, "tensor<4xi32>", given) for n in (2, 3))
    code, err = equiv(before, after)
    assert code == 3
    assert "result 0 (tensor<4xi32>), on the INPUT lines" in err
    assert "at index [2]: before 10, after 15" in err
    assert "2 of 4 elements differ; worst error 5 (tolerance: exact)" in err
    assert np.load("saved.npz")["arg0"].tolist() == [1, 0, 5, 0]


def test_inputs_that_cannot_be_saved(equiv):
    code, err = equiv(unary("abs"), unary("negate"), "--save-inputs=absent/x.npz")
    assert code == 3
    assert "warning: the inputs are not saved: cannot write absent/x.npz: No such file" in err


def test_seed_chooses_the_inputs(equiv):
    def saved(seed):
        assert equiv(unary("sine"), unary("cosine"), f"--seed={seed}")[0] == 3
        return np.load("saved.npz")["arg0"].tolist()

    assert saved(1) == saved(1) != saved(2)


def test_nan_everywhere_is_no_pass(equiv):
    nan = with_constant("add", "0x7FC00000")
    code, err = equiv(nan, nan)
    assert code == 4
    assert "all NaN" in err


def test_blank_results_are_listed(equiv):
    text = """func.func @main(%x: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) {
      %z = stablehlo.subtract %x, %x : tensor<4xi32>
      return %x, %z : tensor<4xi32>, tensor<4xi32> }"""
    code, err = equiv(text, text)
    assert code == 0
    assert "1 result went unchecked" in err
    assert err.endswith(": 1\n")


def test_inputs_that_avoid_nan_are_found(equiv):
    def norm(op):
        body = f"""%z = stablehlo.constant dense<0.0> : tensor<f32>
        %s = stablehlo.{op} %x : $T
        %r = stablehlo.reduce(%s init: %z) applies stablehlo.add across dimensions = [0]
            : ($T, tensor<f32>) -> tensor<f32>"""
        return function(body, "tensor<200xf32>", "tensor<f32>")

    assert equiv(norm("sqrt"), norm("sqrt"))[0] == 0
    assert equiv(norm("sqrt"), norm("rsqrt"))[0] == 3


def test_endless_loop(equiv):
    endless = function("""%r = stablehlo.while(%v = %x) : $T cond {
        %go = stablehlo.constant dense<true> : tensor<i1>
        stablehlo.return %go : tensor<i1>
      } do { stablehlo.return %v : $T }""")
    code, err = equiv(endless, endless, "--engine=interpreter", "--timeout=0.5")
    assert code == 4
    assert "did not finish in 0.5 s" in err


def test_crash_is_a_message_and_the_next_engine_is_tried(equiv):
    norm = function(
        """%r = "stablehlo.batch_norm_inference"(%x, %x, %x, %x, %x)
            {epsilon = 9.0 : f32, feature_index = 0} : ($T, $T, $T, $T, $T) -> $T"""
    )
    code, err = equiv(norm, norm, "--engine=interpreter")
    assert code == 4
    assert "the reference interpreter cannot run the program before: it crashed" in err
    assert "agrees on XLA" in equiv(norm, norm)[1]


def call(operand="%x", attributes="", target="mystery"):
    return function(f"""%n = stablehlo.negate %x : $T
        %r = stablehlo.custom_call @{target}({operand}) {attributes} : ($T) -> $T""")


def test_stand_in(equiv):
    code, err = equiv(call(), call())
    assert code == 0
    assert "stood in on both sides for @mystery" in err
    assert equiv(call(), call("%n"))[0] == 3
    assert equiv(call(), call(attributes='{backend_config = "fast"}'))[0] == 3


@pytest.mark.parametrize(
    ("before", "after", "reason"),
    [
        (call(), unary("negate"), "only one side has it"),
        (call(attributes="{has_side_effect = true}"),) * 2 + ("has a side effect",),
        (function("%r = stablehlo.constant dense_resource<__elided__> : $T"),) * 2 + ("left out",),
        ("module {}", "module {}", "no function"),
    ],
)
def test_no_check(equiv, before, after, reason):
    code, err = equiv(before, after)
    assert code == 4
    assert reason in err


def test_changed_signature(equiv):
    code, err = equiv(unary("abs"), unary("abs", "tensor<5xf32>"))
    assert code == 3
    assert "[tensor<4xf32>] -> [tensor<4xf32>] became" in err


def test_dynamic_sizes_satisfy_assertions(equiv):
    text = function(
        """%n = stablehlo.get_dimension_size %x, dim = 0 : ($T) -> tensor<i32>
        %least = stablehlo.constant dense<10> : tensor<i32>
        %ok = stablehlo.compare GE, %n, %least : (tensor<i32>, tensor<i32>) -> tensor<i1>
        stablehlo.custom_call @shape_assertion(%ok, %n) {api_version = 2 : i32,
            error_message = "{0} is too few", has_side_effect = true} : (tensor<i1>, tensor<i32>) -> ()
        %r = stablehlo.negate %x : $T""",
        "tensor<?xf32>",
    )
    assert "first arg0 is tensor<12xf32>; then arg0 is tensor<16xf32>" in equiv(text, text)[1]
    assert "arg0 is tensor<40xf32>" in equiv(text, text, "--input-shape=batch=40")[1]
    assert "arg0 is tensor<11xf32>" in equiv(text, unary("negate", "tensor<11xf32>"))[1]
    code, err = equiv(text, text, "--input-shape=arg0=2")
    assert code == 4
    assert "2 is too few" in err


def test_tuples_and_tokens(equiv):
    def pair(first, second):
        return f"""func.func @main(%p: tuple<tensor<2xi8>, tensor<2xi8>>, %t: !stablehlo.token)
            -> (tuple<tensor<2xi8>, tensor<2xi8>>, !stablehlo.token) {{
          %0 = stablehlo.get_tuple_element %p[0] : (tuple<tensor<2xi8>, tensor<2xi8>>) -> tensor<2xi8>
          %1 = stablehlo.get_tuple_element %p[1] : (tuple<tensor<2xi8>, tensor<2xi8>>) -> tensor<2xi8>
          %r = stablehlo.tuple %{first}, %{second} : tuple<tensor<2xi8>, tensor<2xi8>>
          return %r, %t : tuple<tensor<2xi8>, tensor<2xi8>>, !stablehlo.token }}"""

    assert equiv(pair(1, 0), pair(1, 0))[0] == 0
    assert equiv(pair(1, 0), pair(1, 1))[0] == 3


def test_collectives_run_on_several_devices(equiv):
    def summed(op):
        body = f"""%r = sdy.manual_computation(%x) in_shardings=[<@mesh, [{{"a"}}]>]
            out_shardings=[<@mesh, [{{"a"}}]>] manual_axes={{"a"}} (%y: tensor<2xf32>) {{
          %s = "stablehlo.all_reduce"(%y) <{{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>,
              channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>, use_global_device_ids}}> ({{
            ^bb0(%a: tensor<f32>, %b: tensor<f32>):
              %c = stablehlo.{op} %a, %b : tensor<f32>
              stablehlo.return %c : tensor<f32>
          }}) : (tensor<2xf32>) -> tensor<2xf32>
          sdy.return %s : tensor<2xf32>
        }} : ($T) -> $T"""
        head = 'module attributes {mhlo.num_partitions = 2 : i32} {\nsdy.mesh @mesh = <["a"=2]>\n'
        return function(body, head=head) + "}"

    assert equiv(summed("add"), summed("add"))[0] == 0
    assert equiv(summed("add"), summed("maximum"))[0] == 3


@pytest.mark.parametrize(
    ("arrays", "message"),
    [
        ({"arg0": np.zeros(3)}, "has shape [3], but the argument is tensor<4xi32>"),
        ({"arg0": np.full(4, 0.5)}, "holds float64 values that do not fit"),
        ({"arg1": np.zeros(4)}, "there is an array 'arg1', but @main has 1 argument\n"),
        ({}, "mine.npz holds no array"),
        ({"mian.arg0": np.zeros(4)}, "@mian, which is no entry point"),
    ],
)
def test_unsuitable_inputs(equiv, arrays, message):
    np.savez("mine.npz", **arrays)
    code, err = equiv(*[unary("negate", "tensor<4xi32>")] * 2, "--inputs=mine.npz")
    assert code == 1
    assert message in err


@pytest.mark.parametrize(
    ("before", "flag", "code", "message"),
    [
        ("oops", "--seed=1", 1, "a.mlir:1:1: error"),
        (f"// INPUT 0: [1]\n{unary('abs')}", "--seed=1", 1, "a.mlir:1:12: error: expected a value"),
        (unary("abs"), "--inputs=a.mlir", 1, "not an .npz archive"),
        (unary("abs"), "--engine=xal", 2, "did you mean 'xla'"),
        (unary("abs"), "--input-shape=wide", 2, "cannot read the input shape"),
    ],
)
def test_bad_input(equiv, before, flag, code, message):
    actual, err = equiv(before, unary("abs"), flag)
    assert actual == code
    assert message in err


def test_scatter_leaves_its_input_alone(equiv):
    def with_scatter(result):
        return function(f"""%i = stablehlo.constant dense<[[1]]> : tensor<1x1xi32>
        %u = stablehlo.constant dense<9.0> : tensor<1xf32>
        %s = "stablehlo.scatter"(%x, %i, %u) ({{
          ^bb0(%a: tensor<f32>, %b: tensor<f32>): stablehlo.return %b : tensor<f32>
        }}) {{scatter_dimension_numbers = #stablehlo.scatter<inserted_window_dims = [0],
            scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}} : ($T, tensor<1x1xi32>, tensor<1xf32>) -> $T
        %r = stablehlo.negate {result} : $T""")

    assert equiv(with_scatter("%x"), unary("negate"), "--engine=interpreter")[0] == 0
    assert equiv(with_scatter("%s"), unary("negate"), "--engine=interpreter")[0] == 3


def test_interpreter_runs_a_convolution_with_any_layout_of_its_result(equiv):
    program = function(
        """%r = stablehlo.convolution(%x, %x) dim_numbers = [b, 0, f]x[o, 0, i]->[0, f, b],
          window = {pad = [[1, 2]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
          : ($T, $T) -> tensor<4x2x2xf32>""",
        "tensor<2x3x5xf32>",
        "tensor<4x2x2xf32>",
    )
    assert equiv(program, program, "--engine=interpreter,xla")[0] == 0


@posix
@pytest.mark.parametrize("names", [("in.mlir", "bad.mlirbc"), ("bad.mlirbc", "in.mlir")])
def test_crash_of_the_reader_is_blamed_on_its_file(program, damaged, names):
    Path("bad.mlirbc").write_bytes(damaged)
    command = [sys.executable, "-c", "from hlo_opt.cli import hlo_equiv; hlo_equiv()", *names]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert "bad.mlirbc: error: native code crashed on this input" in done.stderr
