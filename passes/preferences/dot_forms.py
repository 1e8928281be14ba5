"""A dot as a product of matrices, with its weight in each of the orders that a kernel may like."""

from collections.abc import Sequence
from math import prod

from hlo_opt import DotDimensions, Node, preference
from hlo_opt import ops as o
from hlo_opt.patterns import any_of

from ..expansions.barriers import barrier, look_through
from .narrow_weights import is_shared_and_narrow, stored
from .operands import is_real, padded, permuted, shaped, sliced

TILE = 8
"""The rows that a kernel computes at once."""
CACHE = 1 << 18
"""About as many elements as a core's own cache holds."""


class Product:
    """A dot as `x[batch, rows, depth] · w[batch, depth, columns]`, where `w` is the weight."""

    def __init__(self, root: Node, side: int | None = None) -> None:
        lhs, rhs = map(stored, root.operands)
        self.root, self.side = root, int(not lhs or bool(rhs)) if side is None else side
        self.x, self.w = root.operands[1 - self.side], root.operands[self.side]
        self.x_dims, self.w_dims = self._groups(1 - self.side), self._groups(self.side)
        self.batch, self.rows, self.depth = _extents(self.x, self.x_dims)
        self.columns = _extents(self.w, self.w_dims)[1]
        self.is_plain = is_real(root) and root.attrs["algorithm"] is None
        last = max((d for d, n in enumerate(self.x.shape) if n > 1), default=None)
        self.has_rows_last = last in self.x_dims[1] and self.depth > 1

    def _groups(self, side: int) -> list[Sequence[int]]:
        """The batch, free and contracting dimensions of an operand."""
        batch, contracting = self.root.attrs["dot_dimension_numbers"][side::2]
        return [batch, o.other_dims(self.root.operands[side].rank, batch, contracting), contracting]

    def is_stored(self, depth_last: bool) -> bool:
        """Whether the operands are already in that order, apart from dimensions of extent 1."""
        batch, free, depth = self.w_dims
        orders = self.x_dims, [batch, free, depth] if depth_last else [batch, depth, free]
        moved = [
            [d for group in order for d in group if x.shape[d] != 1]
            for x, order in zip((self.x, self.w), orders, strict=True)
        ]
        return all(dims == sorted(dims) for dims in moved)

    def may_be_stored(self, depth_last: bool) -> bool:
        return not is_shared_and_narrow(self.w) or self.is_stored(depth_last)

    def input(self) -> Node:
        return self.matrix(self.x, self.x_dims)

    def weight(self, depth_last: bool) -> Node:
        batch, free, depth = self.w_dims
        return self.matrix(self.w, [batch, free, depth] if depth_last else [batch, depth, free])

    def matrix(self, x: Node, groups: Sequence[Sequence[int]]) -> Node:
        shape = _extents(x, groups)[self.batch == 1 :]
        return shaped(permuted(x, [d for group in groups for d in group]), shape)

    def multiply(self, a: Node, b: Node, depth_last: bool, is_weight_first: bool = False) -> Node:
        """The dot of two matrices or stacks of them, at the precision that each had."""
        batch, precision = [0] * (a.rank - 2), self.root.attrs["precision_config"]
        if precision and is_weight_first == bool(self.side):
            precision = precision[::-1]
        dims = DotDimensions(batch, batch, [a.rank - 1], [b.rank - 2 + depth_last])
        return o.dot_general(a, b, self.root.dtype, dims, precision)

    def result(self, y: Node, is_weight_first: bool = False) -> Node:
        """The dot's own result, from one of rows by columns, or else of columns by rows."""
        if is_weight_first == bool(self.side):
            y = permuted(y, [*range(y.rank - 2), y.rank - 1, y.rank - 2])
        return shaped(y, self.root.shape)


def _extents(x: Node, groups: Sequence[Sequence[int]]) -> list[int]:
    return [prod(x.shape[d] for d in group) for group in groups]


def dot_terms(root: Node) -> dict[str, float]:
    p = Product(root)
    weights = p.batch * p.depth * p.columns
    order = "nk" if p.is_stored(True) else "kn" if p.is_stored(False) else "mixed"
    order = "km" if p.has_rows_last else order
    products = weights * p.rows
    return {
        "products": products,
        f"{order}_products": products,
        f"{order}_products_from_memory": products * min(weights / CACHE, 4) * (p.batch == 1),
        "ragged_products": weights * (-p.rows % TILE) * (p.rows > 1),
        "narrow_products": products * (p.columns < 4 * TILE),
        "weights": weights,
        f"{order}_vector_weights": weights * (p.rows == 1),
        "run_time_weights": weights * (not stored(p.w)),
        "inputs": p.x.size,
        "results": root.size,
    }


