"""hlo-update-checks, with PyPI's filecheck as the judge of what it writes."""

import io
import re
from pathlib import Path

import pytest
from filecheck.finput import FInput
from filecheck.matcher import Matcher
from filecheck.options import parse_argv_options
from filecheck.parser import Parser

from hlo_opt.authoring.checks.runs import RunLine
from hlo_opt.cli import main, update_checks

TEST = Path("test.mlir")
AWKWARD = r"""
!t = tensor<2x2xi32>
module @named attributes {a.note = "{{a}} [[b]] {[[ %c \52UN: \43HECK: \45ND."} {
  func.func private @declared(!t) -> !t

  // The author's comment.
  func.func @main(%x: !t {a.b = "%x"}, %n: tensor<i32>) -> (!t, tensor<i32>) {
    %c = stablehlo.constant dense<[[1, 2], [3, 4]]> : !t
    %r:2 = stablehlo.while(%a = %x, %i = %n) : !t, tensor<i32> cond {
      %p = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %p : tensor<i1>
    } do {
      %s = stablehlo.subtract %a, %c : !t
      stablehlo.return %s, %i : !t, tensor<i32>
    }
    %values, %indices = chlo.top_k(%r#0, k = 2) : !t -> (!t, !t)
    %d = call @"an other"(%indices) : (!t) -> !t
    return %d, %r#1 : !t, tensor<i32>
  }
  func.func private @"an other"(%x: !t) -> !t {
    return %x : !t
  }
}
"""
NEGATION = """\
func.func @main(%x: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.negate %x : tensor<f32>
  %1 = stablehlo.negate %0 : tensor<f32>
  return %1 : tensor<f32>
}
"""
NOTHING = "func.func @main() {\n  return\n}\n"


@pytest.fixture
def update(program, capfd):
    def run(text=None):
        if text is not None:
            TEST.write_bytes(text.encode())
        code = main("hlo-update-checks", update_checks.command, [str(TEST)])
        return code, TEST.read_bytes().decode(), capfd.readouterr().err

    return run


def passes(output, prefixes="CHECK"):
    options = parse_argv_options(["filecheck", str(TEST), f"--check-prefixes={prefixes}"])
    matcher = Matcher(options, FInput("-", output), Parser.from_opts(options))
    matcher.stderr = io.StringIO()
    return matcher.run() == 0


def without_checks(text):
    return re.sub(r"(?m)^ *// (CHECK|ONE|TWO).*\n", "", text)


def changes(output):
    """The output with each line dropped or doubled, each use changed, and a function added."""
    lines = output.rstrip().splitlines(keepends=True)
    for i, line in enumerate(lines[:-1]):
        if not line.strip().startswith("}"):
            yield "".join(lines[:i] + lines[i + 1 :])
        if "module" not in line and line.strip() != "}":
            yield "".join(lines[: i + 1] + lines[i:])
        if "func.func" in line or i == len(lines) - 2:
            at = i + ("func.func" not in line)
            yield "".join([*lines[:at], "func.func private @new()\n", *lines[at:]])
    for use in re.finditer(r"(?<=[ (])%\w+(?!\w|:| =|, %\w+ =)", output):
        yield f"{output[: use.end()]}0{output[use.end() :]}"


def test_checks_pass_and_notice_every_change(update, cli):
    original = f"// RUN: hlo-opt %s | FileCheck %s\n{AWKWARD}"
    code, text, _ = update(original)
    assert (code, without_checks(text), text.count("RUN:")) == (0, original, 1)
    assert "comment.\n  // CHECK-LABEL: func.func @main(\n" in text
    output = cli(TEST).out
    assert passes(output)
    assert [changed for changed in changes(output) if passes(changed)] == []


def test_generic_form_and_locations_settle_at_once(update, cli):
    flags = ["--mlir-print-op-generic", "--mlir-print-debuginfo"]
    _, text, _ = update(f"// RUN: hlo-opt %s {' '.join(flags)} | FileCheck %s\n{NEGATION}")
    assert passes(cli(TEST, *flags).out)
    assert update() == (0, text, "test.mlir: unchanged\n")


def test_lines_share_what_they_agree_on(update, cli):
    _, text, _ = update(
        "// RUN: hlo-opt %s --split-input-file \\\n"
        "// RUN:   | FileCheck %s --check-prefixes=CHECK,ONE\n"
        "// RUN: hlo-opt --split-input-file --simplify < %s"
        " | FileCheck --check-prefixes CHECK,TWO %s\n"
        f"{NEGATION}// -----\n{NOTHING}"
    )
    first, second = text.split("// -----")
    assert re.findall(r"(\w+)-LABEL", first) == ["ONE", "TWO"]
    assert re.findall(r"(\w+)-LABEL", second) == ["CHECK"]
    outputs = [cli(TEST, "--split-input-file", *flags).out for flags in ([], ["--simplify"])]
    verdicts = [passes(out, f"CHECK,{own}") for out in outputs for own in ("ONE", "TWO")]
    assert verdicts == [True, False, False, True]


def test_only_its_own_checks_are_replaced(update):
    head = (
        "\ufeff// RUN: hlo-opt %s --simplify -o %t\n// RUN: hlo-opt %t | FileCheck %s\n"
        "// RUN: touch made | FileCheck %s --check-prefix=OTHER\n"
        "// OTHER: mine\n// COM: // CHECK: off\n\n"
    )
    stale = NEGATION.replace("%0 : tensor<f32>", "%0 : tensor<f32>  // CHECK-NEXT: old")
    code, text, err = update(f"{head}// CHECK: old\n\n{stale}".rstrip().replace("\n", "\r\n"))
    assert (code, without_checks(text)) == (0, (head + NEGATION).rstrip().replace("\n", "\r\n"))
    assert text.count("\n") == text.count("\r\n")
    assert "return %[[arg0]]" in text
    assert "old" not in text
    assert "test.mlir:3: warning: OTHER stays as it is" in err


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["hlo-opt %s --absent | FileCheck %s"], "unknown option or pass '--absent'"),
        (["hlo-opt %s --emit-bytecode | FileCheck %s"], "does not print text"),
        (["hlo-opt %s | FileCheck %s", "hlo-opt %s --simplify | FileCheck %s"], "one of its own"),
        (["hlo-opt %s | FileCheck %s", "not hlo-opt %s -x | FileCheck %s"], "no RUN line has"),
        ([], "no RUN line has"),
    ],
)
def test_failure_leaves_the_file_alone(update, lines, message):
    original = "".join(f"// RUN: {line}\n" for line in lines) + f"// CHECK: old\n{NEGATION}"
    code, text, err = update(original)
    assert (code, text) == (1, original)
    assert message in err


@pytest.mark.parametrize(
    "line",
    [
        "hlo-opt %s; touch made",
        "hlo-opt %s && touch made",
        "hlo-opt %s > made",
        "hlo-opt %s | sed s/a/b/ | FileCheck %s",
        "hlo-opt %s 2>&1 | FileCheck %s",
        "hlo-opt %s | FileCheck %s --match-full-lines",
        "hlo-opt %s | FileCheck other.mlir",
        "hlo-opt 'unclosed | FileCheck %s",
        "env hlo-opt %s | FileCheck %s",
    ],
)
def test_anything_but_hlo_opt_is_not_run(line):
    assert RunLine(1, line).commands is None


def test_quotes_hide_operators():
    line = RunLine(1, """hlo-opt %s -p='a{b="|" c}' | hlo-opt | FileCheck %s""")
    assert line.commands == [["%s", '-p=a{b="|" c}'], []]
