"""The commands. Each sets its process up before it imports anything heavy."""

import gc
import os
import signal
import sys
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn

if TYPE_CHECKING:
    import click

STOPS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Stopped(BaseException):
    """Ctrl-C or SIGTERM. It unwinds the stack, which removes temporary files and children."""


def hlo_opt() -> NoReturn:
    _run("hlo-opt", "hlo_opt.cli.opt")


def hlo_equiv() -> NoReturn:
    _run("hlo-equiv", "hlo_opt.cli.equiv")


def hlo_check_rule() -> NoReturn:
    _run("hlo-check-rule", "hlo_opt.cli.check_rule")


def hlo_update_checks() -> NoReturn:
    _run("hlo-update-checks", "hlo_opt.cli.update_checks")


def hlo_reduce() -> NoReturn:
    _run("hlo-reduce", "hlo_opt.cli.reduce")


def _stop(number: int, frame: object) -> NoReturn:
    for stop in STOPS:  # A second signal must not interrupt the clean-up.
        signal.signal(stop, lambda *_: None)
    raise Stopped(number)


def _run(name: str, module: str) -> NoReturn:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Halves the time to import NumPy.
    gc.disable()  # Nodes live until the end, and tracing them again and again is slow.
    sys.setrecursionlimit(20_000)  # Regions are walked recursively; reading bounds their depth.
    with suppress(AttributeError):
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    stops = [stop for stop in STOPS if signal.getsignal(stop) != signal.SIG_IGN]  # As under nohup.

    def on_stop(handler: Callable[[int, object], None] | signal.Handlers) -> None:
        for stop in stops:
            signal.signal(stop, handler)

    on_stop(signal.SIG_DFL)  # Before the work and after it, there is nothing to clean up.
    command = import_module(module).command
    try:
        on_stop(_stop)
        code = main(name, command, sys.argv[1:], owns_process=True)
        on_stop(signal.SIG_DFL)
    except Stopped as stopped:
        code = 128 + stopped.args[0]
    if checking := sys.modules.get("hlo_opt.jobs.checking"):
        checking.WORKER.close()
    if any(loaded.startswith("hlo_opt_plugin.") for loaded in sys.modules):
        sys.exit(code)  # A plug-in may have files to flush and exit handlers to run.
    for stream in filter(None, (sys.stdout, sys.stderr)):
        with suppress(OSError):  # A failed write has already been reported.
            stream.flush()
    os._exit(code)  # Freeing a large module takes as long as printing it.


def main(
    name: str, command: "click.Command", args: Sequence[str], owns_process: bool = False
) -> int:
    """Runs a command and returns its exit code. Only `--debug` prints a traceback."""
    import click

    from hlo_opt.cli.messages import say, unexpected
    from hlo_opt.ir.diagnostics import HloError
    from hlo_opt.support.usage import UsageError

    if f"_{name}_COMPLETE".replace("-", "_").upper() in os.environ:
        import_module("hlo_opt.cli.completion")
    try:
        return int(command.main(args, name, standalone_mode=False, obj=owns_process) or 0)
    except click.Abort:
        return 128 + signal.SIGINT
    except Exception as error:
        if "--debug" in args:
            traceback.print_exc()
        problem = error.format_message() if isinstance(error, click.ClickException) else str(error)
        if not isinstance(error, click.ClickException | UsageError | HloError):
            problem = unexpected(error)
        say(f"{name}: error: {problem}")
        return 2 if isinstance(error, click.UsageError | UsageError) else 1
