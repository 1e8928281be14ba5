"""Files, streams, exit codes and messages."""

import os
import re
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from hlo_opt.cli import opt

ROOT = Path(__file__).parents[2]
COMMAND = [sys.executable, "-m", "hlo_opt"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


def shell(arguments, before=""):
    line = f"{before} {shlex.join(COMMAND)} {arguments}"
    return subprocess.run(line, shell=True, capture_output=True, text=True)


def test_version(cli):
    code, out, _ = cli("--version")
    assert code == 0
    assert re.fullmatch(r"hlo-opt \S+ \(jaxlib \S+, StableHLO \S+\)\n", out)


@pytest.mark.parametrize("flag", ["-o out", "-o=out", "--output=out", "--fast-math -o out"])
def test_output_file_holds_what_would_be_printed(cli, flag):
    assert cli(*flag.split(), "in.mlir") == (0, "", "")
    assert Path("out").read_text() == cli("in.mlir").out


@pytest.mark.parametrize(
    "flag",
    ["--fast-math", "--fast-math=nsz,nnan", "-verify-each=false", "--mlir-disable-threading"],
)
def test_flag_leaves_the_next_argument_alone(cli, flag):
    assert cli(flag, "in.mlir") == cli("in.mlir")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--inlin", "unknown option or pass '--inlin'; did you mean '--inline'?"),
        ("--mlir-timng", "did you mean '--mlir-timing'?"),
        ("--fast-math=nzs", "did you mean 'nsz'?"),
        ("--verify-each=maybe", "not a valid boolean"),
        ("plugin.py", "several input files need --output-dir"),
        ("out.mlir", "there is no input 'out.mlir'; give an output with -o"),
        ("-o --optimize", "-o needs a value, but --optimize follows it"),
        ("--timeout=nan", "nan is not a number"),
        ("--config=", "the path is empty"),
        ("--output-dir=", "the path is empty"),
        ("'' --in-place", "the path is empty"),
        ("--precompile --target=iree", "as in --pipeline='precompile{target=...}'"),
        ("--precompile=target=iree,input-shape=4", "a space, not a comma, between options target"),
        ("-p merge-common-ops", "it is a rule, which the pass simplify runs"),
        ("-o a --output-dir b", "only one of"),
        ("-o folder/", "for a folder, use --output-dir"),
        ("-o .", "for a folder, use --output-dir"),
        ("a/in.mlir --output-dir b", "would both become"),
        ("- --output-dir b", "need input files"),
        ("--emit-bytecode --split-input-file", "needs text"),
        ("--load-plugin absent.py", "cannot load plug-in absent.py"),
    ],
)
def test_bad_usage(cli, arguments, message):
    code, out, err = cli("in.mlir", *shlex.split(arguments))
    assert (code, out) == (2, "")
    assert message in err


def test_flag_of_a_check_that_is_not_made(cli):
    warning = "hlo-opt: warning: --engine does nothing without --check-equivalence\n"
    assert cli("in.mlir", "--engine=xla", "-o", "out") == (0, "", warning)


@posix
def test_says_that_it_waits_for_a_terminal():
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"module {}\n\x04")
    done = subprocess.run(COMMAND, stdin=terminal, capture_output=True, text=True, timeout=120)
    os.close(keyboard)
    os.close(terminal)
    assert (done.returncode, done.stdout) == (0, "module {\n}\n")
    assert "reading a program from standard input" in done.stderr


def test_missing_input(cli):
    message = "absent: error: cannot read this file: No such file or directory\n"
    assert cli("absent") == (1, "", message)


def test_output_dir_keeps_names_and_outlasts_a_bad_input(cli):
    Path("bad.mlir").write_text("nonsense")
    assert cli("bad.mlir", "in.mlir", "--output-dir", "a/b").code == 1
    assert os.listdir("a/b") == ["in.mlir"]


