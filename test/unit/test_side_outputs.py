"""No report, page or file of saved inputs takes the place of a file that matters."""

import os
from pathlib import Path

import pytest
from commands import posix, spawn, tree, write
from conftest import PROGRAM

FLAGS = ["--report", "--summary", "--html", "--save-inputs"]


@pytest.fixture
def models(program, monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", True)  # Of the plug-in.
    for name in ("m/a.mlir", "m/b.MLIRBC", "m/c.hlo.txt", "model.txt", "batch.npz", "npu.toml"):
        write(name, PROGRAM)
    write("settings", "")
    write("rules", "")
    os.symlink("model.txt", "soft.md")
    os.symlink("m/a.mlir", "disguised.md")
    os.link("model.txt", "hard.md")


@posix
@pytest.mark.parametrize("flag", FLAGS)
@pytest.mark.parametrize(
    ("arguments", "victim"),
    [
        ("m/a.mlir in.mlir", "what looks like a program"),
        ("m/b.MLIRBC in.mlir", "what looks like a program"),
        ("m/c.hlo.txt in.mlir", "what looks like a program"),
        ("disguised.md in.mlir", "what looks like a program"),
        ("npu.toml in.mlir", "what looks like a target or settings"),
        ("model.txt model.txt", "the input model.txt"),
        ("m/../model.txt model.txt", "the input model.txt"),
        ("absent/../model.txt model.txt", "the input model.txt"),
        ("soft.md model.txt", "the input model.txt"),
        ("model.txt soft.md", "the input soft.md"),
        ("hard.md model.txt", "the input model.txt"),
        ("batch.npz in.mlir --inputs batch.npz", "the input batch.npz"),
        ("rules in.mlir --load-plugin rules", "the input rules"),
        ("settings in.mlir --config settings", "the input settings"),
        ("new in.mlir -o ./new", "the output new"),
        ("out/in.mlir in.mlir --output-dir out", "the output out/in.mlir"),
        ("- in.mlir", "the output -"),
    ],
)
def test_refused_with_nothing_written(cli, models, flag, arguments, victim):
    before = tree(".")
    code, out, err = cli("--check-equivalence", flag, *arguments.split())
    assert (code, out, tree(".")) == (2, "", before)
    assert f"{flag} {arguments.split()[0]} would replace {victim};" in err


@pytest.mark.parametrize("flag", FLAGS[1:])
def test_two_cannot_share_a_file(cli, flag):
    code, _, err = cli("in.mlir", "--report=both", f"{flag}=both")
    assert (code, Path("both").exists()) == (2, False)
    assert "would replace the output of --report" in err


def test_setting_cannot_name_a_file_of_an_input_folder(cli):
    write("m/sub/a.mlir", PROGRAM)
    write("hlo-opt.toml", "summary = 'm/sub/a.mlir'")
    code, _, err = cli("m", "--config=hlo-opt.toml", "--output-dir=out")
    assert (code, Path("m/sub/a.mlir").read_text(), Path("out").exists()) == (2, PROGRAM, False)
    assert "would replace the input" in err


@pytest.mark.parametrize("name", ["a.mlir", "b.mlir", "in.mlir", "x.npz"])
def test_hlo_equiv_is_as_careful(equiv, name):
    write("x.npz", PROGRAM)
    code, err = equiv(PROGRAM, PROGRAM, "--inputs=x.npz", f"--save-inputs={name}")
    assert (code, Path(name).read_text()) == (2, PROGRAM)
    assert "would replace" in err


@posix
def test_redirected_streams_are_files_too(program):
    write("model.txt", PROGRAM)
    with open("model.txt") as source, open("out.txt", "w") as output:
        for name in ("model.txt", "out.txt"):
            done = spawn("--report", name, stdin=source, stdout=output)
            assert (done.returncode, "would replace" in done.stderr) == (2, True)


def test_earlier_report_is_replaced(cli):
    write("summary.md", "old")
    assert cli("in.mlir", "--summary=summary.md").code == 0
    assert "in.mlir" in Path("summary.md").read_text()