any_dot = any_of(o.dot_general)()


def _reordered(root: Node, depth_last: bool) -> Node | None:
    if not (p := Product(root)).is_plain or (p.side and p.is_stored(depth_last)):
        return None
    if not p.may_be_stored(depth_last):
        return None
    return p.result(p.multiply(p.input(), p.weight(depth_last), depth_last))


@preference(any_dot, terms=dot_terms)
def weight_as_kn(root: Node) -> Node | None:
    """dot(x, w) -> x[M, K] · w[K, N]"""
    return _reordered(root, depth_last=False)


@preference(any_dot, terms=dot_terms)
def weight_as_nk(root: Node) -> Node | None:
    """dot(x, w) -> x[M, K] · w[N, K]"""
    return _reordered(root, depth_last=True)


@preference(any_dot, terms=dot_terms)
def weight_first(root: Node) -> Node | None:
    """dot(x, W) -> transpose(W[N, K] · x[M, K]), where W is a constant"""
    p = Product(root)
    if not p.is_plain or not stored(p.w) or stored(p.x) or not p.may_be_stored(True):
        return None
    if not p.side and p.is_stored(depth_last=True):
        return None
    return p.result(p.multiply(p.weight(True), p.input(), True, True), True)


@preference(any_dot, terms=dot_terms)
def swap_dot_operands(root: Node) -> Node | None:
    """dot(a[K, M], b[N, K]) -> transpose(b[N, K] · a[K, M]), as for attention's values"""
    if not (p := Product(root)).is_plain or not p.has_rows_last or not p.side:
        return None
    batch, free, depth = p.x_dims
    x = p.matrix(p.x, [batch, depth, free])
    return p.result(p.multiply(p.weight(depth_last=True), x, False, True), True)


def _in_panels(root: Node, width: int, is_fused: bool) -> Node | None:
    """A kernel then reads each panel from consecutive addresses, and keeps it in the cache."""
    p = Product(root)
    count = -(-p.columns // width)
    if not p.is_plain or p.batch > 1 or count < 2 or -p.columns % width > p.columns // 8:
        return None
    if is_shared_and_narrow(p.w):
        return None
    w = padded(p.weight(False), [(0, 0), (0, count * width - p.columns)])
    panels = permuted(shaped(w, [p.depth, count, width]), [1, 0, 2])
    if look_through(x := p.input(), [o.reshape.name]).op == o.transpose.name:
        x = barrier(x)  # IREE would fuse the transpose with the broadcast, and write out each copy.
    y = p.multiply(o.broadcast_in_dim(x, [count, p.rows, p.depth], [1, 2]), panels, False)
    if p.rows > 1 and not is_fused:
        y = barrier(y)
    y = shaped(permuted(y, [1, 0, 2]), [p.rows, count * width])
    return p.result(sliced(y, 1, 0, p.columns))


@preference(any_dot, terms=dot_terms)
def weight_in_panels(root: Node) -> Node | None:
    """dot(x, w) -> transpose(barrier(a batch of x[M, K] · w[N / 16, K, 16]))

    From O2 on, IREE would move the transpose into the dot, which then takes four times as long.
    """
    return _in_panels(root, 16, is_fused=False)


@preference(any_dot, terms=dot_terms)
def fused_panels_of_8(root: Node) -> Node | None:
    """dot(x, w) -> transpose(a batch of x[M, K] · w[N / 8, K, 8])"""
    return _in_panels(root, 8, is_fused=True)


@preference(any_dot, terms=dot_terms)
def fused_panels_of_16(root: Node) -> Node | None:
    """dot(x, w) -> transpose(a batch of x[M, K] · w[N / 16, K, 16])"""
    return _in_panels(root, 16, is_fused=True)


@preference(any_dot, terms=dot_terms)
def fused_panels_of_32(root: Node) -> Node | None:
    """dot(x, w) -> transpose(a batch of x[M, K] · w[N / 32, K, 32])"""
    return _in_panels(root, 32, is_fused=True)
