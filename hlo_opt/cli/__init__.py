"""The commands. Each sets its process up before it imports anything heavy."""

import gc
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

import click

INTERRUPTED = 128 + signal.SIGINT


def hlo_opt() -> NoReturn:
    _run("hlo-opt", "hlo_opt.cli.opt")


def hlo_equiv() -> NoReturn:
    _run("hlo-equiv", "hlo_opt.cli.equiv")


def _run(name: str, module: str) -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Halves the time to import NumPy.
    gc.disable()  # Nodes live until the end, and tracing them again and again is slow.
    sys.setrecursionlimit(20_000)  # Regions are walked recursively; reading bounds their depth.
    if hasattr(signal, "SIGPIPE"):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    code = main(name, import_module(module).command, sys.argv[1:])
    if any(loaded.startswith("hlo_opt_plugin.") for loaded in sys.modules):
        sys.exit(code)  # A plug-in may have files to flush and exit handlers to run.
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):  # Whatever failed to write has said so.
            stream.flush()
    os._exit(code)  # Freeing a large module takes as long as printing it.


def main(name: str, command: click.Command, args: Sequence[str]) -> int:
    """Runs a command and gives its exit code. Only `--debug` lets a traceback out."""
    try:
        return int(command.main(args, name, standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except click.Abort:
        return INTERRUPTED
    except Exception as error:
        if "--debug" in args:
            raise
        problem = f"{type(error).__name__}: {error}; --debug shows the traceback"
        click.echo(f"{name}: error: {problem}", err=True)
        return 1
