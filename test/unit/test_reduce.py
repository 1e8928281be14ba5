"""hlo-reduce: what it can take away, its tests, and how it ends."""

import os
import re
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest
from commands import heed_interrupts

from hlo_opt.authoring.reducer.search import Reduction
from hlo_opt.cli import main, reduce
from hlo_opt.ir import reading
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.source import Source

TRANSFORMER = Path(__file__).parents[2] / "examples" / "transformer.mlir"
LOOP = """
func.func @main(%n: tensor<i32>, %x: tensor<6xf32> {mhlo.sharding = "{replicated}"},
                %t: !stablehlo.token) -> (tensor<6xf32>, !stablehlo.token) {
  %z = stablehlo.constant dense<[(1.0, 2.0), (3.0, 4.0)]> : tensor<2xcomplex<f32>>
  %k = stablehlo.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf32>
  %a = stablehlo.multiply %x, %k : tensor<6xf32>
  %r:3 = stablehlo.while(%i = %n, %y = %a, %u = %t) : tensor<i32>, tensor<6xf32>, !stablehlo.token
  cond {
    %c = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %c : tensor<i1>
  } do {
    %j = stablehlo.add %i, %n : tensor<i32>
    %v = stablehlo.after_all %u : !stablehlo.token
    %w = func.call @step(%y) : (tensor<6xf32>) -> tensor<6xf32>
    stablehlo.return %j, %w, %v : tensor<i32>, tensor<6xf32>, !stablehlo.token
  }
  return %r#1, %r#2 : tensor<6xf32>, !stablehlo.token
}
func.func private @step(%x: tensor<6xf32>) -> tensor<6xf32> {
  %0 = stablehlo.sine %x : tensor<6xf32> loc("model.py":3:4)
  %1 = stablehlo.negate %0 : tensor<6xf32>
  %2 = stablehlo.cosine %1 : tensor<6xf32>
  return %2 : tensor<6xf32>
}
"""
WRONG = '''
from hlo_opt import rule, register_graph_pass
from hlo_opt.ops import cosine, sine
from hlo_opt.patterns import X

@rule(cosine(X))
def confuse(x):
    """cos(x) -> sin(x)"""
    return sine(x)

@register_graph_pass("wrong")
def wrong(graph):
    """Is wrong."""
    graph.apply([confuse])
'''


def reduced(program, pattern):
    """The smallest program that matches. Every candidate on the way must be valid and new."""
    seen = set()

    def test(text):
        assert text not in seen
        seen.add(text)
        with new_context():
            reading.read(Source.of("candidate", text))
        return None if re.search(pattern, text.decode(), re.DOTALL) else "no match"

    reduction = Reduction(Source("input", program), test)
    reduction.run()
    return reduction.best.text.decode(), reduction


def ops(text):
    return [name for name in re.findall(r"stablehlo\.(\w+)", text) if name != "return"]


@pytest.mark.parametrize("op", ["tanh", "dot_general", "iota", "or"])
def test_a_model_comes_down_to_one_op_in_few_tests(op):
    text, reduction = reduced(TRANSFORMER.read_text(), rf"stablehlo\.{op} ")
    assert ops(text) == [op]
    assert reduction.best.functions == ("main",)
    assert reduction.tests < 60


def test_an_op_leaves_its_callee_and_its_loop():
    text, _ = reduced(LOOP, "cosine")
    assert "@main(%arg0: tensor<1xf32>) -> tensor<1xf32> {" in text
    assert ops(text) == ["cosine"]
    assert "loc(" not in text


def test_a_loop_that_matters_stays_and_carries_less():
    text, reduction = reduced(LOOP, r"do \{[^}]*add %iterArg")
    assert ops(text) == ["while", "constant", "add"]
    assert "while(%iterArg = %arg0) : tensor<i32>\n" in text
    assert reduction.best.functions == ("main",)


def test_an_op_between_two_that_matter_is_bypassed():
    text, _ = reduced(LOOP, r"\.sine.*cosine %\d")
    assert ops(text) == ["sine", "cosine"]


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        (r"constant.*multiply", "dense<0.000000e+00> : tensor<1xf32>"),
        (r"5.0+e\+00.*multiply", "tensor<6xf32>"),
        (r"sine %\w+ : tensor<[2-9]x", "tensor<2xf32>"),
        (r"complex", "tensor<1xcomplex<f32>>"),
        (r"replicated", "mhlo.sharding"),
        (r"model\.py", '"model.py":3:4'),
    ],
)
def test_details_shrink_unless_they_matter(pattern, expected):
    text, reduction = reduced(LOOP, pattern)
    assert expected in text
    assert reduction.best.ops <= 2


