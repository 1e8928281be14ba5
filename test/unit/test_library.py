"""`hlo_opt.optimize`."""

import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from commands import ROOT
from conftest import PROGRAM

import hlo_opt
from hlo_opt import NotChecked, OptimizeError, ResultsDiffer, UsageError, optimize
from hlo_opt.ops import negate
from hlo_opt.patterns import X

WITH_JAX = """
import gc, os, signal, sys, warnings
import jax

def settings():
    handlers = [signal.getsignal(number) for number in signal.valid_signals()]
    return gc.isenabled(), sys.getrecursionlimit(), handlers, {**os.environ}, [*warnings.filters]

f, x = jax.jit(lambda x: jax.numpy.tanh(x.T).T), jax.numpy.ones((2, 3))
f(x)
lowered, exported = f.lower(x), jax.export.export(f)(x)
before = settings(), lowered.as_text(debug_info=True)

import hlo_opt
for program in (lowered, exported):
    result = hlo_opt.optimize(program, check_equivalence=program is lowered)
    assert result.report.after.ops == {"stablehlo.tanh": 1}, result.text
assert (settings(), lowered.as_text(debug_info=True)) == before
assert jax.jit(lambda x: x + 1)(x).sum() == 12
"""


def test_every_kind_of_input_gives_what_the_command_prints(cli, program):
    module = optimize(PROGRAM, "").module()
    untouched, printed = str(module), cli(program, "--optimize").out
    binary = optimize(PROGRAM, "").bytecode
    for given in (PROGRAM, PROGRAM.encode("utf-16"), binary, program, module):
        assert optimize(given).text == printed
    assert str(module) == untouched


def test_in_a_process_that_uses_jax():
    example = re.search(r"(?s)```python\n(.*?)```", (ROOT / "docs/usage.md").read_text())[1]
    done = subprocess.run([sys.executable, "-c", WITH_JAX + example], capture_output=True)
    assert done.returncode == 0, done.stderr.decode()


def test_from_threads_at_once():
    def work(program):
        return optimize(program, "precompile", check_equivalence=program is PROGRAM).text

    programs = [PROGRAM, ROOT / "examples/transformer.mlir"] * 2
    with ThreadPoolExecutor(4) as pool:
        texts = list(pool.map(work, programs))
    assert texts == [optimize(program, "precompile").text for program in programs]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("\n ?", "<str>:2:"),
        ("", "the input is empty"),
        (b"ML\xefR", "<bytes>: "),
        (Path("absent.mlir"), "absent.mlir: cannot read this file"),
    ],
)
def test_bad_input(given, message):
    with pytest.raises(OptimizeError, match=message) as raised:
        optimize(given)
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.report.status) == (str(raised.value), "failed")


@pytest.mark.parametrize(
    "wrong",
    [
        {"program": 3},
        {"program": "in.mlir"},
        {"pipeline": "optimise"},
        {"fast_math": "x"},
        {"engine": "x"},
        {"input_shape": "4"},
        {"input_shape": 4, "pipeline": "precompile{input-shape=2}"},
    ],
)
def test_bad_usage(wrong):
    with pytest.raises(UsageError):
        optimize(**{"program": PROGRAM} | wrong)


def test_str_that_names_a_file(program):
    with pytest.raises(UsageError, match=r"give Path\('model'\)"):
        optimize(str(program.rename("model")))


@pytest.mark.parametrize("pipeline", ["legalize", "precompile", "refine-shapes,optimize"])
def test_input_shape(pipeline):
    text = optimize(PROGRAM.replace("2xf32", "?xf32"), pipeline, input_shape=4).text
    assert ("tensor<4xf32>" in text, "?" in text) == (True, False)


def test_stages_have_the_names_of_the_listing():
    stages = optimize(PROGRAM, "hlo-canonicalize-reduction,func.func(cse)").report.stages
    assert [stage.name for stage in stages] == ["read", "canonicalize-reduction", "cse", "write"]


def test_nesting_past_the_recursion_limit():
    opening = '%r{} = "stablehlo.case"(%i) ({{\n'
    closing = "}}) : (tensor<i32>) -> tensor<i32>\n{} %r{} : tensor<i32>\n"
    text = "func.func @main(%i: tensor<i32>) -> tensor<i32> {\n"
    text += "".join(map(opening.format, range(600))) + "stablehlo.return %i : tensor<i32>\n"
    text += "".join(closing.format("stablehlo." * bool(n) + "return", n) for n in range(600)[::-1])
    with pytest.raises(OptimizeError, match="setrecursionlimit"):
        optimize(text + "}")


def test_check_that_fails(tmp_path, monkeypatch):
    @hlo_opt.register_pass("wrong")
    def wrong(module):
        op = hlo_opt.walk(module)[3]
        op.results[0].replace_all_uses_with(op.operands[0])

    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with pytest.raises(ResultsDiffer, match="main"):
        optimize(PROGRAM, "wrong", check_equivalence=True, engine="interpreter")
    with pytest.raises(NotChecked, match=r"\w"):
        optimize("func.func private @f()", "", check_equivalence=True)


def test_passes_do_not_pay_for_it():
    code = "import sys, hlo_opt.api; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"jax", "click", "rich", "hlo_opt.check.worker", "hlo_opt.cost.measure"} & set(
        loaded
    )


def test_isolated_call_gives_the_same():
    here, there = (optimize(PROGRAM, check_equivalence=True, isolate=on) for on in (False, True))
    assert (there.text, there.report.check) == (here.text, here.report.check)
    with pytest.raises(OptimizeError, match=r"<str>:3:\d+: ") as raised:
        optimize(PROGRAM.replace("%0 :", "%9 :"), isolate=True)
    assert raised.value.report.exit_code == 1


def test_isolated_call_outlasts_a_crash(damaged):
    with pytest.raises(OptimizeError, match="it crashed") as raised:
        optimize(damaged, isolate=True)
    assert raised.value.report.status == "failed"


def test_isolated_call_does_not_pass_over_the_callers_definitions():
    @hlo_opt.register_pass("mine")
    def mine(module):
        pass

    with pytest.raises(UsageError, match=r"sees only installed plug-ins: .*'mine'"):
        optimize(PROGRAM, "mine", isolate=True)

    @hlo_opt.rule(negate(X))
    def my_rule(x):
        return x

    with pytest.raises(UsageError, match="rule 'my-rule' is in none"):
        optimize(PROGRAM, isolate=True)
