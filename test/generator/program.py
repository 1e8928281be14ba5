"""A generated program, with enough structure left to shrink it."""

import re
from dataclasses import dataclass
from functools import cached_property
from textwrap import indent
from typing import NamedTuple

from .tensors import Value, commas, names, parameters, types


class Statement(NamedTuple):
    results: tuple[Value, ...]
    text: str


def block(statements, terminator, results):
    lines = [statement.text for statement in statements]
    lines.append(f'"{terminator}"({names(results)}) : ({types(results)}) -> ()')
    return indent("\n".join(lines), "  ")


def mentions(text):
    return set(re.findall(r"[%@]\w+", text))


@dataclass(frozen=True)
class Program:
    arguments: tuple[Value, ...]
    statements: tuple[Statement, ...]
    results: tuple[Value, ...]
    symbols: dict[str, str]
    """Meshes and private functions, each after those that it uses."""
    free: tuple[Value, ...]
    """The values that no op relies on to avoid undefined behaviour."""
    result_sharding: str = ""

    @cached_property
    def text(self):
        returned = [str(result.type) for result in self.results]
        if self.result_sharding:
            returned[0] += f" {{{self.result_sharding}}}"
        main = f"func.func @main({parameters(self.arguments)}) -> ({commas(returned)}) {{"
        body = block(self.statements, "func.return", self.results)
        return "\n".join([main, body, "}", *self.symbols.values(), ""])

    @property
    def shardings(self):
        """Text of the shardings that no rewrite can make dead: those of the results."""
        computed = [result for result in self.results if result not in self.arguments]
        return [s for s in (*(r.sharding for r in computed), self.result_sharding) if s]
