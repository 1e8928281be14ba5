"""The keys of a target file that describe hardware: their errors, refusals and exemptions."""

from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HARDWARE = ROOT / "test/passes/targets/Inputs/hardware.toml"


@pytest.fixture
def run(cli, program):
    def run(text, name, target=HARDWARE, options=""):
        program.write_text(text)
        return cli(program, f'--pipeline={name}{{target="{Path(target).as_posix()}" {options}}}')

    return run


@pytest.mark.parametrize(
    ("line", "problem"),
    [
        ("max_rank = 0", "'max_rank' must be at least 1"),
        ("convolution_layout = 'NHWC,NHWC,NHWC'", "unknown convolution layout"),
        ("dots = 'plane'", "unknown name 'plane' in 'dots'; did you mean 'plain'?"),
        ("narrow = ['i8']", "unknown name 'i8' in 'narrow'; choose i64"),
        ("op_types.stablehlo.add = ['f32']", "an op's name needs quotes"),
        ("op_types.'stablehlo.addd' = ['f32']", "did you mean 'stablehlo.add'?"),
        ("op_types.'!stablehlo.add' = ['f32']", "op_types cannot exclude"),
        ("op_types.'*' = {results = ['float']}", "unknown element type 'float'"),
        ("raise.rmsnorm = 'a.b'", "did you mean 'rms_norm'?"),
        ("raise.gelu = 'gelu'", "raise.gelu must name a composite with its namespace"),
    ],
)
def test_bad_file(run, program, line, problem):
    Path("mine.toml").write_text(f"version = 1\n{line}")
    code, _, err = run(program.read_text(), "check-target", "mine.toml")
    assert code == 2
    assert problem in err


def test_each_limit_is_reported(run):
    text = """func.func @main(%x: tensor<1x1x1x1xf16>, %v: tensor<2xi64>, %p: tensor<i1>) {
      %0 = stablehlo.abs %x : tensor<1x1x1x1xf16>
      %1 = stablehlo.dot %v, %v : (tensor<2xi64>, tensor<2xi64>) -> tensor<i64>
      %2 = stablehlo.select %p, %v, %v : tensor<i1>, tensor<2xi64>
      %3 = stablehlo.convolution(%x, %x) dim_numbers = [b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1],
        window = {} {batch_group_count = 1 : i64, feature_group_count = 1 : i64}
        : (tensor<1x1x1x1xf16>, tensor<1x1x1x1xf16>) -> tensor<1x1x1x1xf16>
      return
    }"""
    code, _, err = run(text, "check-target")
    assert code == 1
    for refused in (
        "stablehlo.abs of rank 4",
        "stablehlo.abs with operands of f16; see its key op_types",
        "stablehlo.dot that is no plain matrix product",
        "stablehlo.dot on i64",
        "stablehlo.select that broadcasts a scalar",
        "stablehlo.convolution in another layout than NHWC,HWIO,NHWC",
    ):
        assert refused in err


KEPT = """func.func @main(%x: tensor<2xi64>, %y: tensor<2xf32>) -> (tensor<2xf32>, tensor<2xf32>) {
  %0 = stablehlo.composite "vendor.gelu" %y {decomposition = @gelu}
    : (tensor<2xf32>) -> tensor<2xf32>
  %1 = stablehlo.custom_call @silu(%y) : (tensor<2xf32>) -> tensor<2xf32>
  return %0, %1 : tensor<2xf32>, tensor<2xf32>
}
func.func private @gelu(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = call @inner(%x) : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}
func.func private @inner(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.tanh %x : tensor<2xf32>
  %1 = stablehlo.dot %0, %0 : (tensor<2xf32>, tensor<2xf32>) -> tensor<f32>
  %2 = stablehlo.broadcast_in_dim %1, dims = [] : (tensor<f32>) -> tensor<2xf32>
  return %2 : tensor<2xf32>
}"""


def test_a_kept_decomposition_is_not_held_to_the_target(run):
    code, out, err = run(KEPT, "precompile")
    assert (code, err) == (0, "")
    assert all(kept in out for kept in ('"vendor.gelu"', "@silu", "tanh", "-> tensor<f32>"))


def test_one_that_is_also_called_is(run):
    called = KEPT.replace("stablehlo.custom_call @silu", "call @inner")
    assert "does not take stablehlo.tanh" in run(called, "check-target").err


def test_an_embedding_stays_a_gather_unless_it_must_fit(run):
    text = """func.func @main(%x: tensor<512x2xf32>, %i: tensor<17x1xi32>) -> tensor<17x2xf32> {
      %0 = "stablehlo.gather"(%x, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [1],
        collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>,
        slice_sizes = array<i64: 1, 2>}> : (tensor<512x2xf32>, tensor<17x1xi32>) -> tensor<17x2xf32>
      return %0 : tensor<17x2xf32>
    }"""
    accelerator = ROOT / "examples/accelerator.toml"
    small = text.replace("512", "4")
    assert "stablehlo.gather" in run(small, "expand", accelerator, "must-fit=false").out
    text, small = text.replace("f32", "bf16"), small.replace("f32", "bf16")
    assert "stablehlo.dot_general" in run(small, "expand", accelerator, "must-fit=false").out
    assert "stablehlo.gather" in run(text, "expand", accelerator, "must-fit=false").out
    assert "stablehlo.dot_general" in run(text, "expand", accelerator).out


def test_narrowing_keeps_the_end_of_the_range_at_its_end(run):
    text = """func.func @main() -> tensor<2xi64> {
      %0 = stablehlo.constant dense<[9223372036854775807, -3]> : tensor<2xi64>
      return %0 : tensor<2xi64>
    }"""
    _, out, err = run(text, "expand")
    assert "dense<[2147483647, -3]> : tensor<2xi32>" in out
    assert "integers wrap at 32 bits" in err


def test_a_rank_and_a_type_are_both_reached(run):
    text = """func.func @main(%x: tensor<16xi64>) -> tensor<16xi64> {
      %0 = stablehlo.reshape %x : (tensor<16xi64>) -> tensor<2x2x2x2xi64>
      %1 = stablehlo.reverse %0, dims = [1] : tensor<2x2x2x2xi64>
      %2 = stablehlo.reshape %1 : (tensor<2x2x2x2xi64>) -> tensor<16xi64>
      return %2 : tensor<16xi64>
    }"""
    code, out, err = run(text, "precompile")
    assert code == 0, err
    assert "dims = [1] : tensor<2x2x4xi32>" in out


def test_another_compilers_workaround_brings_in_no_type_that_the_target_lacks(run):
    text = """func.func @main(%p: tensor<2x3xi1>, %w: tensor<3x4xbf16>) -> tensor<2x4xbf16> {
      %0 = stablehlo.convert %p : (tensor<2x3xi1>) -> tensor<2x3xbf16>
      %1 = stablehlo.reshape %0 : (tensor<2x3xbf16>) -> tensor<6xbf16>
      %2 = stablehlo.reshape %1 : (tensor<6xbf16>) -> tensor<2x3xbf16>
      %3 = stablehlo.dot_general %2, %w, contracting_dims = [1] x [0]
        : (tensor<2x3xbf16>, tensor<3x4xbf16>) -> tensor<2x4xbf16>
      return %3 : tensor<2x4xbf16>
    }"""
    assert "i16" in run(text, "optimize", "default").out
    code, out, err = run(text, "precompile", ROOT / "examples/accelerator.toml")
    assert (code, "i16" in out) == (0, False), err
