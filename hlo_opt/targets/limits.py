"""The limits of a piece of hardware: on ranks, layouts, dots, element types and broadcasts."""

from collections.abc import Iterator, Mapping, Sequence
from fnmatch import fnmatchcase
from typing import Any

from hlo_opt.ir.traits import full_names
from hlo_opt.ir.types import ElementType
from hlo_opt.rewrite.codecs import ConvDimensions, DotDimensions
from hlo_opt.rewrite.node import Node

UNLIMITED: Mapping[str, Any] = {
    "max_rank": None,
    "convolution_layout": "any",
    "dots": "any",
    "op_types": {},
    "narrow": [],
    "explicit_broadcasts": False,
}
"""The keys of a target file that set a limit, each with the value that sets none."""
LAYOUTS = {"NHWC": "NHWC,HWIO,NHWC", "NCHW": "NCHW,OIHW,NCHW"}
SIDES = ("operands", "results")
_STRUCTURAL = full_names("func.func func.return return")
_CONVOLUTIONS = full_names("convolution dynamic_conv")
_TAKE_SCALARS = full_names("select clamp")


class Names(dict[str, bool]):
    """The names that a list of patterns admits. `!` excludes, and the last match decides."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self.patterns = patterns

    def __missing__(self, name: str) -> bool:
        matches = [p for p in self.patterns if fnmatchcase(name, p.removeprefix("!"))]
        self[name] = bool(matches) and not matches[-1].startswith("!")
        return self[name]


class Limits:
    """What a target file says under the keys of `UNLIMITED`."""

    def __init__(self, settings: Mapping[str, Any]) -> None:
        self.keys = [key for key, free in UNLIMITED.items() if settings.get(key, free) != free]
        """Those that set a limit."""
        self.max_rank: int = settings.get("max_rank", 0)
        self.dots: str = settings["dots"]
        self.narrow: Sequence[str] = settings["narrow"]
        self._layout = LAYOUTS.get(layout := settings["convolution_layout"], layout)
        self._op_types = {
            ops: {side: Names(entry.get(side, ["*"])) for side in SIDES}
            for ops, given in settings["op_types"].items()
            for entry in [given if isinstance(given, dict) else dict.fromkeys(SIDES, given)]
        }

    def breaches(self, key: str, node: Node) -> Iterator[str]:
        """Describes each way in which an op is beyond the limit that `key` sets."""
        return getattr(self, f"_beyond_{key}")(node)  # type: ignore[no-any-return]

    def allow(self, node: Node) -> bool:
        """The op is within the target's limits."""
        return not any(any(self.breaches(key, node)) for key in self.keys)

    def takes_type(self, op: str, side: str, dtype: ElementType) -> bool:
        """Whether `op_types` lets an op have such "operands" or "results"."""
        entries = (each for ops, each in reversed(self._op_types.items()) if fnmatchcase(op, ops))
        return (entry := next(entries, None)) is None or entry[side][dtype.name]

    def convolution_dimensions(self, rank: int) -> ConvDimensions:
        """The dimension numbers that `convolution_layout` asks for."""
        numbers: list[Any] = []
        for layout, letters in zip(self._layout.split(","), ("NC", "IO", "NC"), strict=True):
            spelt = layout.replace("HW", "S" * (rank - 2))
            spatial = tuple(d for d, letter in enumerate(spelt) if letter == "S")
            numbers += [*map(spelt.index, letters), spatial]
        return ConvDimensions(*numbers)

    def _beyond_max_rank(self, node: Node) -> Iterator[str]:
        arguments = (x for region in node.regions for x in region.arguments)
        rank = max((x.rank for x in (*node.operands, *node.results, *arguments)), default=0)
        if rank > self.max_rank:
            yield f"{node.op} of rank {rank}"

    def _beyond_convolution_layout(self, node: Node) -> Iterator[str]:
        if node.op in _CONVOLUTIONS:
            dims = node.attrs["dimension_numbers"]
            if dims != self.convolution_dimensions(len(dims.input_spatial) + 2):
                yield f"{node.op} in another layout than {self._layout}"

    def _beyond_dots(self, node: Node) -> Iterator[str]:
        if node.op in ("stablehlo.dot", "stablehlo.dot_general"):
            batch = tuple(range(n := max(node.rank - 2, 0) if self.dots == "batched" else 0))
            wanted = DotDimensions(batch, batch, (n + 1,), (n,))
            has_ranks = all(x.rank == n + 2 for x in node.operands)
            if not has_ranks or node.attrs.get("dot_dimension_numbers", wanted) != wanted:
                yield f"{node.op} that is no {self.dots} matrix product"

    def _beyond_op_types(self, node: Node) -> Iterator[str]:
        for side in () if node.op in _STRUCTURAL else SIDES:
            for x in getattr(node, side):
                if not x.type.is_opaque and not self.takes_type(node.op, side, x.dtype):
                    yield f"{node.op} with {side} of {x.dtype}"

    def _beyond_narrow(self, node: Node) -> Iterator[str]:
        """Signatures stay wide, so one convert may lead from an argument, or to a result."""
        values: Sequence[Node] = () if node.op in _STRUCTURAL else node.operands + node.results
        if node.op == "stablehlo.convert":
            values = [x for x in node.operands if x.op == node.op]
        return (f"{node.op} on {x.dtype}" for x in values if x.dtype.name in self.narrow)

    def _beyond_explicit_broadcasts(self, node: Node) -> Iterator[str]:
        if node.op in _TAKE_SCALARS and any(x.rank != node.rank for x in node.operands):
            yield f"{node.op} that broadcasts a scalar"
