"""Many inputs in one run, and the examples for CI."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sysconfig
from contextlib import suppress
from pathlib import Path

import pytest
from commands import COMMAND, ROOT, posix, spawn, tree, write
from conftest import PROGRAM

PLUGIN = """
import os, pathlib, time, weakref
from hlo_opt import register_pass, walk, warn

class Cycle:
    pass

alive = weakref.WeakSet()

@register_pass("moody")
def moody(module):
    text = str(module)
    assert not alive, "an earlier input's garbage is still there"
    cycle = Cycle()
    cycle.self = cycle
    alive.add(cycle)
    if "@crashes" in text:
        os.abort()
    if "@waits" in text and os.environ["JOBS"] != "1":
        while not pathlib.Path("out" + os.environ["JOBS"], "f.mlir").exists():
            time.sleep(0.01)
    if "@differs" in text:
        op = walk(module)[3]
        op.results[0].replace_all_uses_with(op.operands[0])
    warn("seen")
"""


def test_tree_is_mirrored(cli):
    for name in ("m/a.mlir", "m/x/a.mlir", "m/x/y z/é.mlir", "m/.git/b.mlir", "m/notes.md"):
        write(name, PROGRAM)
    for _ in range(2):  # The second run must not take the first one's outputs for inputs.
        assert cli("m", "in.mlir", "--output-dir", "m/out") == (0, "", "")
    assert set(tree("m/out")) == {"a.mlir", "x/a.mlir", "x/y z/é.mlir", "in.mlir"}


@posix
def test_linked_folders_are_followed_once(cli):
    for name in ("m/real/a.mlir", "far/sub/b.mlir", "out/old/c.mlir"):
        write(name, PROGRAM)
    links = {
        "m/alias": "real",
        "m/linked": "../far",
        "m/twice": "../far/sub",
        "m/real/cycle": "..",
        "m/above": "..",
        "m/itself": "itself",
        "m/built": "../out/old",
        "far/back": "../m",
    }
    for name, target in links.items():
        os.symlink(target, name)
    assert cli("m", "--output-dir=out") == (0, "", "")
    assert set(tree("out")) == {"real/a.mlir", "linked/sub/b.mlir", "old/c.mlir"}
    code, _, err = cli("m", "far", "--cse", "--check", "--forbid=negate")
    assert (code, re.findall(r"(\w)\.mlir:2:8: error", err)) == (1, ["c", "b", "a"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in.mlir m --output-dir out", "would both become"),
        ("m m/sub/sub/in.mlir --output-dir m/sub/sub", "would overwrite the input"),
        ("m", "need --output-dir"),
        ("- --in-place", "not standard input"),
        ("in.mlir --in-place -o out", "only one of"),
        ("m --check --check-equivalence --save-inputs x.npz", "takes one input"),
        ("m --check -j many", "neither a number nor auto"),
    ],
)
def test_refused_before_any_work(cli, arguments, message):
    write("m/in.mlir", PROGRAM)
    write("m/sub/sub/in.mlir", PROGRAM)
    before = tree(".")
    code, _, err = cli(*arguments.split())
    assert (code, tree(".")) == (2, before)
    assert message in err


@posix
def test_in_place_touches_only_what_changes(cli):
    cli("in.mlir", "-o", "binary.mlirbc")
    write("done.mlir", "// A comment.\n" + cli("in.mlir", "--optimize").out)
    os.utime("done.mlir", (0, 0))
    Path("link.mlir").symlink_to("in.mlir")
    assert cli("link.mlir", "done.mlir", "binary.mlirbc", "--optimize", "--in-place").code == 0
    assert Path("done.mlir").stat().st_mtime == 0
    assert Path("link.mlir").is_symlink()
    assert "negate" not in Path("in.mlir").read_text() + cli("binary.mlirbc").out
    assert Path("binary.mlirbc").read_bytes().startswith(b"ML\xefR")


@posix
def test_any_number_of_jobs_gives_the_same_and_outlasts_a_crash(program):
    write("moody.py", PLUGIN)
    for file, name in zip("abcdef", ["waits", "crashes", "c", "?", "e", "f"], strict=True):
        write(f"m/{file}.mlir", PROGRAM.replace("main", name))
    flags = ["m", "--load-plugin=moody.py", "--moody", "--optimize"]
    one, many = (
        spawn(*flags, "-j", j, f"--output-dir=out{j}", env=os.environ | {"JOBS": j}) for j in "13"
    )
    assert (one.returncode, many.returncode, one.stderr) == (1, 1, many.stderr)
    assert re.findall(r"(?m)^m/(\w)", one.stderr) == list("abcdef")
    assert "m/b.mlir: error: native code crashed on this input (SIGABRT)" in one.stderr
    assert one.stderr.endswith("hlo-opt: 2 of 6 inputs failed\n")
    assert not {"\x1b", "━"} & set(one.stderr)
    assert tree("out1") == tree("out3")
    assert set(tree("out1")) == {f"{file}.mlir" for file in "acef"}


@posix
def test_each_input_gets_its_own_check(program):
    write("moody.py", PLUGIN)
    for name in ("differs", "same"):
        write(f"m/{name}.mlir", PROGRAM.replace("main", name))
    flags = "m --load-plugin=moody.py --moody --check-equivalence --output-dir=out --report=-"
    done = spawn(*flags.split(), "--engine=interpreter", env=os.environ | {"TMPDIR": os.getcwd()})
    first, second = json.loads(done.stdout)["inputs"]
    assert (done.returncode, first["status"], second["status"]) == (3, "differs", "ok")
    assert first["check"]["blame"]["pass"] == "moody"
    assert set(tree("out")) == {"same.mlir"}


@posix
def test_progress_bar_on_a_terminal(program):
    write("bad.mlir", "?")
    screen, terminal = os.openpty()
    command = [*COMMAND, "in.mlir", "bad.mlir", "--check"]
    shown = b""
    with subprocess.Popen(command, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        os.close(terminal)
        with suppress(OSError), open(screen, "rb", buffering=0) as stream:
            while chunk := stream.read(4096):
                shown += chunk
    assert b"1/2" in shown
    assert b"bad.mlir:1:1:" in shown
    assert shown.rindex(b"\x1b[?25h") > shown.rindex(b"\x1b[?25l"), "the cursor stays hidden"


@pytest.fixture
def project(program, monkeypatch):
    write("models/net.mlir", PROGRAM)
    monkeypatch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)


@posix
def test_example_workflow(project, monkeypatch):
    workflow = (ROOT / "examples/ci/workflow.yml").read_text()
    command = re.search(r"run: >-\n((?: {10}.*\n)+)", workflow)[1]
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", "summary")
    subprocess.run(" ".join(command.split()), shell=True, check=True)
    assert set(tree("build")) == {"models/net.mlir", "report.json"}
    assert "1 of 1 passed" in Path("summary").read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_example_makefile(project):
    subprocess.run(["make", "-f", ROOT / "examples/ci/Makefile", "check"], check=True)
    assert set(tree("build")) == {"net.mlirbc"}


def test_pre_commit_hooks(cli):
    hooks = (ROOT / ".pre-commit-hooks.yaml").read_text()
    check, fix = (shlex.split(entry) for entry in re.findall(r"entry: hlo-opt (.*)", hooks))
    arguments = re.search(r"args: \[(.*)\]", hooks)[1].split(", ")
    assert cli(*check, "in.mlir")[:2] == (0, "")
    assert [cli(*hook, *arguments, "in.mlir").code for hook in (check, fix, check)] == [1, 0, 0]
