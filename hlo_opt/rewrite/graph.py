"""A module's functions as nodes, from lifting them to writing them back."""

from collections.abc import Iterable, Iterator
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.ir.diagnostics import warn
from hlo_opt.ir.symbols import symbol_name, symbol_tables
from hlo_opt.rewrite.driver import Driver, Rewriting
from hlo_opt.rewrite.lift import Lifter, Unliftable
from hlo_opt.rewrite.node import Node
from hlo_opt.rewrite.rule import Rule
from hlo_opt.rewrite.writeback import Writer


class Graph:
    """What a graph pass works on. Consecutive graph passes share one."""

    def __init__(self, module: ir.Module, run: Rewriting) -> None:
        self.module = module
        """For reading what lies outside functions' bodies. Those are updated only at the end."""
        self._run = run
        self._lifter, self._writer = Lifter(), Writer()
        self.functions: list[Node] = []
        """A node for each function with a body, which is its one region."""
        for table in symbol_tables(module):
            for op in table.values():
                try:
                    if len(op.regions[0].blocks):
                        self.functions.append(self._lifter.function(op))
                except Unliftable:
                    warn(f"@{symbol_name(op)} is left as it is: a region is not one block", op)

    def apply(self, rules: Iterable[Rule], **settings: Any) -> None:
        """Applies the rules, earlier ones first, until none fires, and drops unused pure ops.

        A rule receives those `settings` that it has keyword-only parameters for.
        """
        driver = Driver(list(rules), settings, self._run, self._lifter.annotated)
        for function in self.functions:
            driver.rewrite(function)

    def nodes(self) -> Iterator[Node]:
        """Every op in every function, in order, each before the ops in its regions."""
        pending = self.functions[::-1]
        while pending:
            node = pending.pop()
            if node.region is not None:
                yield node
            for region in reversed(node.regions):
                pending += [inner for inner in reversed(region.nodes) if not inner.dead]

    def write_back(self) -> bool:
        """Updates the module, and says whether it changed. The graph is spent afterwards."""
        return self._writer.write(self.functions, self._lifter.lifted)

    def culprit(self) -> str | None:
        """The rule that made the first op which does not verify."""
        for node in self._writer.created:
            try:
                assert node.handle is not None
                node.handle.verify()
            except ir.MLIRError:
                return node.rule
        return None
