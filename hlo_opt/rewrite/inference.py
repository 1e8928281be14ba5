"""Type inference: carries a change of types on to the ops that follow.

Shapes follow wherever an op's result depends on its operands. An element type follows through the
ops that are generic in it, whose other operands are converted; any other op gets its old type back.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from heapq import heappop, heappush

from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.traits import ELEMENTWISE_OPS, full_names
from hlo_opt.ir.types import DYNAMIC, ElementType, Type
from hlo_opt.rewrite.function import CALLEE, Function
from hlo_opt.rewrite.node import ARGUMENT, Node
from hlo_opt.rewrite.rewriter import Rewriter
from hlo_opt.rewrite.schema import OPS
from hlo_opt.rewrite.worklist import Entry, entry

_BRANCHES = full_names("if case")
_PASS_ON = full_names("""while optimization_barrier sdy.propagation_barrier sdy.reshard
    sdy.sharding_constraint""")
_TAKE_ANY = full_names("convert get_dimension_size")
_FIXED = full_names("bitcast_convert complex fft uniform_quantize")
_LIKE_OPERANDS = full_names("all_reduce collective_broadcast collective_permute rng_bit_generator")
_LIKE_FIRST = full_names("batch_norm_grad batch_norm_inference batch_norm_training map")
_LIKE_FIRST |= {"chlo.constant_like"}
_EXCHANGES = full_names("all_gather all_to_all reduce_scatter")
_DATA = dict.fromkeys(
    full_names("gather dynamic_gather dynamic_slice dynamic_reshape dynamic_broadcast_in_dim"), 1
) | {"stablehlo.dynamic_update_slice": 2, "stablehlo.dynamic_conv": 2, "stablehlo.dynamic_iota": 0}
"""How many operands of an op are data. The rest are indices or sizes."""


class Inference:
    def __init__(self, graph: Rewriter, is_refining: bool) -> None:
        """When refining, an extent that is known may not change."""
        self._graph, self._is_refining = graph, is_refining
        self._pending: list[Entry] = []
        self._waiting: set[Node] = set()
        self._had: dict[tuple[Node, int], Type] = {}
        """For a use whose value has changed, the type that its op last took there."""

    def changed(self, uses: Iterable[tuple[Node, int]], old: Type) -> None:
        for user, index in uses:
            if not user.dead:
                self._had.setdefault((user, index), old)
                self.revisit(user)

    def revisit(self, op: Node) -> None:
        if op not in self._waiting:
            self._waiting.add(op)
            heappush(self._pending, entry(op))

    def set_type(self, value: Node, type: Type) -> None:
        if type is not value.type:
            self.changed(value.used_by, value.type)
            self._graph.set_type(value, type)
            if value.op == ARGUMENT and value.region and isinstance(value.region.owner, Function):
                self.revisit(value.region.owner)

    def run(self) -> None:
        while self._pending:
            self._waiting.remove(op := heappop(self._pending)[-1])
            had = [self._had.pop((op, i), x.type) for i, x in enumerate(op.operands)]
            if not op.dead:
                self._infer(op, had)

    def _infer(self, op: Node, had: list[Type]) -> None:
        holder = op.region.owner if op.region else None
        if isinstance(op, Function):
            self._graph.update(op)
            for call in self._graph.callers(op):
                self.revisit(call)
        elif op.op.endswith(".return") and holder:
            self._returned(op, holder, had)
        elif op.op in CALLEE:
            callee = self._graph.callee(op)
            self._cast(op, [x.type for x in callee.body.arguments] if callee else had)
            self._give(op, [x.type for x in callee.body.results] if callee else [], True)
        elif op.op in _PASS_ON:
            self._give(op, [x.type for x in op.operands])
            for region in op.regions:
                for argument, result in zip(region.arguments, op.results, strict=True):
                    self.set_type(argument, result.type)
                self.revisit(region.nodes[-1])
        elif op.op == "stablehlo.get_tuple_element":
            self._give(op, [op.operands[0].type.members[op.attrs["index"]]], True)
        elif op.op == "stablehlo.tuple":
            self._give(op, OPS[op.op].infer(op), True)
        elif op.op in _BRANCHES:
            self._convert(op, [type.dtype for type in had])
            self._join(op)
        else:
            mapping = {} if op.op in _TAKE_ANY else self._follow(op, had)
            pairs = zip(op.results, _inferred(op), strict=False)
            self._give(op, [_with(type, mapping.get(x.dtype, x.dtype)) for x, type in pairs])

    def _returned(self, op: Node, holder: Node, had: list[Type]) -> None:
        if isinstance(holder, Function) or holder.op in _BRANCHES:
            self.revisit(holder)
        else:
            is_body = holder.op == "stablehlo.while" and op.region is holder.regions[1]
            self._convert(op, [x.dtype for x in (holder.results if is_body else had)])

    def _join(self, op: Node) -> None:
        """An element type that one branch changes is taken by all."""
        columns = zip(op.results, *(region.results for region in op.regions), strict=True)
        types = []
        for result, *values in columns:
            dtype = next((x.dtype for x in values if x.dtype is not result.dtype), result.dtype)
            is_agreed = len({_with(x.type, dtype) for x in values}) == 1
            types.append(_with(values[0].type if is_agreed else result.type, dtype))
        for region in op.regions:
            self._convert(region.nodes[-1], [type.dtype for type in types])
        self._give(op, types)

    def _follow(self, op: Node, had: list[Type]) -> dict[ElementType, ElementType]:
        """Makes the operands and regions agree, and says which element types have changed."""
        is_generic = (op.op in OPS or op.op in ELEMENTWISE_OPS) and op.op not in _FIXED
        data = set(range(_DATA.get(op.op, len(had)) if is_generic else 0))
        data -= {len(op.results)} if op.op == "stablehlo.scatter" else set()
        pairs = [(had[i].dtype, op.operands[i].dtype) for i in sorted(data, reverse=True)]
        mapping = {old: new for old, new in pairs if old is not new and _is_alike(old, new)}
        dtypes = [type.dtype for type in had]
        self._convert(op, [mapping.get(t, t) if i in data else t for i, t in enumerate(dtypes)])
        for region in op.regions if mapping else ():
            end = region.nodes[-1]
            for index, x in enumerate(end.operands):
                old = self._had.get((end, index), x.type)
                self._had[end, index] = _with(old, mapping.get(old.dtype, old.dtype))
            self.revisit(end)
            for x in region.arguments:
                self.set_type(x, _with(x.type, mapping.get(x.dtype, x.dtype)))
        return mapping

    def _convert(self, op: Node, dtypes: Sequence[ElementType]) -> None:
        self._cast(op, [_with(x.type, dtype) for x, dtype in zip(op.operands, dtypes, strict=True)])

    def _cast(self, op: Node, types: Sequence[Type]) -> None:
        for index, (x, type) in enumerate(zip(op.operands, types, strict=True)):
            if x.type is not type and x.type.text.startswith("tensor"):
                cast = Node("stablehlo.convert", (x,), [type])
                self._graph.replace_operand(op, index, cast)
                # The cast goes next to its operand, which may be outside the op's region.
                self._graph.insert([cast], x.owner or x, op)

    def _give(self, op: Node, types: Sequence[Type], is_exact: bool = False) -> None:
        """An extent that cannot be inferred stays as it is."""
        for result, type in zip(op.results, types, strict=False):
            old = result.type
            if not (is_exact or old.is_opaque or type.is_opaque) and old.rank == type.rank:
                if min(type.shape, default=0) < DYNAMIC or (
                    self._is_refining and not old.may_equal(type.with_dtype(old.dtype))
                ):
                    raise HloError(f"{op.op} would give {type} where it gave {old}", at=op)
                type = type.with_shape(_merged([type.shape, old.shape]))
            if type.is_opaque == old.is_opaque or is_exact:
                self.set_type(result, type)


def _is_alike(a: ElementType, b: ElementType) -> bool:
    """Whether ops mean the same on both, but for their width."""
    return any(getattr(a, k) and getattr(b, k) for k in ("is_float", "is_signed", "is_unsigned"))


def _with(type: Type, dtype: ElementType) -> Type:
    return type if type.is_opaque or dtype.name.startswith("opaque") else type.with_dtype(dtype)


def _merged(shapes: Iterable[Sequence[int]]) -> list[int]:
    """The first known extent of each dimension."""
    return [next((n for n in ns if n != DYNAMIC), DYNAMIC) for ns in zip(*shapes, strict=True)]


def _inferred(op: Node) -> Sequence[Type]:
    """The types of the leading results, as far as the operands tell their shapes."""
    types = [x.type for x in op.operands]
    if any(x.type.is_opaque for x in (*op.operands, *op.results)):
        return []
    if (shape := _shape(op, types)) is not None:
        results = op.results if op.op == "chlo.top_k" else op.results[:1]
        return [result.type.with_shape(shape) for result in results]
    if op.op in _LIKE_OPERANDS:
        return types
    return OPS[op.op].infer(op) if op.op in OPS and op.operands else []


def _shape(op: Node, types: Sequence[Type]) -> Sequence[int] | None:
    """For the ops whose builder takes the shape as given, or that have none."""
    attrs: Mapping[str, Sequence[int]] = op.attrs
    if op.op in ELEMENTWISE_OPS and op.op != "stablehlo.bitcast_convert":
        return _merged(t.shape for t in types if t.rank == max(t.rank for t in types))
    if op.op in _LIKE_FIRST:
        return types[0].shape
    if op.op == "chlo.top_k":
        return (*types[0].shape[:-1], op.attrs["k"])
    if op.op == "stablehlo.reshape" and op.shape.count(DYNAMIC) == 1 and types[0].is_static:
        rest = types[0].size // -(math.prod(op.shape) or -1)
        return [rest if n == DYNAMIC else n for n in op.shape]
    if op.op in _EXCHANGES and types[0].is_static and not op.operands[1:]:
        return _exchanged(op)
    is_chlo = op.op.startswith("chlo.broadcast_")
    if is_chlo or op.op == "stablehlo.broadcast_in_dim":
        columns: list[set[int]] = [set() for _ in op.shape]
        for type in types:
            given = (type.rank < op.rank or not is_chlo) and attrs.get("broadcast_dimensions")
            for d, n in zip(given or range(op.rank - type.rank, op.rank), type.shape, strict=False):
                columns[d].add(n)
        shape = [DYNAMIC if DYNAMIC in ns else min(ns - {1} or ns or {DYNAMIC}) for ns in columns]
        return shape if is_chlo else _merged([op.shape, shape])
    return None


def _exchanged(op: Node) -> Sequence[int] | None:
    """A channel alone joins the partitions too, and the op does not say how many there are."""
    attrs, shape = op.attrs, list(op.operands[0].shape)
    if "channel_handle" in attrs and not attrs.keys() & {"use_global_device_ids", "split_count"}:
        return None
    count = attrs.get("split_count") or attrs["replica_groups"].shape[1]
    for name in attrs.keys() & {"scatter_dimension", "split_dimension"}:
        shape[attrs[name]] //= count
    for name in attrs.keys() & {"all_gather_dim", "concat_dimension"}:
        shape[attrs[name]] *= count
    return shape
