"""The commands. Each sets its process up before it imports anything heavy."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from typing import NoReturn


def hlo_opt() -> NoReturn:
    _run("hlo-opt", "hlo_opt.cli.opt")


def _run(name: str, module: str) -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Halves the time to import NumPy.
    gc.disable()  # Nodes live until the end, and tracing them again and again is slow.
    sys.setrecursionlimit(20_000)  # Regions are walked recursively; reading bounds their depth.
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    __import__(module)
    command: Callable[..., None] = sys.modules[module].command
    try:
        command(prog_name=name)
    except SystemExit as done:
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(int(done.code or 0))  # Freeing a large module takes as long as printing it.
    raise AssertionError("click always exits")
