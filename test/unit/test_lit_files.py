"""PyPI's filecheck passes a mistyped directive or an unused prefix, so they are caught here."""

import re
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]
FILES = sorted(path for path in TESTS.rglob("*.mlir") if "Inputs" not in path.parts)
FILES = [path for path in FILES if path.relative_to(TESTS).parts[0] not in ("faults", "targets")]
SUFFIX = re.compile(r"(-(NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-[1-9]\d*))?(\{LITERAL\})?$")
NOT_PREFIXES = {"RUN", "COM", "DEFINE", "REDEFINE", "REQUIRES", "UNSUPPORTED", "XFAIL", "UNCHECKED"}


def problems(text):
    declared = set()
    runs = "\n".join(re.findall(r"RUN:(.*)", text)).replace("\\\n", " ")
    for arguments in re.findall(r"\bFileCheck\b([^|\n]*)", runs):
        prefixes = re.findall(r"-check-prefix(?:es)?[= ]([\w,-]+)", arguments)
        declared.update(",".join(prefixes or ["CHECK"]).split(","))
    directives = re.findall(r"//\s*([A-Z][A-Z\d_]+(?:-[\w-]+)?(?:\{\w+\})?):", text)
    used = {SUFFIX.sub("", directive) for directive in directives} - NOT_PREFIXES
    colonless = re.findall(r"(?m)^\s*//\s*(CHECK[\w{}-]*+)(?!:)", text)
    return [
        *(f"unknown directive or undeclared prefix {name}" for name in sorted(used - declared)),
        *(f"unused prefix {name}" for name in sorted(declared - used)),
        *(f"no colon after {name}" for name in colonless),
    ]


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.relative_to(TESTS).as_posix())
def test_directives(path):
    assert problems(path.read_text(encoding="utf-8")) == []


@pytest.mark.parametrize(
    ("flags", "line", "problem"),
    [
        ("", "CHECK-NXET: b", "unknown directive or undeclared prefix CHECK-NXET"),
        ("", "OTHER-NEXT: b", "unknown directive or undeclared prefix OTHER"),
        ("", "CHECK-NEXT b", "no colon after CHECK-NEXT"),
        ("--check-prefixes=CHECK,OTHER", "CHECK-COUNT-2: b", "unused prefix OTHER"),
    ],
)
def test_mistakes_are_found(flags, line, problem):
    assert problems(f"// RUN: FileCheck %s {flags}\n// CHECK: a\n// {line}\n") == [problem]
