from contextlib import ExitStack, closing
from functools import cache
from pathlib import Path
from typing import NamedTuple

import pytest
from differential import Judge

from hlo_opt import Registry, optimize
from hlo_opt.cli import main, opt
from hlo_opt.cli.equiv import command as equiv_command
from hlo_opt.pipeline.plugins import load_installed

INPUTS = Path(__file__).parents[1] / "cli" / "Inputs"
PROGRAM = """\
func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %0 = stablehlo.negate %x : tensor<2xf32>
  %1 = stablehlo.negate %0 : tensor<2xf32>
  return %1 : tensor<2xf32>
}
"""


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def program(tmp_path, monkeypatch):
    """`in.mlir` in a scratch working directory, beside `plugin.py` and `faulty.py`."""
    monkeypatch.chdir(tmp_path)
    for name in ("plugin.py", "faulty.py"):
        Path(name).write_bytes((INPUTS / name).read_bytes())
    Path("in.mlir").write_text(PROGRAM)
    return Path("in.mlir")


@pytest.fixture
def damaged():
    """Bytecode on which jaxlib ends the process, as a name in it is not UTF-8."""
    return optimize(PROGRAM, "").bytecode.replace(b"negate\0", b"nega\xffe\0")


@pytest.fixture(autouse=True)
def forgetting(monkeypatch):
    """Forgets what a test registers, and hides the settings of whoever runs the tests."""
    monkeypatch.setenv("HLO_OPT_ISOLATED", "1")
    load_installed()
    monkeypatch.setattr(Registry, "installed", Registry())  # Some tests install plug-ins.
    with Registry():
        yield


@pytest.fixture
def cli(program, capfd):
    """Runs hlo-opt in this process."""

    def run(*args):
        return Outcome(main("hlo-opt", opt.command, [*map(str, args)]), *capfd.readouterr())

    return run


@pytest.fixture(scope="session")
def judges():
    """Gives the judge of an engine, whose processes start once."""
    with ExitStack() as stack:
        yield cache(lambda engine: stack.enter_context(closing(Judge(engine))))


@pytest.fixture
def equiv(program, capfd):
    def run(before, after, *args):
        Path("a.mlir").write_text(before)
        Path("b.mlir").write_text(after)
        arguments = ["a.mlir", "b.mlir", "--save-inputs=saved.npz", *args]
        code = main("hlo-equiv", equiv_command, arguments)
        return code, capfd.readouterr().err

    return run
