"""Runs a rule's function, and tells which of its conditions made it decline."""

import ast
import inspect
import sys
import textwrap
from collections.abc import Callable
from types import FrameType
from typing import Any


def traced(function: Callable[..., Any], call: Callable[[], Any]) -> tuple[Any, str]:
    """The result of `call`, and in words where `function` returned."""
    code, lines = inspect.unwrap(function).__code__, []

    def trace(frame: FrameType, event: str, argument: Any) -> Any:
        if frame.f_code is not code:
            return None
        if event == "line":
            lines.append(frame.f_lineno)
        return trace

    outer = sys.gettrace()
    sys.settrace(trace)
    try:
        result = call()
    finally:
        sys.settrace(outer)
    if not lines:
        return result, "it declined"
    where = f"{code.co_filename}:{lines[-1]}"
    return result, f"{_condition(function, lines[-1] - code.co_firstlineno + 1)} ({where})"


def source_of(function: Callable[..., Any]) -> str:
    try:
        return textwrap.dedent(inspect.getsource(function))
    except OSError:
        return ""


def _condition(function: Callable[..., Any], line: int) -> str:
    found = "it returned None"
    for node in ast.walk(ast.parse(source_of(function))):  # Outer statements come first.
        if isinstance(node, ast.If) and _spans(node.test, line):
            found = f"`{ast.unparse(node.test)}` is false"
        elif isinstance(node, ast.If) and _spans(node, line):
            taken = any(_spans(statement, line) for statement in node.body)
            found = f"`{ast.unparse(node.test)}` is {str(taken).lower()}"
        elif isinstance(node, ast.Return) and _spans(node, line) and node.value:
            found = _of_choice(node.value) or found
    return found


def _of_choice(value: ast.expr) -> str:
    if isinstance(value, ast.IfExp) and (_is_none(value.body) or _is_none(value.orelse)):
        return f"`{ast.unparse(value.test)}` is {'true' if _is_none(value.body) else 'false'}"
    return "" if _is_none(value) else f"`{ast.unparse(value)}` is None"


def _is_none(value: ast.expr) -> bool:
    return isinstance(value, ast.Constant) and value.value is None


def _spans(node: ast.stmt | ast.expr, line: int) -> bool:
    return node.lineno <= line <= (node.end_lineno or node.lineno)
