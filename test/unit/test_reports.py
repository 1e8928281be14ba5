"""The JSON report, annotations and the summary, and hostile names in all of them."""

import json
import os
import re
import sys
from pathlib import Path

import pytest
from commands import STORED, write

NAME = "\n::error::a\r::b ##[error]\x1b[31m\x9b<img src=x>|[c](d)`e`@f%0A," + " ::g" * 40
SYMBOL = "".join(f"\\{byte:02X}" if byte not in b"#[:eror" else chr(byte) for byte in NAME.encode())
HOSTILE = f"""\
func.func @"{SYMBOL}"(%x: tensor<f32>) -> tensor<f32> {{
  %0 = stablehlo.custom_call @"{SYMBOL}"(%x) : (tensor<f32>) -> tensor<f32> // \x1b[2J ##[error]
  %1 = stablehlo.reshape %0 : (tensor<f32>) -> tensor<f32>
  return %1 : tensor<f32>
}}
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="needs any byte in a file's name")


def report(cli):
    write("bad.mlir", "\n  ?")
    flags = "--optimize --check-equivalence --engine=interpreter --output-dir=out --report=r/r.json"
    assert cli("in.mlir", "bad.mlir", *flags.split()).code == 1
    return json.loads(Path("r/r.json").read_text())


def fields(value, path=""):
    """Each place in a document, with the type of what is there."""
    if isinstance(value, list):
        return {field for item in value for field in fields(item, f"{path}[]")}
    if isinstance(value, dict) and not path.endswith((".firings", ".ops")):
        return {field for key, item in value.items() for field in fields(item, f"{path}.{key}")}
    return {(path, type(value))}


def test_report_keeps_every_field_of_version_1(cli):
    stored, now = json.loads((STORED / "report-1.json").read_text()), report(cli)
    assert now["version"] == stored["version"]
    assert fields(stored) - fields(now) == set()

    good, bad = now["inputs"]
    assert (good["status"], Path(good["output"])) == ("ok", Path("out/in.mlir"))
    assert (good["before"]["ops"], good["after"]["ops"]) == ({"stablehlo.negate": 2}, {})
    assert sum(good["firings"].values()) == 1
    assert (bad["status"], bad["output"], bad["diagnostics"][0]["line"]) == ("failed", None, 2)


def test_annotation(cli):
    err = cli("in.mlir", "--forbid=negate", "--output-format=github").err
    assert err == (
        "::error file=in.mlir,line=2,col=8,title=hlo-opt::"
        "stablehlo.negate is forbidden (2 places)%0Anote: line 3: also here\n"
    )


def test_summary(cli):
    out = cli("in.mlir", "--optimize", "-o", "out", "--summary=-").out
    assert "| in.mlir | ok | 2 → 0 | 4 → 0 | 0 → 0 |  |" in out


@pytest.fixture
def hostile(cli):
    name = NAME + os.fsdecode(b"\xff.mlir")
    write(name, HOSTILE)
    return lambda *flags: cli(name, "--precompile", "--forbid=custom_call", *flags)


@linux
@pytest.mark.parametrize(
    "flag", ["--stats", "--diff", "--summary=-", "--report=-", "--output-format=github"]
)
def test_names_stay_text(hostile, flag):
    code, out, err = hostile("--check", flag)
    assert code == 1
    assert "is forbidden" in err
    assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]|##\[", out + err)
    commands = re.findall(r"(?m)^\s*::.*", out + err)
    assert len(commands) == (3 if "github" in flag else 0)
    for command in commands:
        assert re.match(r"::(error|warning) file=[^:,]*,line=\d,col=\d,title=hlo-opt::", command)


@linux
def test_names_are_no_markup_in_the_summary(hostile):
    out = hostile("--check", "--summary=-").out
    assert not set("<>[]`@") & set(out)
    assert {line.count("|") for line in out.split("\n")} == {0, 7}


@linux
def test_names_are_exact_in_the_report(hostile):
    (entry,) = json.loads(hostile("--check", "--report=-").out)["inputs"]
    assert Path(entry["input"]).exists()
    assert NAME in entry["diagnostics"][-1]["text"]


def test_message_is_short_when_the_line_is_long(cli, program):
    program.write_text(f'%0 = stablehlo.constant dense<"0x{"AB" * 10**6}"> : tensor<3xf32>')
    code, out, err = cli(program, "--check", "--report=-")
    assert code == 1
    assert len(out + err) < 4000
