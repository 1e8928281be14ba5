"""Runs hlo-opt as a process of its own."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
STORED = Path(__file__).with_name("stored")
COMMAND = [sys.executable, "-m", "hlo_opt"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


def spawn(*args, **details):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | details
    return subprocess.run([*COMMAND, *args], text=True, timeout=120, **streams)


def heed_interrupts():
    """For `preexec_fn`: a suite started in the background inherits an ignored SIGINT."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text, encoding="utf-8")


def tree(folder):
    found = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}
