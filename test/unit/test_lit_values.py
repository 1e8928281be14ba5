"""Every lit input doubles as an equivalence test, and every rule must fire in one.

A file, or a part of one, that cannot be run says why in a `// UNCHECKED: reason` line.
"""

import re
import shlex
from pathlib import Path

import pytest

from hlo_opt.check.verdict import BLANK
from hlo_opt.rewrite.rule import RULES

TESTS = Path(__file__).parents[1]


def commands(path):
    """The arguments of each RUN line that gives the file to hlo-opt and expects success."""
    for line in re.findall(r"RUN: hlo-opt %s( .*)", path.read_text(encoding="utf-8")):
        if words := shlex.split(re.sub(r" (\|.*|2?>.*|-o \S+)", "", line)):
            yield tuple(word.replace("%S", str(path.parent)) for word in words)


CASES = [
    pytest.param(path, words, id=f"{path.relative_to(TESTS).as_posix()}-{number}")
    for path in sorted(TESTS.rglob("*.mlir"))
    for number, words in enumerate(dict.fromkeys(commands(path)))
]


@pytest.mark.parametrize(("path", "words"), CASES)
def test_values(cli, program, monkeypatch, path, words):
    # These inputs also hold what a target refuses. Those in test/targets go to the compilers.
    monkeypatch.setattr("hlo_opt.jobs.checking.compiler_for", lambda steps, settings: None)
    text = path.read_text(encoding="utf-8")
    for part in re.split(r"(?m)^// -----.*", text) if "--split-input-file" in words else [text]:
        program.write_text(part, encoding="utf-8")
        if re.search(r"// UNCHECKED: \S|expected-error", part):
            assert cli(program, *words).code == 0
        elif "func.func" in part:
            code, _, err = cli(program, *words, "--check-equivalence", "--save-inputs=saved.npz")
            # A result may rightly be zero or NaN whatever the input; it was still compared.
            errors = [line for line in err.splitlines() if "error:" in line and BLANK not in line]
            assert code in (0, 4), err
            assert not errors, err


def test_every_rule_fires(cli):
    built_in = {n for n, r in RULES.items() if r.function.__module__.startswith("hlo_opt_passes")}
    assert built_in
    for case in CASES:
        path, words = case.values
        report = cli(path, *words, "--mlir-pass-statistics").err
        built_in -= set(re.findall(r"\(S\) \d+ (\S+)", report))
    assert not built_in
