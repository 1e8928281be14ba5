"""The engines that run programs. Everything here but `Executable` runs in the worker."""

from collections.abc import Callable, Sequence
from importlib import import_module

from hlo_opt.check.interface import pack, unpack
from hlo_opt.check.prepare import Prepared
from hlo_opt.check.settings import ENGINES as ENGINES
from hlo_opt.check.worker import Worker
from hlo_opt.ir.constants import Array

COMPILE_TIME = 20
"""How many times longer than a run compiling may take."""

Runnable = Callable[[Sequence[Array]], list[Array]]

_slots: dict[str, Runnable] = {}


class Executable:
    """A prepared program on an engine. A worker holds one for each side of a check."""

    def __init__(self, worker: Worker, side: str, engine: str, program: Prepared, seconds: float):
        self.worker, self.side, self.engine = worker, side, engine
        self.program, self.seconds = program, seconds
        self._loaded_in = 0

    def compile(self) -> None:
        if not self.worker.is_running or self._loaded_in != self.worker.starts:
            limit = self.seconds * COMPILE_TIME
            self.worker.call(limit, _load, self.side, self.engine, self.program.bytecode)
            self._loaded_in = self.worker.starts

    def run(self, inputs: Sequence[Array]) -> list[Array]:
        self.compile()
        packed = pack(inputs, self.program.arguments)
        return unpack(self.worker.call(self.seconds, _run, self.side, packed), self.program.results)


def _load(side: str, engine: str, bytecode: bytes) -> None:
    _slots[side] = import_module(f"{__name__}.{engine}").load(bytecode)


def _run(side: str, inputs: Sequence[Array]) -> list[Array]:
    return _slots[side](inputs)
