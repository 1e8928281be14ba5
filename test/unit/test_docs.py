"""The manual's commands and examples work, what it names exists, and the reference is fresh."""

import json
import os
import re
import runpy
import shlex
import subprocess
import sys
import sysconfig
import tomllib
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from commands import ROOT, posix, write
from conftest import PROGRAM
from safetensors.numpy import load_file, save_file

from hlo_opt.cli import main

DOCS = ROOT / "docs"
SCRIPTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]
PAGES = sorted(DOCS.glob("*.md"))
_APART = "benchmarks", "deploying", "partitioning", "reference", "tutorial"
MANUAL = [page for page in PAGES if page.stem not in _APART]
WRONG_RULE = """
from hlo_opt import rule
from hlo_opt.patterns import X, Y

@rule(X * Y)
def wrong(x):
    return x
"""


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", page.read_text(encoding="utf-8"))


def prose(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def commands(page):
    """Those in shell blocks, and those in the text that are given an input."""
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    lines += re.findall(r"`(hlo-[\w-]+ \w+\.mlir .*?)`", prose(page))
    return [line for line in lines if line.partition(" ")[0] in SCRIPTS]


def run_here(line):
    program, *arguments = shlex.split(line.removesuffix("> /dev/null"))
    return main(program, import_module(SCRIPTS[program].replace(":hlo_", ".")).command, arguments)


@pytest.fixture
def project(program, monkeypatch):
    """The files that the manual speaks of. Scripts stand in for a compiler that fails."""
    product = PROGRAM.replace("negate %0", "multiply %0, %x")
    for name in ("model.mlir", "models/model.mlir"):
        write(name, product)
    for name in ("mine.toml", "npu.toml"):
        write(name, blocks(DOCS / "targets.md", "toml")[0])
    for name in ("crashes.sh", "iree-compile"):
        write(name, "#!/bin/sh\necho failed to legalize >&2\n")
        os.chmod(name, 0o755)
    write("rules.py", WRONG_RULE)
    monkeypatch.setenv("PATH", os.getcwd(), prepend=os.pathsep)


@posix
@pytest.mark.parametrize("page", [*filter(commands, MANUAL)], ids=lambda page: page.stem)
def test_commands(page, project, capfd):
    for line in commands(page):
        assert run_here(line) == 0, f"{line}\n{capfd.readouterr().err}"


def test_three_spellings_of_a_pipeline(project, capfd):
    printed = set()
    for line in blocks(DOCS / "usage.md", "sh")[0].splitlines():
        run_here(f"{line} --mlir-pass-statistics")
        printed.add(tuple(capfd.readouterr()))
    assert len(printed) == 1
    assert "legalize-composite-to-call\ninline\ncse\n" in printed.pop()[1]


def test_settings(project):
    write("pyproject.toml", blocks(DOCS / "ci.md", "toml")[0])
    write("model.mlir", PROGRAM.replace("2xf32", "?xf32"))
    assert run_here("hlo-opt model.mlir --config pyproject.toml") == 0
    assert "tensor<8xf32>" in Path("build/model.mlir").read_text()


def test_passes_of_the_manual(cli, program):
    write("manual.py", "\n".join(blocks(DOCS / "writing-rules.md", "python")))
    program.write_text(PROGRAM.replace("negate %0", "logistic %0"))
    code, out, err = cli(program, "--load-plugin=manual.py", "--count-ops", "--expand-logistic")
    assert (code, err, "exponential" in out, "logistic" in out) == (0, "2\n", True, False)


def test_form_of_the_manual(cli, program):
    write("manual.py", blocks(DOCS / "targets.md", "python")[0])
    write("mine.toml", 'version = 1\nforms = ["!boolean-sum"]')
    program.write_text(PROGRAM.replace("f32", "i1").replace("negate", "add %x,"))
    code, out, _ = cli(program, "--load-plugin=manual.py", "--expand=target=mine.toml")
    assert (code, out.count("stablehlo.or"), "add" in out) == (0, 2, False)


def test_target_and_preference_of_the_page_on_speed(cli, program):
    write("manual.py", blocks(DOCS / "speed.md", "python")[0])
    write("base.toml", blocks(DOCS / "speed.md", "toml")[0])
    write("mine.toml", 'version = 1\nextends = "base.toml"\nprefers = ["add-the-opposite"]')
    program.write_text(PROGRAM.replace("negate %0", "subtract %0, %x"))
    code, out, _ = cli(program, "--load-plugin=manual.py", "--choose-forms=target=mine.toml")
    assert (code, "stablehlo.add" in out, "subtract" in out) == (0, True, False)


@posix
@pytest.mark.parametrize(
    ("long", "short"), [("--minutes 120", "--minutes 0 --seed 0"), ("10000", "6")]
)
def test_start_of_a_long_run(long, short):
    text = (DOCS / "architecture.md").read_text(encoding="utf-8")
    line = re.search(rf"[^`\n]*{long}", text)[0].replace(long, short)
    line = line.replace("python ", f"{shlex.quote(sys.executable)} ")
    done = subprocess.run(line, shell=True, cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links(page):
    for file, anchor in re.findall(r"\]\((?!http)([\w./-]*)(?:#([\w-]+))?\)", prose(page)):
        linked = page.parent / file if file else page
        assert linked.exists()
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", prose(linked).lower())
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


def test_files_of_the_architecture_exist():
    named = re.findall(r"`([\w/]+(?:\.py|/))`", prose(DOCS / "architecture.md"))
    paths = [
        path for top in ("docs", "hlo_opt", "passes", "test") for path in (ROOT / top).rglob("*")
    ]
    assert named
    assert [n for n in named if not any(p.match(n) for p in [ROOT / "passes", *paths])] == []


def run(line, folder):
    program, *arguments = shlex.split(line)
    command = [program]
    if program in SCRIPTS:
        module, function = SCRIPTS[program].split(":")
        command = [sys.executable, "-c", f"import {module}; {module}.{function}()"]
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    return subprocess.run(
        [*command, *arguments],
        cwd=folder,
        env=os.environ | {"PATH": path},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


def test_tutorial(tmp_path):
    """A block after "`name`:" is that file. In a console block, `...` stands for any text."""
    text = (DOCS / "tutorial.md").read_text(encoding="utf-8")
    codes = []
    for name, language, block in re.findall(r"(?s)(?:`(\S+)`:\n\n)?```(\w+)\n(.*?)```", text):
        if language == "console":
            for line, shown in re.findall(r"(?m)^\$ (.*)\n((?:[^$].*\n)*)", block):
                done = run(line, tmp_path)
                pattern = ".*".join(map(re.escape, shown.split("...")))
                assert re.fullmatch(pattern, done.stdout, re.DOTALL), done.stdout
                codes.append(done.returncode)
        elif name:
            (tmp_path / name).write_text(block)
    assert codes == [3, 3, 0, 0, 0, 0, 0]


def small_checkpoint(folder, width=64):
    """With the names and the layout of all-MiniLM-L6-v2."""
    shapes = {
        f"embeddings.{n}_embeddings.weight": (99, width) for n in ("word", "position", "token_type")
    }
    norms = ["embeddings"]
    for layer in ("encoder.layer.0", "encoder.layer.1"):
        norms += [f"{layer}.attention.output", f"{layer}.output"]
        dense = [f"attention.self.{name}" for name in ("query", "key", "value")]
        for name in (*dense, "attention.output.dense", "intermediate.dense", "output.dense"):
            shapes |= {f"{layer}.{name}.weight": (width, width), f"{layer}.{name}.bias": (width,)}
    shapes |= {
        f"{norm}.LayerNorm.{name}": (width,) for norm in norms for name in ("weight", "bias")
    }
    random = np.random.default_rng(0)
    tensors = {
        n: random.standard_normal(s, np.float32) / 8 + ("Norm.w" in n) for n, s in shapes.items()
    }
    config = {
        "layer_norm_eps": 1e-12,
        "num_attention_heads": 2,
        "num_hidden_layers": 2,
        "vocab_size": 99,
    }
    write(folder / "config.json", json.dumps(config))
    save_file(tensors, folder / "model.safetensors")


@posix
@pytest.mark.iree
def test_deploying(program, monkeypatch, capfd):
    small_checkpoint(Path("checkpoint"))
    Path("examples").symlink_to(ROOT / "examples")
    for line in "".join(blocks(DOCS / "deploying.md", "sh")).replace("\\\n", "").splitlines():
        if line.startswith("python "):
            monkeypatch.setattr(sys, "argv", line.split()[1:])
            script = runpy.run_path(sys.argv[0])
        elif line.startswith("hlo-opt "):
            assert run_here(line) == 0, capfd.readouterr().err
        else:
            assert (done := run(line, ".")).returncode == 0, done.stdout
    wanted = script["bert"](
        script["ids"], script["mask"], load_file("checkpoint/model.safetensors")
    )
    assert 0 < np.abs(np.load("embeddings.npy") - wanted).max() < 0.1
    assert '#flow.parameter.named<"i8_99x64_' in Path("deployed.mlir").read_text()


@posix
def test_partitioning(program, capfd):
    Path("examples").symlink_to(ROOT / "examples")
    for line in commands(page := DOCS / "partitioning.md"):
        assert run_here(line) == 0, capfd.readouterr().err
    figures = r"[ \d,.]+"  # They move with every rule of the optimiser.
    shown, printed = blocks(page, "text")[0], capfd.readouterr().err
    assert re.sub(figures, " ", shown) in re.sub(figures, " ", printed)
    assert "1 part for accelerator, with 99." in printed
    assert Path("parts/xla_0.mlir").exists()


def test_rules_of_the_manual_hold(tmp_path):
    text = (DOCS / "writing-rules.md").read_text(encoding="utf-8")
    write(tmp_path / "manual.py", "\n".join(blocks(DOCS / "writing-rules.md", "python")))
    rules = re.findall(r"@rule\(.*\ndef (\w+)", text)
    names = " ".join(rules).replace("_", "-")
    done = run(f"hlo-check-rule --load-plugin manual.py --examples 20 {names}", tmp_path)
    assert (done.returncode, done.stdout.count(": held on")) == (0, len(rules)), done.stdout


def test_reference_is_fresh(monkeypatch):
    monkeypatch.syspath_prepend(DOCS)
    reference = runpy.run_path(str(DOCS / "generate_reference.py"))["reference"]()
    is_fresh = reference == (DOCS / "reference.md").read_text(encoding="utf-8")
    assert is_fresh, "run `python docs/generate_reference.py`"
