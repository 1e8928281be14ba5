"""Print the CPU seconds to compile a program and to run it: time_compiler.py iree|xla FILE"""

import os
import sys
import time
from importlib import import_module
from pathlib import Path

from hlo_opt import FastMath
from hlo_opt.check.inputs import Inputs
from hlo_opt.check.interface import pack
from hlo_opt.check.prepare import prepare
from hlo_opt.check.program import Program
from hlo_opt.ir.bindings import new_context
from hlo_opt.ir.reading import read
from hlo_opt.ir.source import Source

RUNS = 9


def cpu_seconds() -> float:
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def main(target: str, path: str) -> None:
    with new_context():
        program = Program.of(read(Source.of(path, Path(path).read_bytes())))
    prepared = prepare(program.bytecode, "main", program.functions["main"])
    draw = Inputs(prepared.arguments, prepared.profile, 0, FastMath.EXACT).model_like()
    inputs = pack(draw.arrays, prepared.arguments)
    engine = import_module(f"hlo_opt.check.engines.{target}")
    # The check turns XLA's optimisations down. Users leave them on.
    os.environ["XLA_FLAGS"] = "--xla_force_host_platform_device_count=4"

    start = cpu_seconds()
    run = engine.load(prepared.bytecode)
    compiling, running = cpu_seconds() - start, []
    for _ in range(RUNS):
        start = cpu_seconds()
        run(inputs)
        running.append(cpu_seconds() - start)
    print(compiling, min(running))


if __name__ == "__main__":
    main(*sys.argv[1:])
