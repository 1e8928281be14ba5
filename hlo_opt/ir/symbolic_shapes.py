"""The symbolic shapes of a JAX export, which only the messages of its shape assertions record."""

import ast
import operator
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from hlo_opt.ir.types import DYNAMIC, Type

Shapes = dict[int, list[ast.expr]]
"""The extents of each dynamic argument, by its index."""

_LIST = re.compile(r"polymorphic shapes specifications: (.*?\))\.")
_SHAPE = re.compile(r"\.shape = (\(.*?\))(?=,(?:kw)?args|$)")
_OPERATORS: dict[Any, Callable[..., int]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Pow: operator.pow,
    ast.USub: operator.neg, "floordiv": operator.floordiv, "mod": operator.mod, "max": max,
    "min": min,
}  # fmt: skip


def symbolic_shapes(messages: Iterable[str], types: Sequence[Type]) -> Shapes:
    """Empty unless one of the messages describes these arguments."""
    dynamic = [index for index, type in enumerate(types) if DYNAMIC in type.shape]
    for found in filter(None, map(_LIST.search, messages)):
        try:
            parsed = [
                ast.parse(s.replace("^", "**"), mode="eval") for s in _SHAPE.findall(found[1])
            ]
        except SyntaxError:
            continue
        shapes = [getattr(shape.body, "elts", []) for shape in parsed]
        if list(map(len, shapes)) == [types[index].rank for index in dynamic]:
            return dict(zip(dynamic, shapes, strict=True))
    return {}


def symbols_of(shapes: Shapes) -> list[str]:
    nodes = [node for shape in shapes.values() for extent in shape for node in ast.walk(extent)]
    functions = [node.func for node in nodes if isinstance(node, ast.Call)]
    names = (node.id for node in nodes if isinstance(node, ast.Name) and node not in functions)
    return list(dict.fromkeys(names))


def evaluate(extent: ast.expr, sizes: Mapping[str, int]) -> int:
    """DYNAMIC if it has a symbol without a size."""

    def value(node: ast.expr) -> int:
        match node:
            case ast.Constant(int(number)):
                return number
            case ast.BinOp(left, op, right):
                return _OPERATORS[type(op)](value(left), value(right))
            case ast.UnaryOp(op, operand):
                return _OPERATORS[type(op)](value(operand))
            case ast.Call(ast.Name(name), arguments):
                return _OPERATORS[name](*map(value, arguments))
        return sizes[ast.unparse(node)]

    try:
        return max(value(extent), 0)
    except (KeyError, ZeroDivisionError):
        return DYNAMIC
