"""Settings files."""

import json
import os
import subprocess
import sysconfig
from pathlib import Path

import pytest
from commands import ROOT, STORED, posix, tree, write


@pytest.fixture(autouse=True)
def looking(forgetting, monkeypatch):
    monkeypatch.delenv("HLO_OPT_ISOLATED")


def test_version_1_still_opens(cli):
    write("hlo-opt.toml", (STORED / "config-1.toml").read_text())
    assert cli("in.mlir") == (0, "", "")
    assert "negate" not in Path("build/in.mlir").read_text()
    assert json.loads(Path("build/report.json").read_text())["pipeline"] == "ship"


def test_nearest_file_with_settings_wins(cli, monkeypatch):
    write("hlo-opt.toml", "max-ops = 0")
    write("a/pyproject.toml", "[tool.hlo-opt]\nmax-ops = 1")
    write("a/b/pyproject.toml", "[project]\ndependencies = ['hlo-opt']")
    write("a/b/c/pyproject.toml", "not TOML")
    monkeypatch.chdir("a/b/c")
    assert "budget of 1" in cli("../../../in.mlir").err
    write("../../hlo-opt.toml", "max-ops = 2")
    assert cli("../../../in.mlir").code == 0


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_as_an_editor_saves_it(cli, encoding):
    Path("pyproject.toml").write_bytes("[tool.hlo-opt]\r\nmax-ops = 1\r\n".encode(encoding))
    assert "budget of 1" in cli("in.mlir").err


@pytest.mark.parametrize(
    ("setting", "flags"),
    [
        ("pipeline = 'optimize'", "--cse"),
        ("pipeline = 'optimize'", "--pipeline="),
        ("forbid = ['negate']", "--forbid=add"),
        ("max-ops = 0", "--max-ops=5"),
        ("check = true", "--check=false"),
        ("check = true", "-o -"),
        ("output-dir = 'out'", "-o-"),
        ("emit-bytecode = true", "--emit=text"),
        ("input-shape = 4", ""),
        ("nonsense", "--isolated"),
    ],
)
def test_flags_win(cli, setting, flags):
    plain = cli("in.mlir")
    write("hlo-opt.toml", setting)
    assert cli("in.mlir", *flags.split()) == plain


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("max_ops = 1", "unknown key 'max_ops'; did you mean 'max-ops'?"),
        ("max-ops = 'few'", "'max-ops' is wrong: 'few' is not an amount"),
        ("fast-math = ['nzs']", "did you mean 'nsz'?"),
        ("check = 'yes'", "'check' must be true or false"),
        ("jobs = [1]", "'jobs' cannot be [1]"),
        ("version = 2", "reads version 1"),
        ("pipelines = {a = 1}", "must be a string or a list"),
        ("pipeline = 'optimise'", "unknown pass 'optimise'"),
        ("output-dir = ''", "'output-dir' is an empty path"),
        ("[hlo-opt]", "put the settings at its top"),
        ("max-ops =", "Invalid value"),
    ],
)
def test_mistake_names_the_file(cli, setting, message):
    write("hlo-opt.toml", setting)
    code, _, err = cli("in.mlir")
    assert code == 2
    assert err.startswith("hlo-opt: error: hlo-opt.toml: ")
    assert message in err


@pytest.mark.parametrize("target", ["npu.toml", '"my npu.toml"'])
def test_paths_start_at_the_file(cli, target):
    write("a b/" + target.strip('"'), "version = 1\nextends = 'iree'")
    step = f"precompile{{target={target}}}"
    write("a b/s.toml", f"output-dir = 'o'\npipeline = ['{step}', 'p']\npipelines.p = '{step}'")
    assert cli("in.mlir", "--config", "a b/s.toml") == (0, "", "")
    assert Path("a b/o/in.mlir").exists()


@posix
@pytest.mark.parametrize(
    "setting",
    [
        "load-plugin = 'writes.py'",
        "in-place = true\npipeline = 'optimize'",
        "output-dir = '..'",
        "report = 'link/report'",
        "summary = '.git/config'",
        "pipeline = 'snapshot-op-locations{filename=../snapshot}'",
    ],
)
def test_found_file_does_nothing_unexpected(cli, program, monkeypatch, setting):
    write("clone/hlo-opt.toml", setting)
    write("clone/writes.py", "open('ran', 'w').close()")
    program.rename("clone/in.mlir")
    monkeypatch.chdir("clone")
    Path("link").symlink_to("..")
    before = tree("..")
    code, _, err = cli("in.mlir")
    assert (code, tree("..")) == (2, before)
    assert "must be named: --config hlo-opt.toml" in err
    assert cli("in.mlir", "--config=hlo-opt.toml").code == 0
    assert tree("..") != before


def test_lit_ignores_settings(program):
    write("hlo-opt.toml", "nonsense")
    write("lit.cfg.py", (ROOT / "lit.cfg.py").read_text())
    write("test/a.mlir", "// RUN: hlo-opt %s\n" + program.read_text())
    subprocess.run([os.path.join(sysconfig.get_path("scripts"), "lit"), "-v", "test"], check=True)
