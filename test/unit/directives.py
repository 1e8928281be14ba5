"""Reads the `// INPUT n:` and `// WANT n:` lines of a program, and runs it on a compiler."""

import numpy as np

from hlo_opt.check import user_inputs
from hlo_opt.check.compilers import Compiler
from hlo_opt.check.engines import _run, load
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.source import Source

SECONDS = 120


def arrays(text, directive):
    text = text if directive == "INPUT" else text.replace("INPUT", "").replace(directive, "INPUT")
    with new_context():
        found = user_inputs.from_comments(Source.of("-", text.encode())).of("main", ["main"])
    return [found[index] for index in sorted(found)]


def assert_wanted(results, text):
    for result, wanted in zip(results, arrays(text, "WANT"), strict=True):
        assert result.shape == wanted.shape
        rtol = 1e-14 if wanted.real.itemsize == 8 else 1e-6
        np.testing.assert_allclose(result.astype(complex), wanted.astype(complex), rtol=rtol)


def assert_wanted_on(judge, program, text):
    """Gives `program` to the judge's compiler as it is, with the lines of `text`."""
    judge.compiler.call(SECONDS, load, "after", Compiler(judge.engine), program.encode())
    assert_wanted(
        judge.compiler.call(SECONDS, _run, "after", judge.engine, arrays(text, "INPUT")), text
    )
