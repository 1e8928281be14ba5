"""The check on models: inputs that keep a signal alive, and a tolerance that is measured."""

# ruff: noqa: E501
import json
import re
from itertools import chain, islice
from pathlib import Path
from random import Random

import numpy as np
import pytest
from functions import function, unary
from mutants import mutated
from planted_faults import FAULTS
from small_bert import WIDTH, WORDS, bert

from hlo_opt import FastMath, element_type, optimize
from hlo_opt.check.engines import Executable
from hlo_opt.check.inputs import Inputs
from hlo_opt.check.prepare import prepare
from hlo_opt.check.program import Program
from hlo_opt.check.roles import Kind
from hlo_opt.check.widening import widened
from hlo_opt.check.worker import OutOfMemory
from hlo_opt.ir import reading
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.source import Source
from hlo_opt.jobs.checking import WORKER


def program_of(text):
    with new_context():
        return Program.of(reading.read(Source.of("-", text.encode())))


def prepared(text):
    program = program_of(text)
    return prepare(program.bytecode, "main", program.functions["main"])


def test_inputs_follow_from_how_arguments_are_used():
    model = prepared(bert("float32", 48))
    roles = model.profile.roles
    kinds = [
        Kind.INDEX,
        Kind.MASK,
        Kind.SIGNAL,
        Kind.BIAS,
        *[Kind.WEIGHT] * 6,
        *[Kind.GAIN, Kind.BIAS] * 2,
    ]
    assert [role.kind for role in roles.arguments] == kinds
    assert [i for i, role in enumerate(roles.arguments) if role.ends_branch] == [7, 9]
    assert (roles.branches, roles.levels) == (96, [3e-3])

    arrays = Inputs(model.arguments, model.profile, 0, FastMath.EXACT).model_like().arrays
    assert WORDS // 2 < arrays[0].max() < WORDS
    assert set(arrays[1].flat) == {0, 1}
    assert arrays[4].std() == pytest.approx(WIDTH**-0.5, rel=0.05)
    assert arrays[10].mean() == pytest.approx(1, abs=0.05)


@pytest.mark.parametrize(
    ("dtype", "fault"),
    [*(("bfloat16", f) for f in ("tokens", "scale", "mask")), ("float32", "epsilon")],
)
def test_a_fault_shows_through_48_layers(equiv, dtype, fault):
    assert equiv(bert(dtype, 48), bert(dtype, 48, fault))[0] == 3


def test_a_deep_model_in_bf16_agrees_with_its_fast_version(equiv):
    model = bert("bfloat16", 48)
    code, err = equiv(model, optimize(model, fast_math=True).text, "--fast-math")
    assert code == 0, err


def scaled_dot(factor, narrow="bf16", order=""):
    """A chain of dots, whose rounding errors add up to more than a small `factor` changes."""
    steps = "\n".join(
        f"""%d{i} = stablehlo.dot_general %h{i}, %w, contracting_dims = [1] x [0] : ($T, $T) -> $T
        %n{i} = stablehlo.tanh %d{i} : $T
        %h{i + 1} = stablehlo.add %h{i}, %n{i} : $T"""
        for i in range(24)
    )
    return f"""func.func @main(%x: $T, %v: $T) -> $T {{
      %k = stablehlo.constant dense<{factor}> : $T
      %y = stablehlo.multiply %x, %k : $T
      %h0 = stablehlo.reverse %y, dims = [{order and 1}] : $T
      %w = stablehlo.reverse %v, dims = [{order}] : $T
      {steps}
      %r = stablehlo.reverse %h24, dims = [{order and 1}] : $T
      return %r : $T }}""".replace("$T", f"tensor<64x64x{narrow}>")


def test_narrow_rounding_is_excused_but_not_a_small_change(equiv):
    assert equiv(scaled_dot(1.0), scaled_dot(1.0, order="0, 1"))[0] == 0
    assert equiv(scaled_dot(1.0), scaled_dot(1.03125, order="0, 1"))[0] == 3


def two_results(order):
    """A plain result, beside one that is a hash of a sum's last bits."""
    return f"""func.func @main(%x: tensor<8x200xf32>) -> (tensor<8x200xf32>, tensor<8xf32>) {{
      %zero = stablehlo.constant dense<0.0> : tensor<f32>
      %weights = stablehlo.iota dim = 1 : tensor<8x200xf32>
      %terms = stablehlo.cosine %weights : tensor<8x200xf32>
      %mixed = stablehlo.add %x, %terms : tensor<8x200xf32>
      %v = stablehlo.reverse %mixed, dims = {order} : tensor<8x200xf32>
      %sum = stablehlo.reduce(%v init: %zero) applies stablehlo.add across dimensions = [1] : (tensor<8x200xf32>, tensor<f32>) -> tensor<8xf32>
      %large = stablehlo.constant dense<1.0e9> : tensor<8xf32>
      %angle = stablehlo.multiply %sum, %large : tensor<8xf32>
      %hash = stablehlo.sine %angle : tensor<8xf32>
      return %x, %hash : tensor<8x200xf32>, tensor<8xf32> }}"""


