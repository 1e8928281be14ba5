"""The tools that are compared, and the command that runs each."""

import compileall
import shutil
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from measure import Command, Failure, run

BASELINE = "read+print"
OURS = "hlo-opt"
IDLE = "hlo-opt, no passes"
PEERS = ("canonicalize,cse", "iree-opt", "Enzyme-JAX")
IREE_PIPELINE = (
    "builtin.module(inline,func.func(iree-stablehlo-canonicalize,canonicalize,cse),symbol-dce)"
)
PROBE_TIMEOUT = 120


@dataclass(frozen=True)
class Tool:
    name: str
    command: Command
    """Everything but the input and output files."""
    probe: Command
    """Succeeds if the tool is installed."""
    output_flag: Sequence[str] = ()

    def invocation(self, source: Path, output: Path) -> Command:
        return [*self.command, source, *self.output_flag, output]

    def why_missing(self) -> str | None:
        try:
            run(self.probe, PROBE_TIMEOUT)
        except Failure as failure:
            return str(failure)
        return None


def script(name: str, python: str = sys.executable) -> Command:
    return [python, Path(__file__).with_name(name)]


def all_tools(arguments: Sequence[str], iree_opt: str, enzyme_python: str) -> list[Tool]:
    """The baseline first. `arguments` are hlo-opt's."""
    ours = [sys.executable, "-m", "hlo_opt"]
    iree = [iree_opt, f"--pass-pipeline={IREE_PIPELINE}"]
    enzyme = script("run_enzyme.py", enzyme_python)
    has_jaxlib = [sys.executable, "-c", "import jaxlib.mlir.ir"]
    return [
        Tool(BASELINE, script("reprint.py"), has_jaxlib),
        Tool(IDLE, ours, [*ours, "--version"], ["-o"]),
        Tool(OURS, [*ours, *arguments], [*ours, "--version"], ["-o"]),
        Tool("canonicalize,cse", [*script("reprint.py"), "canonicalize,cse"], has_jaxlib),
        Tool("iree-opt", iree, [iree_opt, "--version"], ["-o"]),
        Tool("Enzyme-JAX", enzyme, [enzyme_python, "-c", "import enzyme_ad.jax"]),
    ]


def find_iree_opt() -> str:
    """Prefer the wheel's own binary to its launcher on PATH, which first starts a Python."""
    for folder in package_folders("iree"):
        if binary := shutil.which(folder / "compiler" / "_mlir_libs" / "iree-opt"):
            return str(binary)
    return "iree-opt"


def byte_compile() -> None:
    """Without bytecode, as under PYTHONDONTWRITEBYTECODE, every run would time the compiler."""
    # `python -m` looks in the working directory first, which may be a checkout.
    local = [Path("hlo_opt"), Path("passes")] if Path("hlo_opt").is_dir() else []
    for folder in [*local, *package_folders("hlo_opt"), *package_folders("hlo_opt_passes")]:
        compileall.compile_dir(folder, quiet=1)


def package_folders(name: str) -> list[Path]:
    spec = find_spec(name)
    return [Path(folder) for folder in spec.submodule_search_locations or ()] if spec else []
