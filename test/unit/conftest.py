from pathlib import Path
from typing import NamedTuple

import pytest

from hlo_opt.cli import main, opt
from hlo_opt.pipeline.plugins import load_installed
from hlo_opt.pipeline.registry import PASSES
from hlo_opt.rewrite.rule import RULES
from hlo_opt.targets.custom_calls import LOWERINGS
from hlo_opt.targets.files import TARGETS
from hlo_opt.targets.forms import EXPANSIONS, FORMS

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
def cli(program, capfd):
    """Runs hlo-opt in this process, and afterwards forgets what its plug-ins registered."""
    load_installed()
    tables = [
        (table, table.copy()) for table in (PASSES, RULES, FORMS, EXPANSIONS, LOWERINGS, TARGETS)
    ]

    def run(*args):
        return Outcome(main("hlo-opt", opt.command, [*map(str, args)]), *capfd.readouterr())

    yield run
    for table, saved in tables:
        table.clear()
        table.update(saved)