def test_a_result_that_is_always_unstable_is_no_agreement(equiv):
    code, err = equiv(two_results([]), two_results([1]), "--engine=interpreter")
    assert code == 4
    assert "rounding makes 1 result (1) too unstable to compare on every input" in err


def test_a_sum_that_cancels_is_compared_with_zero(equiv):
    def residue(order, offset):
        body = f"""%zero = stablehlo.constant dense<0.0> : tensor<f32>
          %square = stablehlo.multiply %x, %x : $T
          %minus = stablehlo.negate %square : $T
          %both = stablehlo.concatenate {order}, dim = 1 : ($T, $T) -> tensor<16x60xf32>
          %mixed = stablehlo.reverse %both, dims = {[1] * (order < "%s")} : tensor<16x60xf32>
          %init = stablehlo.constant dense<{offset}> : tensor<f32>
          %sum = stablehlo.reduce(%mixed init: %init) applies stablehlo.add across dimensions = [1] : (tensor<16x60xf32>, tensor<f32>) -> tensor<16xf32>
          return %square, %sum : $T, tensor<16xf32>"""
        text = f"func.func @main(%x: $T) -> ($T, tensor<16xf32>) {{ {body} }}"
        return text.replace("$T", "tensor<16x30xf32>")

    before = residue("%square, %minus", 0.0)
    assert equiv(before, residue("%minus, %square", 0.0))[0] == 0
    assert equiv(before, residue("%minus, %square", 0.01))[0] in (3, 4)


def test_what_was_seen_is_said_and_reported(cli, program):
    program.write_text(function("""%c = stablehlo.constant dense<3.0> : $T
        %r = stablehlo.divide %x, %c : $T""", "tensor<64xf32>"))  # fmt: skip
    err = cli(program, "--optimize", "--fast-math", "--check-equivalence", "--report=r.json").err
    said = re.search(
        r"interpreter: .*; worst error (\S+) \(tolerance: (\S+)\), cosine similarity 1.0", err
    )
    [seen] = json.loads(Path("r.json").read_text())["inputs"][0]["check"]["functions"][0]["results"]
    assert 0 < seen["worst_error"] < seen["tolerance"] < 1e-5
    assert [*map(float, said.groups())] == pytest.approx(
        [seen["worst_error"], seen["tolerance"]], rel=0.1
    )
    assert (seen["index"], seen["cosine_similarity"]) == (0, pytest.approx(1))


def test_the_wide_copy_has_no_narrow_rounding_but_keeps_bit_casts():
    text = function(
        """%third = stablehlo.constant dense<3.0> : $T
        %q = stablehlo.divide %x, %third : $T
        %packed = stablehlo.tuple %q, %x : tuple<$T, $T>
        %y = stablehlo.get_tuple_element %packed[1] : (tuple<$T, $T>) -> $T
        %bits = stablehlo.bitcast_convert %y : ($T) -> tensor<1xi16>
        %back = stablehlo.bitcast_convert %bits : (tensor<1xi16>) -> $T
        %r = stablehlo.add %q, %back : $T""",
        "tensor<1xbf16>",
    )
    side = Executable(WORKER, "before", "interpreter", prepared(text), 30)
    one = np.ones(1, element_type("bf16").numpy)
    assert widened(side, "wide", element_type("f64")).run([one])[0].tolist() == [1 / 3 + 1]


def test_running_out_of_memory_is_no_verdict(equiv, monkeypatch):
    with pytest.raises(OutOfMemory):
        WORKER.call(30, np.zeros, 2**55)
    monkeypatch.setattr(Inputs, "model_like", lambda *arguments, **more: np.zeros(2**55))
    code, err = equiv(unary("abs"), unary("abs"))
    assert code == 4
    assert "there is not enough memory" in err


def test_every_kind_of_fault_can_be_planted():
    example = Path(__file__).parents[2] / "examples" / "transformer.mlir"
    texts = bert("float32", 2), example.read_text(encoding="utf-8")
    mutants = (islice(mutated(program_of(text), Random(0)), len(FAULTS)) for text in texts)
    assert {kind for kind, _, _ in chain(*mutants)} == set(FAULTS)
