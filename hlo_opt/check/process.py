"""What a child process asks of the system: to end with its parent, and to stay on one core."""

import ctypes
import os
import signal
import sys

PR_SET_PDEATHSIG = 1


def end_with_parent() -> None:
    """Has Linux kill this process when its parent ends, even while native code is running."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, int(signal.SIGKILL))


def keep_to_one_core() -> None:
    """On Linux, pins this thread and those that it starts to the core that it is on."""
    if sys.platform == "linux":
        os.sched_setaffinity(0, {ctypes.CDLL(None).sched_getcpu()})
