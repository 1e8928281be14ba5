"""The engines that run programs. The functions here run in the worker."""

from collections.abc import Sequence
from hashlib import sha256
from importlib import import_module
from importlib.metadata import version
from importlib.util import find_spec
from typing import Protocol

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.check.compilers import NO_FLAGS, Compiled, Compiler, Flags, Runnable
from hlo_opt.check.interface import pack, unpack
from hlo_opt.check.prepare import Edit, Prepared
from hlo_opt.check.worker import Refused, Worker
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.constants import Array
from hlo_opt.ir.writing import PrintOptions, to_bytecode, to_text
from hlo_opt.rewrite.graph import Graph

COMPILE_TIME = 20
"""How many times longer than a run compiling may take."""

_slots: dict[tuple[str, str], tuple[object, Compiled]] = {}
"""Maps a side and an engine to the digest of the loaded program and its executable."""


class Side(Protocol):
    """What a trial needs of a program."""

    side: str
    engine: str
    program: Prepared

    def compile(self) -> None: ...

    def run(self, inputs: Sequence[Array]) -> list[Array]: ...

    def variant(self, name: str, edit: Edit) -> "Side | None":
        """An edited copy of the program, or None if the edit changes nothing."""


class Executable:
    """A prepared program on an engine. A worker holds one for each side of a check."""

    def __init__(
        self,
        worker: Worker,
        side: str,
        engine: str,
        program: Prepared,
        seconds: float,
        flags: Flags = NO_FLAGS,
    ) -> None:
        self.worker, self.side, self.engine, self.flags = worker, side, engine, flags
        self.program, self.seconds = program, seconds
        self._loaded_in = 0

    def compile(self) -> None:
        if not self.worker.is_running or self._loaded_in != self.worker.starts:
            limit = self.seconds * COMPILE_TIME
            compiler = Compiler.named(self.engine, self.flags)
            self.worker.call(limit, load, self.side, compiler, self.program.bytecode)
            self._loaded_in = self.worker.starts

    def run(self, inputs: Sequence[Array]) -> list[Array]:
        self.compile()
        if not self.program.is_packed:
            return self.worker.call(self.seconds, _run, self.side, self.engine, inputs)
        packed = pack(inputs, self.program.arguments)
        results = self.worker.call(self.seconds, _run, self.side, self.engine, packed)
        return unpack(results, self.program.results)

    def variant(self, name: str, edit: Edit) -> "Executable | None":
        bytecode = self.worker.call(self.seconds * COMPILE_TIME, _edit, self.program.bytecode, edit)
        if not bytecode:
            return None
        program = self.program._replace(bytecode=bytecode)
        return Executable(self.worker, name, self.engine, program, self.seconds, self.flags)


def is_installed(engine: str) -> bool:
    parts = ("iree", "iree.compiler", "iree.runtime") if engine == "iree" else ()
    return all(map(find_spec, parts))


def _edit(bytecode: bytes, edit: Edit) -> bytes:
    with new_context(allow_unregistered=True):
        edit(graph := Graph(ir.Module.parse(bytecode)))
        graph.verify()
        return to_bytecode(graph.module) if graph.changes else b""


def version_of(compiler: Compiler) -> str:
    if compiler.module:
        own = compiler.registered().version
        return str(own() if callable(own) else own)
    return version("iree-base-compiler" if compiler.name == "iree" else "jaxlib")


def compile_with(compiler: Compiler, bytecode: bytes, is_timed: bool = False) -> Compiled:
    """A program that `is_timed` is compiled as a user would have it, and runs on one core."""
    if compiler.module:
        run = _compile_with_plugin(compiler, bytecode)
    else:
        engine = import_module(f"{__name__}.{compiler.name}")
        run = engine.load(bytecode, compiler.flags, is_timed)
    if isinstance(run, Compiled):
        return run
    return Compiled(list, run, lambda results: [np.asarray(result) for result in results])


def _compile_with_plugin(compiler: Compiler, bytecode: bytes) -> Runnable | Compiled:
    engine = compiler.registered()
    with new_context(allow_unregistered=True):
        text = to_text(ir.Module.parse(bytecode), PrintOptions()).decode()
    try:
        return engine.compile(text, list(compiler.flags))
    except Exception as error:
        raise Refused.of(str(error) or type(error).__name__) from None


def load(side: str, compiler: Compiler, bytecode: bytes) -> None:
    """Compiles the program of one side, unless that side has already loaded it."""
    slot, digest = (side, compiler.name), (sha256(bytecode).digest(), compiler)
    if slot not in _slots or _slots[slot][0] != digest:
        _slots[slot] = digest, compile_with(compiler, bytecode)


def _run(side: str, engine: str, inputs: Sequence[Array]) -> list[Array]:
    return _slots[side, engine][1](inputs)
