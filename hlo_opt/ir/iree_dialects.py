"""IREE's own dialects, which jaxlib lacks. In generic form, their ops can pass through."""

import re
import subprocess

from hlo_opt.ir.attributes import Syntax
from hlo_opt.ir.diagnostics import INPUT, Diagnostic, HloError, Position
from hlo_opt.ir.source import Source
from hlo_opt.ir.types import Type

DIALECTS = ("flow", "hal", "stream", "util")
IREE_PREFIXES = tuple(f"{dialect}." for dialect in DIALECTS)
PARAMETER = "flow.tensor.constant"
_OURS = re.compile(r'(?m)^[^/\n]*"flow\.tensor\.(?:tie_shape|constant)"\(')
_NAME = re.compile(rf"""(?m)(?:^|[=:(<,{{])\s*["!#]?({"|".join(DIALECTS)})\.[a-z]""")
_CUSTOM_SYNTAX = re.compile(rf"(?m)^\s*(?:%[^=\n]*=\s*)?({'|'.join(DIALECTS)})\.[a-z]")


def parameter_attribute(name: str, type: Type) -> Syntax:
    """With no scope, so that `--parameters=FILE` finds it."""
    return Syntax(f'#flow.parameter.named<"{name}"> : {type}')


def parameter_name(attribute: str) -> str:
    found = re.match(r'#flow\.parameter\.named<"([^"]*)">', str(attribute))
    return found[1] if found else ""


def uses_iree_dialects(source: Source) -> bool:
    may_have_one = any(prefix in source.text for prefix in IREE_PREFIXES)  # Far quicker.
    return may_have_one and bool(_NAME.search(source.text))


def is_our_output(source: Source) -> bool:
    """Whether it has one of the two ops of IREE's that passes make, which any pipeline may read."""
    if isinstance(content := source.content, bytes):
        return b"tensor.tie_shape\0" in content or b"#flow.parameter.named<" in content
    return "flow.tensor." in content and bool(_OURS.search(content))


def in_generic_form(source: Source) -> str:
    """Only IREE can read the custom syntax. The locations that it prints are those in the input."""
    if not (found := _CUSTOM_SYNTAX.search(source.text)):
        return source.text
    try:
        from iree.compiler.tools.binaries import find_tool
    except ImportError:
        problem = f"reading IREE's '{found[1]}' dialect needs IREE"
        raise HloError(f"{problem}; install it with: pip install 'hlo-opt[iree]'") from None
    command = [find_tool("iree-opt"), "--mlir-print-op-generic", "--mlir-print-debuginfo"]
    ran = subprocess.run(command, input=source.text, capture_output=True, encoding="utf-8")
    if ran.returncode:
        first = ran.stderr.partition("\n")[0]
        place = re.match(r"<stdin>:(\d+):(\d+): error: (.*)", first)
        position = place and Position(INPUT, int(place[1]), int(place[2]))
        raise HloError(Diagnostic("error", place[3] if place else first, position))
    return ran.stdout.replace('loc("<stdin>":', f'loc("{INPUT}":')
