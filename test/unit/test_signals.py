"""Runs that are stopped or cannot write: each output is old or whole, and nothing stays."""

import os
import shlex
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pytest
from commands import COMMAND, heed_interrupts, spawn, tree, write
from conftest import PROGRAM

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc and /dev/full")

STALLS = """
import os, pathlib, subprocess, sys, time
from hlo_opt import register_pass, warn

def stall(*_):
    pathlib.Path("ready").touch()
    time.sleep(600)

@register_pass("stall-in-pass")
def in_pass(module):
    stall()

@register_pass("stall-in-write")
def in_write(module):
    pathlib.Path.replace = stall

@register_pass("stall-in-check")
def in_check(module):
    from hlo_opt.jobs.checking import WORKER
    WORKER.call(600, os.system, "touch ready; sleep 600")

@register_pass("stall-or-warn")
def or_warn(module):
    if "@other" in str(module):
        return in_write(module)
    while not os.path.exists("ready"):
        time.sleep(0.01)
    warn("to a closed pipe")
"""


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def others_here():
    """The live processes that share this test's working directory."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if int(process.name) != os.getpid() and (process / "cwd").samefile("."):
                found.append(process.name)
    return found


@pytest.fixture
def stalling(program):
    write("stalls.py", STALLS)
    write("other.mlir", PROGRAM.replace("main", "other"))
    write("out/in.mlir", "old")
    return ["--load-plugin=stalls.py", "--output-dir=out", "-j2", "in.mlir"]


@pytest.mark.parametrize(
    ("flags", "number"),
    [
        ("--stall-in-pass other.mlir", signal.SIGINT),
        ("--stall-in-write other.mlir", signal.SIGTERM),
        ("--stall-in-write", signal.SIGINT),
        ("--stall-in-check --check-equivalence other.mlir", signal.SIGTERM),
    ],
)
def test_stopped(stalling, flags, number):
    with subprocess.Popen(
        [*COMMAND, *stalling, *flags.split()],
        stderr=subprocess.PIPE,
        preexec_fn=heed_interrupts,
    ) as process:
        try:
            until(Path("ready").exists)
        finally:
            process.send_signal(number)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"", 128 + number)
    assert tree("out") == {"in.mlir": b"old"}
    until(lambda: not others_here())


def test_closed_pipe_ends_a_batch_cleanly(stalling):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as stream:
        done = spawn(*stalling, "other.mlir", "--stall-or-warn", stderr=stream)
    assert (done.returncode, set(tree("out"))) == (-signal.SIGPIPE, {"in.mlir"})


@pytest.mark.parametrize("flag", ["-o", "--report", "--summary"])
def test_full_disk(cli, flag):
    code, _, err = cli("in.mlir", flag, "/dev/full")
    assert code == 1
    assert err.endswith("error: cannot write /dev/full: No space left on device\n")


def test_output_may_be_the_input(cli, program):
    printed = cli(program, "--optimize").out
    assert cli(program, "--optimize", "-o", program).code == 0
    assert program.read_text() == printed


def test_link_to_dev_stdout_shares_its_position(cli):
    Path("link").symlink_to("/dev/stdout")
    line = f"(echo a; {shlex.join(COMMAND)} in.mlir -o link; echo b) > log"
    subprocess.run(line, shell=True, check=True)
    assert Path("log").read_text() == f"a\n{cli('in.mlir').out}b\n"


def test_descriptor_that_cannot_be_opened_again(cli):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        assert cli("in.mlir", "-o", f"/dev/fd/{theirs.fileno()}").code == 0
        assert ours.recv(4096).decode() == cli("in.mlir").out
