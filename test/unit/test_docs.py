"""The tutorial's commands print what it shows, the manual's rules hold, the reference is fresh."""

import os
import re
import runpy
import shlex
import subprocess
import sys
import sysconfig
import tomllib
from pathlib import Path

ROOT = Path(__file__).parents[2]
DOCS = ROOT / "docs"
SCRIPTS = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["scripts"]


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


def test_rules_of_the_manual_hold(tmp_path):
    text = (DOCS / "writing-rules.md").read_text(encoding="utf-8")
    (tmp_path / "manual.py").write_text("\n".join(re.findall(r"(?s)```python\n(.*?)```", text)))
    rules = re.findall(r"@rule\(.*\ndef (\w+)", text)
    names = " ".join(rules).replace("_", "-")
    done = run(f"hlo-check-rule --load-plugin manual.py --examples 20 {names}", tmp_path)
    assert (done.returncode, done.stdout.count(": held on")) == (0, len(rules)), done.stdout


def test_reference_is_fresh(monkeypatch):
    monkeypatch.syspath_prepend(DOCS)
    reference = runpy.run_path(str(DOCS / "generate_reference.py"))["reference"]()
    is_fresh = reference == (DOCS / "reference.md").read_text(encoding="utf-8")
    assert is_fresh, "run `python docs/generate_reference.py`"
