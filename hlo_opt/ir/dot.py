"""A module's dataflow in Graphviz's language, with a cluster for each function and region."""

from collections.abc import Iterator
from contextlib import suppress

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import Value
from hlo_opt.ir.constants import CONSTANT_OPS

MAX_COLUMNS = 80
MAX_TYPES = 4
_NAMING = ("sym_name", "callee", "call_target_name", "name")
_STYLE = (
    'graph [fontname="Helvetica", fontsize=11, labeljust=l, style=rounded, color="#98a1ae"];',
    'node [fontname="Helvetica", fontsize=10, shape=box, style="rounded,filled", '
    'color="#98a1ae", fillcolor="#f7f8fa"];',
    'edge [fontname="Helvetica", fontsize=9, color="#626c7b", arrowsize=0.6];',
)


def to_dot(module: ir.Module) -> bytes:
    return _Drawing(module).text.encode()


class _Drawing:
    def __init__(self, module: ir.Module) -> None:
        self._count = 0
        self._sources: dict[Value, tuple[str, str]] = {}
        """The node that each value leaves, and the attributes of its edges."""
        self._uses: list[tuple[Value, str]] = []
        self._exits: list[str] = []
        lines = [*_STYLE]
        # Regions may nest deeper than Python's calls, so each is a generator on a stack.
        pending = [self._region(module.operation.regions[0], None)]
        while pending:
            if (item := next(pending[-1], None)) is None:
                pending.pop()
            elif isinstance(item, str):
                lines.append(item)
            else:
                pending.append(self._region(*item))
        # Edges come last, since naming a node inside a cluster would move it there.
        for value, user in self._uses:
            source, attributes = self._sources[value]
            lines.append(f"{source} -> {user}{attributes};")
        self.text = "\n  ".join(["digraph {", *lines, *self._exits]) + "\n}\n"

    def _name(self, prefix: str) -> str:
        self._count += 1
        return f"{prefix}{self._count}"

    def _region(
        self, region: ir.Region, owner: str | None
    ) -> Iterator[str | tuple[ir.Region, str | None]]:
        for block in region.blocks:
            for index, argument in enumerate(block.arguments):
                self._sources[argument] = (node := self._name("n")), ""
                label = _label(f"argument {index}", str(argument.type))
                yield f'{node} [label={label}, fillcolor="#e7ecfb"];'
            last = None
            for view in block:
                op = view.operation
                is_scope = op.name in ("func.func", "builtin.module")
                last = None if is_scope else self._name("n")
                if last:
                    yield self._op(op, last)
                for index, inner in enumerate(op.regions):
                    title = _title(op) if is_scope else f"{op.name}, region {index}"
                    yield f"subgraph {self._name('cluster')} {{ label={_label(title)};"
                    yield inner, last
                    yield "}"
            if owner and last:
                self._exits.append(f"{last} -> {owner} [style=dashed];")

    def _op(self, op: ir.Operation, node: str) -> str:
        results = list(op.results)
        for index, result in enumerate(results):
            self._sources[result] = node, f' [label="#{index}"]' if len(results) > 1 else ""
        self._uses += [(operand, node) for operand in op.operands]
        types = [str(result.type) for result in results[:MAX_TYPES]]
        more = [f"{len(results) - MAX_TYPES} more"] if len(results) > MAX_TYPES else []
        return f"{node} [label={_label(_title(op), *types, *more)}];"


def _title(op: ir.Operation) -> str:
    words = [op.name]
    with suppress(TypeError):  # The bindings cannot hand out a dense attribute of complex type.
        words += [str(op.attributes[name]) for name in _NAMING if name in op.attributes]
        if op.name in CONSTANT_OPS and getattr(value := op.attributes["value"], "is_splat", False):
            words.append(str(value).partition(" : ")[0])
    return " ".join(words)


def _label(*lines: str) -> str:
    """Graphviz reads both backslash escapes and HTML entities in a label."""

    def escape(line: str) -> str:
        line = line[:MAX_COLUMNS] + "..." * (len(line) > MAX_COLUMNS)
        line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)
        return line.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")

    return '"' + "\\n".join(map(escape, lines)) + '"'
