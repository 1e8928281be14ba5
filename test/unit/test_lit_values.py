"""Every lit input doubles as an equivalence test, and every rule must be checked in one.

A file, or a part of one, that cannot be run says why in a `// UNCHECKED: reason` line.
"""

import re
import shlex
from pathlib import Path

import pytest

from hlo_opt import Graph
from hlo_opt.check.firings.checker import FiringChecker
from hlo_opt.check.settings import Settings
from hlo_opt.check.verdict import BLANK, Outcome
from hlo_opt.jobs.checking import WORKER
from hlo_opt.support.registry import registry

TESTS = Path(__file__).parents[1]
_NORMS, _EXPORTERS = "test_norms.py", "test_exporters.py"
INCOMPARABLE = {
    "drop-shape-assertion": "it has no result",
    "drop-callback": "it has no result",
    "lower-assertion": "it has no result",
    "drop-size-barrier": "no engine passes an index",
    "lower-gamma-kernel": "test_jax_exports.py",
    "lower-pivots-to-permutation": "test_linalg.py",
    "narrow-rng-from-f32": "its result is random",
    "wide-rng-from-f32": "its result is random",
    "lower-dynamic-rng-bit-generator": "no engine runs the call",
    "lower-dynamic-reduce-window": _EXPORTERS,
    "lower-dynamic-top-k": _EXPORTERS,
    "lower-layer-norm": _NORMS,
    "lower-rms-norm": _NORMS,
    "lower-softmax": _NORMS,
    "lower-log-softmax": _NORMS,
    "lower-reduce-sum": _NORMS,
    "lower-reduce-mean": _NORMS,
    "lower-reduce-variance": _NORMS,
    "lower-reduce-max": _NORMS,
    "lower-reduce-min": _NORMS,
}
"""The rules whose input no engine gives values for: why, or the tests that compare with NumPy."""


def commands(path):
    """The arguments of each RUN line that gives the file to hlo-opt and expects success."""
    for line in re.findall(r"RUN: hlo-opt %s( .*)", path.read_text(encoding="utf-8")):
        if words := shlex.split(re.sub(r" (\|.*|2?>.*|-o \S+)", "", line)):
            yield tuple(word.replace("%S", str(path.parent)) for word in words)


def parts(path, words):
    text = path.read_text(encoding="utf-8")
    return re.split(r"(?m)^// -----.*", text) if "--split-input-file" in words else [text]


CASES = [
    pytest.param(path, words, id=f"{path.relative_to(TESTS).as_posix()}-{number}")
    for path in sorted(TESTS.rglob("*.mlir"))
    for number, words in enumerate(dict.fromkeys(commands(path)))
]


@pytest.mark.parametrize(("path", "words"), CASES)
def test_values(cli, program, monkeypatch, path, words):
    # These inputs also hold what a target refuses. Those in test/targets go to the compilers.
    monkeypatch.setattr("hlo_opt.jobs.checking.compiler_for", lambda steps, settings: None)
    for part in parts(path, words):
        program.write_text(part, encoding="utf-8")
        if re.search(r"// UNCHECKED: \S|expected-error", part):
            assert cli(program, *words).code == 0
        elif "func.func" in part:
            code, _, err = cli(program, *words, "--check-equivalence", "--save-inputs=saved.npz")
            # A result may rightly be zero or NaN whatever the input; it was still compared.
            errors = [line for line in err.splitlines() if "error:" in line and BLANK not in line]
            assert code in (0, 4), err
            assert not errors, err


def test_every_rule_is_checked_on_values(cli, monkeypatch):
    """Each rule's firings are checked in one input after another, until some have agreed."""
    built_in = {
        n for n, r in registry().rules.items() if r.function.__module__.startswith("hlo_opt_passes")
    }
    pending = set(built_in)
    checker = FiringChecker(Settings(), WORKER, pending)
    monkeypatch.setattr("hlo_opt.check.firings.checker.FiringChecker", lambda *_: checker)
    for case in CASES:
        path, words = case.values
        for part in parts(path, words):
            Path("in.mlir").write_text(part, encoding="utf-8")
            err = cli("in.mlir", *words, "--check-firings").err
            assert checker.outcome is not Outcome.DIFFER, f"{case.id}\n{err}"
            pending -= {name for name, tally in checker.tallies.items() if tally.agreed}
    assert sorted(built_in - checker.tallies.keys()) == [], "these fire in no lit test"
    assert pending ^ INCOMPARABLE.keys() == set()


def test_the_worklist_leaves_nothing_for_a_sweep_of_every_op(cli, monkeypatch):
    """The driver looks again only near what has changed, so this does what it leaves out."""
    apply, missed = Graph.apply, []

    def twice(graph, rules, **options):
        changed = apply(graph, rules := list(rules), **options)
        if not graph._drivers and options.get("only") is None and apply(graph, rules, **options):
            missed.append(case.id)
        return changed

    monkeypatch.setattr(Graph, "apply", twice)
    for case in CASES:
        path, words = case.values
        cli(path, *words)
    assert missed == []