def test_failed_part_leaves_the_output_alone(cli, program):
    program.write_text(f"{program.read_text()}// -----\nnonsense")
    Path("out").write_text("old")
    code, _, err = cli(program, "--split-input-file", "-o", "out")
    assert (code, Path("out").read_text()) == (1, "old")
    assert err.startswith("in.mlir:7:1: error:")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("// expected-error {{x}}", 'in.mlir:1:4: error: expected error "x" was not produced'),
        ("nonsense", "in.mlir:1:1: error: unexpected error: custom op"),
        ("nonsense // expected-warning {{custom op}}", "unexpected error"),
        ("nonsense // expected-error @+1 {{custom op}}", "unexpected error"),
        ("nonsense // expected-error {{cust.m op}}", "unexpected error"),
        ("nonsense // expected-error-re {{{{(}}}}", "invalid regular expression"),
    ],
)
def test_diagnostics_that_differ_from_the_expected(cli, program, text, message):
    program.write_text(text)
    code, _, err = cli(program, "--verify-diagnostics")
    assert code == 1
    assert message in err


def test_a_fault_of_our_own_has_a_traceback_only_with_debug(cli, monkeypatch):
    monkeypatch.setattr(opt.files, "load", lambda path: 1 / 0)
    code, _, err = cli("in.mlir")
    assert code == 1
    assert err.startswith("in.mlir: error: ZeroDivisionError")
    assert "Traceback" in cli("in.mlir", "--debug").err


@posix
def test_output_keeps_its_links_and_permissions(cli):
    Path("real").touch(0o600)
    Path("link").symlink_to("real")
    assert cli("in.mlir", "-o", "link").code == 0
    assert Path("link").is_symlink()
    assert Path("real").stat().st_mode & 0o777 == 0o600
    assert "@main" in Path("real").read_text()


@posix
@pytest.mark.parametrize("output", ["loop", "absent/out"])
def test_unwritable_output(cli, output):
    Path("loop").symlink_to("loop")
    code, _, err = cli("in.mlir", "-o", output)
    assert code == 1
    assert err.startswith(f"in.mlir: error: cannot write {output}: ")


@posix
def test_write_that_fails_half_way_leaves_nothing(program):
    Path("out").write_text("old")
    files = set(os.listdir())
    model = shlex.quote(str(ROOT / "examples" / "transformer.mlir"))
    done = shell(f"{model} -o out", before="ulimit -f 1; PYTHONDONTWRITEBYTECODE=1")
    assert done.returncode == 1
    assert "cannot write out: File too large" in done.stderr
    assert (Path("out").read_text(), set(os.listdir())) == ("old", files)


@posix
def test_dev_stdout_is_written_through(program):
    Path("log").write_text("old\n")
    assert shell("in.mlir -o /dev/stdout >> log").returncode == 0
    assert Path("log").read_text().startswith("old\nmodule {")


@posix
@pytest.mark.parametrize(
    ("arguments", "message"),
    [("<&-", "<stdin>: error: cannot read"), ("in.mlir >&-", "in.mlir: error: cannot write")],
)
def test_closed_stream(program, arguments, message):
    done = shell(arguments)
    assert done.returncode == 1
    assert done.stderr.startswith(message)


@posix
def test_reader_that_leaves_ends_the_run_quietly(program):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as stream:
        done = subprocess.run([*COMMAND, program], stdout=stream, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


@posix
def test_plugin_keeps_what_it_wrote(program):
    Path("logs.py").write_text("log = open('log', 'w')\nlog.write('kept')\nprint('hello')")
    done = shell("in.mlir --load-plugin logs.py")
    assert (done.returncode, done.stderr, Path("log").read_text()) == (0, "hello\n", "kept")
    assert done.stdout.startswith("module {")


def test_readme_shows_what_is_printed(cli, program):
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    before, after = re.findall(r"```mlir\n(.*?)```", readme, re.DOTALL)
    program.write_text(before)
    flags = re.search(r"`hlo-opt before\.mlir (.*?)`", readme)[1]
    assert cli(program, *shlex.split(flags)) == (0, after, "")