@pytest.fixture
def scratch(program, monkeypatch):
    """The folder for temporary files, which must end up empty."""
    folder = Path("scratch").resolve()
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield
    assert not [*folder.iterdir()]


@pytest.fixture
def run(scratch, capfd):
    return lambda *args: (main("hlo-reduce", reduce.command, args), *capfd.readouterr())


def script(body):
    path = Path("my test.sh")
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)
    return str(path)


def eventually(condition):
    for _ in range(3000):
        if condition():
            return True
        time.sleep(0.02)
    return False


def has_ended(pid_file):
    state = subprocess.run(
        ["ps", "-o", "stat=", "-p", pid_file.read_text().strip()], stdout=subprocess.PIPE
    )
    return state.stdout.strip()[:1] in (b"", b"Z")


def test_a_script_or_a_command_line_is_the_test(run):
    code, out, err = run("in.mlir", "--test", script('echo noise; grep -q negate "$1"'))
    assert (code, ops(out), "noise" in out) == (0, ["negate"], False)
    assert "2 -> 1 ops" in err
    assert run("in.mlir", "--test", "grep negate", "-o", "out.mlir")[:2] == (0, "")
    assert Path("out.mlir").read_text() == out


def test_error_output_is_matched(run):
    failing = "sh -c 'cat {} >&2; exit 3'"
    code, out, _ = run("in.mlir", "--test", failing, "--error", "neg.te")
    assert (code, ops(out)) == (0, ["negate"])
    code, _, err = run("in.mlir", "--test", "cat", "--error", "negate")
    assert (code, "does not match" in err) == (1, True)


def test_a_pipeline_that_changes_results_is_the_test(run):
    Path("wrong.py").write_text(WRONG)
    Path("in.mlir").write_text(LOOP[LOOP.index("func.func private") :])
    code, out, err = run("in.mlir", "--load-plugin=wrong.py", "--pipeline=wrong")
    assert (code, ops(out)) == (0, ["cosine"]), err


@pytest.mark.parametrize(
    ("args", "expected", "message"),
    [
        (["--test", "false"], 1, "not interesting to begin with: the test exited with 1"),
        (["--pipeline=optimize"], 1, "does not change the results"),
        ([], 2, "either --test or --pipeline"),
        (["--test", "true", "--pipeline=cse"], 2, "either --test or --pipeline"),
        (["--test", "./missing"], 2, "there is no program"),
        (["--test", "plugin.py"], 2, "not executable"),
        (["--test", "true", "--error", "("], 2, "not a regular expression"),
        (["--test", "true", "-o", "missing/out.mlir"], 2, "cannot write"),
        (["--pipeline=optimise"], 2, "did you mean"),
    ],
)
def test_refusals(run, args, expected, message):
    code, out, err = run("in.mlir", "-o", "out.mlir", *args)
    assert (code, out, Path("out.mlir").exists()) == (expected, "", False)
    assert message in err


def test_a_slow_test_is_killed_with_its_children(run):
    slow = script("mktemp; sleep 600 & echo $! > pid; wait")
    code, _, err = run("in.mlir", "--test", slow, "--timeout=1")
    assert (code, "ran out of time" in err) == (1, True)
    assert eventually(lambda: has_ended(Path("pid")))


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_still_gives_the_best_so_far(scratch, number):
    stalling = script(
        'grep -q negate "$1" || exit 1\n'
        "if [ -e smaller ]; then sleep 600 & echo $! > new; mv new pid; wait; fi\n"
        '[ $(grep -c negate "$1") = 2 ] || touch smaller'
    )
    start = [sys.executable, "-c", "from hlo_opt.cli import hlo_reduce; hlo_reduce()"]
    with subprocess.Popen(
        [*start, "in.mlir", "--test", stalling],
        stdout=subprocess.PIPE,
        text=True,
        preexec_fn=heed_interrupts,
    ) as process:
        assert eventually(Path("pid").exists)
        os.kill(process.pid, number)
        out, _ = process.communicate(timeout=60)
    assert (process.returncode, ops(out)) == (128 + number, ["negate"])
    assert eventually(lambda: has_ended(Path("pid")))
