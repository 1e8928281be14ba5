"""`--describe` and `hlo_opt.describe`."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from commands import write
from conftest import PROGRAM

from hlo_opt import OptimizeError, describe, optimize
from hlo_opt.ir import constants

MODEL = """\
module @jit_f {
  func.func @main(%x: tensor<2x3xf32>, %ids: tensor<?xi32> loc("batch['ids']"))
      -> (tensor<2x2xf32> {jax.result_info = "logits"}) {
    stablehlo.custom_call @shape_assertion(%x) {has_side_effect = true, error_message =
      "Using polymorphic shapes specifications: args[1].shape = (2*b,). See"}
      : (tensor<2x3xf32>) -> ()
    %w = stablehlo.constant dense<[[1., 2.], [3., 4.], [5., 6.]]> : tensor<3x2xf32>
    %0 = stablehlo.dot %x, %w : (tensor<2x3xf32>, tensor<3x2xf32>) -> tensor<2x2xf32>
    %1 = stablehlo.composite "my.neg" %0 {decomposition = @neg}
      : (tensor<2x2xf32>) -> tensor<2x2xf32>
    return %1 : tensor<2x2xf32>
  }
  func.func private @neg(%x: tensor<2x2xf32>) -> tensor<2x2xf32> {
    %0 = stablehlo.negate %x : tensor<2x2xf32>
    return %0 : tensor<2x2xf32>
  }
}
"""


def test_facts():
    facts = describe(MODEL).to_json()
    [main] = facts["entry_points"]
    assert main["arguments"] == [
        {"name": "x", "dtype": "f32", "shape": [2, 3], "bytes": 24},
        {"name": "batch['ids']", "dtype": "i32", "shape": ["2 * b"], "bytes": None},
    ]
    assert (main["results"][0]["name"], facts["symbolic_sizes"]) == ("logits", ["b"])
    assert facts["weights"]["constants"] == {"f32": {"count": 1, "bytes": 24}}
    assert facts["ops"]["stablehlo.dot"] == {"count": 1, "flops": 24}
    assert (facts["ops"]["stablehlo.negate"]["flops"], facts["flops"]) == (4, 28)
    assert (facts["custom_calls"], facts["composites"]) == ({"shape_assertion": 1}, {"my.neg": 1})
    assert facts["targets"]["xla"]["refuses"]["composite my.neg"] == 1


@pytest.mark.parametrize("program", [MODEL, PROGRAM, PROGRAM.replace("negate", "cbrt")])
def test_targets_agree_with_check_target(program):
    for name, fit in describe(program).targets.items():
        try:
            takes = bool(optimize(program, f"check-target{{target={name}}}"))
        except OptimizeError:
            takes = False
        assert fit.takes == takes


@pytest.mark.parametrize(
    ("header", "producer"),
    [
        ("module", None),
        ("module @jit_f", "JAX"),
        ("module @IrToHlo.7", "PyTorch/XLA"),
        ('module attributes {torch.debug_module_name = "Net"}', "torch-mlir"),
        ("module @jit_f attributes {tf.versions = {producer = 1882 : i32}}", "TensorFlow"),
    ],
)
def test_producer_is_only_what_the_file_shows(header, producer):
    origin = describe(f"{header} {{ {PROGRAM} }}").provenance
    assert (origin.producer, origin.producer_version) == (producer, None)


def test_command_describes_the_program_after_the_pipeline(cli):
    code, out, err = cli("in.mlir", "--describe")
    assert (code, out, err) == (0, f"in.mlir\n{describe(PROGRAM)}\n", "")
    assert "negate 2" in out and "func.func" not in out

    flags = "--describe", "--optimize", "--target-version=1.9.0", "--report=report.json"
    assert "negate" not in cli("in.mlir", *flags, "-o", "out.vhlo").out
    assert json.loads(Path("report.json").read_text())["inputs"][0]["description"]["ops"] == {}
    assert "format vhlo, StableHLO 1.9.0" in cli("out.vhlo", "in.mlir", "--describe").out


def test_standard_output_holds_one_thing(cli):
    _, out, err = cli("in.mlir", "--describe", "-o", "-")
    assert out == cli("in.mlir").out and "entry point" in err
    assert json.loads(cli("in.mlir", "--describe", "--report", "-").out)["version"] == 1


@pytest.mark.parametrize("functions", [1, 2, 40])
def test_fits_one_screen(functions):
    names = [f"{'ab'[i % 2]}['{'layer' * 20}'][{i}]" for i in range(299)] + ["image"]
    arguments = ", ".join(f'%a{i}: tensor<{i}xf32> loc("{n}")' for i, n in enumerate(names))
    text = "".join(f"func.func @f{i}({arguments}) {{ return }}\n" for i in range(functions))
    description = describe(text)
    lines = str(description).splitlines()
    assert len(lines) < 24 and max(map(len, lines)) <= 100
    assert "image" in str(description)
    assert [argument.name for argument in description.entry_points[-1].arguments] == names


def test_names_stay_text(cli):
    odd = MODEL.replace("@shape_assertion", r'@"a.\1B[2J\0A::b##[c]"')
    write("odd.mlir", odd.replace("logits", r"[b]\1B"))
    out = cli("odd.mlir", "--describe").out
    assert r"[b]\x1b" in out and r"a.\x1b[2J\n::b" in out
    assert "\x1b" not in out and "##[" not in out


def test_weights_are_not_read(monkeypatch):
    values = np.arange(50_000, dtype=np.float32).tobytes().hex()
    type = "tensor<50000xf32>"
    text = f"""func.func @main(%x: {type}) -> {type} {{
      %w = stablehlo.constant dense<"0x{values}"> : {type}
      %0 = stablehlo.divide %x, %w : {type}
      return %0 : {type}
    }}"""
    monkeypatch.delattr(constants, "from_attribute")
    assert describe(text).weights["constants"]["f32"].bytes == 200_000


def test_jax_is_not_imported():
    script = "import hlo_opt, sys; hlo_opt.describe(sys.argv[1]); sys.exit('jax' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script, MODEL]).returncode == 0
