"""A dot, a convolution or a lookup, rewritten to read a weight that is stored as integers.

The op still computes in floats. A scale that is the same for all that the op sums is applied to its
result, so that a kernel reads the integers directly.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import reduce

from hlo_opt import Array, DotDimensions, ElementType, Node
from hlo_opt import ops as o

from ..analysis.views import inverse
from ..expansions.floats import F32
from ..preferences.dot_forms import Product
from ..preferences.operands import permuted, shaped, sliced
from .integers import I8, Quantized, dequantized, halves
from .weights import Axes, Use, Weight

LOOKUPS = o.gather.name, o.dynamic_slice.name
FEW_ROWS = 4
"""With no more rows, it is cheaper to scale each group's sum than each weight."""


@dataclass(frozen=True)
class QuantizedOp:
    op: Node
    use: Use
    weight: Weight
    q: Quantized
    is_shared: bool
    hide: Callable[[Node], Node]
    """Keeps the integers' conversion from being folded, which would store floats again."""

    def build(self) -> Node:
        """The columns' scales go to a dot's other operand, or to the rows that are looked up."""
        op, use, weight, q = self.op, self.use, self.weight, self.q
        columns = None if q.columns is None else weight.spread(q.columns, weight.summed)
        is_by_channel = q.bits == 8 and q.scales.shape[1] == 1
        if op.op in LOOKUPS and is_by_channel:
            rows = self._with(weight.viewed(self._in_place()), I8)
            scales = filter(None, [weight.spread(q.scales, weight.channels), columns])
            return reduce(_scaled, (_looked_up(op, x) for x in scales), o.convert(rows, F32))
        if op.op in LOOKUPS:
            return self._unpacked_rows() or self._unpacked_whole()
        if columns and all(n == 1 or d in use.inner for d, n in enumerate(columns.shape)):
            operands = [
                x if i == use.side else _scaled(x, columns, use.inner)
                for i, x in enumerate(op.operands)
            ]
            (scaled := op.rebuild(operands)).annotations = op.annotations
            return replace(self, op=scaled, q=q._replace(columns=None)).build()
        if columns:
            return self._unpacked_whole()
        return self._by_channel() if is_by_channel else self._by_group() or self._unpacked_whole()

    def _with(self, w: Node, dtype: ElementType) -> Node:
        operands = [w if i == self.use.side else x for i, x in enumerate(self.op.operands)]
        new = self.op.rebuild(operands, self.op.type.with_dtype(dtype))
        new.annotations = self.op.annotations
        return new

    def _in_place(self) -> Node:
        """The integers in the shape of the constant."""
        shape, order = self.weight.constant.shape, self.weight.order
        return o.constant(
            self.q.integers.reshape([shape[d] for d in order]).transpose(inverse(order)), I8
        )

    def _by_channel(self) -> Node:
        """op(x, convert(Q)) * scales. Before its scale, a sum would overflow f16."""
        op, weight = self.op, self.weight
        w = o.convert(weight.viewed(self.hide(self._in_place())), op.operands[self.use.side].dtype)
        y = self._with(w, op.dtype if op.dtype.holds(F32) else F32)
        return _scaled(y, weight.spread(self.q.scales, weight.channels), self.use.outer)

    def _by_group(self) -> Node | None:
        """A dot for each group, and a sum of their scaled results. It stores its own order."""
        op, weight, q = self.op, self.weight, self.q
        is_static = all(x.type.is_static for x in op.operands)
        if op.op != o.dot_general.name or self.is_shared or not is_static:
            return None
        p = Product(op, self.use.side)
        is_matrix = p.w.rank == weight.constant.rank == 2 and p.depth == weight.depth
        is_whole = all(view.op in (o.convert.name, o.transpose.name) for view in weight.views)
        if not (is_matrix and is_whole) or p.batch > 1 or p.rows > FEW_ROWS:
            return None
        _, groups, width = q.integers.shape
        integers = self.hide(o.constant(q.integers.transpose(1, 2, 0), I8))
        parts, dims = (
            halves(integers) if q.bits == 4 else [integers],
            DotDimensions([1], [0], [2], [1]),
        )
        x = shaped(o.cast(p.input(), F32), [p.rows, groups, len(parts) * width])
        sums = (
            o.dot_general(sliced(x, 2, i * width, width), o.convert(part, F32), F32, dims)
            for i, part in enumerate(parts)
        )
        y = reduce(o.add, sums)
        y *= o.broadcast_in_dim(o.constant(q.scales.T, F32), y.shape, [0, 2])
        return p.result(o.reduce_with(o.add, y, 0, [0]))

    def _unpacked_whole(self) -> Node:
        """op(x, convert(Q) * scales)"""
        op, weight, q = self.op, self.weight, self.q
        integers = o.reshape(self.hide(_flat(q.integers, I8)), q.integers.shape)
        w = o.cast(
            dequantized(integers, self.hide(o.constant(q.scales, F32)), q),
            op.operands[self.use.side].dtype,
        )
        w = shaped(w, [weight.constant.shape[d] for d in weight.order])
        return self._with(weight.viewed(permuted(w, inverse(weight.order))), op.dtype)

    def _unpacked_rows(self) -> Node | None:
        """An embedding unpacks only the rows that it looks up."""
        op, weight, table = self.op, self.weight, self.op.operands[0]
        dims, sizes = op.attrs.get("dimension_numbers"), op.attrs["slice_sizes"]
        is_last = dims is None or list(dims.offset_dims[-1:]) == [op.rank - 1]
        is_table = all(view.op == o.convert.name for view in weight.views) and table.rank == 2
        if not (is_last and is_table and weight.summed == (1,) and sizes[1] == table.shape[1]):
            return None

        def looked_up(stored: Array, dtype: ElementType) -> Node:
            flat = _flat(stored, dtype)
            type = op.type.with_dtype(dtype).with_shape([*op.shape[:-1], flat.shape[1]])
            rows = op.rebuild([flat, *op.operands[1:]], type, slice_sizes=[sizes[0], flat.shape[1]])
            return o.reshape_to(rows, [*o.extents(rows)[:-1], *stored.shape[1:]])

        return dequantized(looked_up(self.q.integers, I8), looked_up(self.q.scales, F32), self.q)


def _flat(rows: Array, dtype: ElementType) -> Node:
    return o.constant(rows.reshape(len(rows), -1), dtype)


def _scaled(x: Node, scale: Node, axes: Axes | None = None) -> Node:
    """`axes` are those of `x` along which the scale's run. A broadcast is scaled at its source."""
    places = {d: d if axes is None else axes[d] for d, n in enumerate(scale.shape) if n != 1}
    spread = x.attrs["broadcast_dimensions"] if x.op == o.broadcast_in_dim.name else ()
    if spread and all(
        d in spread and x.operands[0].shape[spread.index(d)] > 1 for d in places.values()
    ):
        inner = {d: spread.index(place) for d, place in places.items()}
        return x.rebuild([_scaled(x.operands[0], scale, inner)])
    if scale.type.is_static:
        scale = shaped(scale, [scale.shape[d] for d in places])
    dims = places.values() if scale.rank == len(places) else range(x.rank)
    return x * o.broadcast_to(o.cast(scale, x.dtype), o.extents(x), dims)


def _looked_up(op: Node, scale: Node) -> Node:
    """An index into an extent of 1 is clamped to 0."""
    sizes = list(map(min, op.attrs["slice_sizes"], scale.shape))
    if op.op == o.gather.name:
        return o.gather(scale, op.operands[1], op.attrs["dimension_numbers"], sizes)
    return o.dynamic_slice(scale, op.operands[1:], sizes)
