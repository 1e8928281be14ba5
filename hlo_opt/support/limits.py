"""Limits the memory and time that a native reader can spend on a damaged file."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

MEMORY, MEMORY_PER_BYTE = 4 << 30, 64
SECONDS, BYTES_PER_SECOND = 10, 100_000

_is_enabled = False


def enable() -> None:
    """Enables the limits. Call it only in a child process, whose parent reports if it is killed."""
    global _is_enabled
    _is_enabled = sys.platform == "linux"


@contextmanager
def bounded(size: int) -> Iterator[None]:
    """Allows the memory and processor time that an input of `size` bytes can need if valid."""
    if not _is_enabled:
        yield
        return
    import resource
    import time

    held = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
    wanted = {
        resource.RLIMIT_DATA: held + MEMORY + MEMORY_PER_BYTE * size,
        resource.RLIMIT_CPU: int(time.process_time()) + SECONDS + size // BYTES_PER_SECOND,
    }
    before = {kind: resource.getrlimit(kind) for kind in wanted}
    try:
        for kind, (soft, hard) in before.items():
            if soft == resource.RLIM_INFINITY or wanted[kind] < soft:
                resource.setrlimit(kind, (wanted[kind], hard))
        yield
    finally:
        for kind, limits in before.items():
            resource.setrlimit(kind, limits)
