"""IREE's own dialects, which jaxlib lacks. In generic form, their ops can pass through."""

import re
import subprocess

from hlo_opt.ir.diagnostics import INPUT, Diagnostic, HloError, Position
from hlo_opt.ir.source import Source

DIALECTS = ("flow", "hal", "stream", "util")
_NAME = re.compile(rf"""(?m)(?:^|[=:(<,{{])\s*["!#]?({"|".join(DIALECTS)})\.[a-z]""")
_CUSTOM_SYNTAX = re.compile(rf"(?m)^\s*(?:%[^=\n]*=\s*)?({'|'.join(DIALECTS)})\.[a-z]")


def uses_iree_dialects(source: Source) -> bool:
    return bool(source.text and _NAME.search(source.text))


def in_generic_form(source: Source) -> bytes:
    """Only IREE can read the custom syntax. The locations that it prints are those in the input."""
    if not (found := _CUSTOM_SYNTAX.search(source.text)):
        return source.content
    try:
        from iree.compiler.tools.binaries import find_tool
    except ImportError:
        problem = f"reading IREE's '{found[1]}' dialect needs IREE"
        raise HloError(f"{problem}; install it with: pip install 'hlo-opt[iree]'") from None
    command = [find_tool("iree-opt"), "--mlir-print-op-generic", "--mlir-print-debuginfo"]
    ran = subprocess.run(command, input=source.content, capture_output=True)
    if ran.returncode:
        first = ran.stderr.decode(errors="replace").partition("\n")[0]
        place = re.match(r"<stdin>:(\d+):(\d+): error: (.*)", first)
        position = place and Position(INPUT, int(place[1]), int(place[2]))
        raise HloError(Diagnostic("error", place[3] if place else first, position))
    return ran.stdout.replace(b'loc("<stdin>":', f'loc("{INPUT}":'.encode())
