"""`convert-precision`: gives a program and its weights another float type."""

from collections.abc import Sequence
from itertools import cycle
from typing import Annotated, Literal

import numpy as np

from hlo_opt import (
    CONSTANT_OPS,
    ElementType,
    Function,
    Graph,
    Node,
    Place,
    Region,
    Type,
    copy_ops,
    element_type,
    merge_common_ops,
    region,
    register_graph_pass,
    splat_value,
    warn,
)
from hlo_opt import ops as o

from ..expansions.barriers import BARRIER
from ..expansions.floats import F32
from ..fitting import DEFAULT, TargetOption
from ..inline import inline_calls
from ..lowerings.shape_ops import count_range_in_integers
from ..rules.loops import drop_invariant_carries
from .policy import CONTROL_FLOW, FLOATS, SMALL, Policy, is_generic

Keep = Annotated[Sequence[Place], "Ops to leave: %name, a kind of op, or a pattern on locations."]
_SPREADING = {op.name for op in (o.broadcast_in_dim, o.dynamic_broadcast_in_dim, o.reshape)}


@register_graph_pass("convert-precision", is_lossy=True)
def convert_precision(
    graph: Graph,
    to: Annotated[Literal["f16", "bf16", "f32"], "The float type of the weights and products."],
    io: Annotated[bool, "Also change the types of the arguments and results."] = False,
    keep: Keep = (),
    target: TargetOption = DEFAULT,
) -> None:
    """Retypes the program and its weights. Reductions, norms and softmaxes stay in f32."""
    expose_weights(graph)
    conversion, entries = _Conversion(graph, element_type(to), keep), graph.entry_points
    for function in graph.functions:
        conversion.run(function, io and function in entries)
    target.expand(graph)
    graph.apply([merge_common_ops])


def expose_weights(graph: Graph) -> None:
    """Makes each op use its weights directly, and not through a call or a loop's arguments."""
    inline_calls(graph)
    graph.apply([drop_invariant_carries, count_range_in_integers])  # No length may be rounded.
    for function in graph.functions:
        if not function.body.arguments and "no_inline" in function.attrs:
            problem = "the weights that specialize has shared cannot all be narrowed"
            warn(f"{problem}; put specialize after this pass", function)
            break


class _Conversion:
    """Each op's results are cast back to their old types. Its users look through those casts."""

    def __init__(self, graph: Graph, narrow: ElementType, keep: Sequence[Place]) -> None:
        self.graph, self.narrow, self.policy = graph, narrow, Policy(graph, narrow, keep)
        self._copies: dict[Node, Node] = {}
        """For the values in regions. An inner region may use those of an outer one."""

    def run(self, function: Function, changes_signature: bool) -> None:
        graph, body, end = self.graph, function.body, function.body.nodes[-1]
        for x in body.arguments if changes_signature else ():
            if (type := _retyped(x, self.narrow)) is not x.type:
                graph.replace(x, o.convert(x, x.dtype))  # This keeps the change from spreading.
                graph.retype({x: type})
        for op in body.ops:
            if not op.dead and (new := self._converted(op, op.operands)):
                graph.replace(op, _cast_back(new, op) or new)
        dtypes = [self.narrow if changes_signature else x.dtype for x in end.operands]
        if (results := self._operands(end, end.operands, dtypes)) != [*end.operands]:
            graph.retype({}, [graph.rebuild(end, results)])

    def _dtype(self, op: Node) -> ElementType:
        return F32 if op in self.policy.wide else self.narrow

    def _converted(
        self, op: Node, operands: Sequence[Node], forced: ElementType | None = None
    ) -> Node | None:
        """None if the op stays. The ops in a reduction's body are `forced` to its type."""
        if _is_cast(op) or _is_small(op):
            return None
        if op.op in CONSTANT_OPS:
            return _constant(op, self._dtype(op)) if op.dtype in FLOATS else None
        if op.op in CONTROL_FLOW:
            outputs = [self._dtype(x) for x in op.results]
            inputs = outputs if op.op == o.while_.name else [F32]
            regions = [self._region(r, inputs, outputs) for r in op.regions]
        elif is_generic(op) and not (op.op == BARRIER and op.annotations):  # A named value.
            is_product = op in self.policy.products
            dtype = self.narrow if is_product else forced or self._dtype(op)
            inputs, outputs = [dtype], [F32 if is_product else dtype]
            regions = [self._region(r, inputs, inputs, dtype) for r in op.regions]
        else:
            inputs, outputs = ([x.dtype for x in side] for side in (op.operands, op.results))
            is_open = op.op == "sdy.manual_computation"  # A collective's body must stay as it is.
            regions = [
                self._region(r, (), ()) if is_open else r.copy(self._copies) for r in op.regions
            ]
        entered, types = self._operands(op, operands, inputs), _types(op.results, outputs)
        if not regions and entered == [*operands] and types == [x.type for x in op.results]:
            return None
        new = op.rebuild(entered, types, regions)
        new.annotations = op.annotations
        return new

    def _region(
        self,
        old: Region,
        inputs: Sequence[ElementType],
        outputs: Sequence[ElementType],
        forced: ElementType | None = None,
    ) -> Region:
        def body(*arguments: Node) -> list[Node]:
            copies = self._copies
            copies |= {x: o.cast(y, x.dtype) for x, y in zip(old.arguments, arguments, strict=True)}
            for op in old.ops:
                if new := self._converted(op, [copies.get(x, x) for x in op.operands], forced):
                    copies.update(zip(op.results, _cast_back(new, op), strict=True))
                else:
                    copy_ops([op], copies)
            return self._operands(old.nodes[-1], [copies.get(x, x) for x in old.results], outputs)

        new = region(_types(old.arguments, inputs), body)
        new.nodes[-1].op = old.nodes[-1].op
        return new

    def _operands(
        self, op: Node, operands: Sequence[Node], dtypes: Sequence[ElementType]
    ) -> list[Node]:
        entered = []
        for index, (x, type) in enumerate(zip(operands, _types(operands, dtypes), strict=True)):
            if (op, index) in self.policy.saturated and type.dtype.bits < x.dtype.bits:
                x, most = _entered(x, F32), float(type.dtype.finfo.max)
                x = o.clamp(o.constant(-most, F32), x, o.constant(most, F32))
            entered.append(_entered(x, type.dtype) if x.dtype in FLOATS else x)
        return entered


def _retyped(x: Node, dtype: ElementType) -> Type:
    return x.type.with_dtype(dtype) if x.dtype in FLOATS and not x.type.is_opaque else x.type


def _types(values: Sequence[Node], dtypes: Sequence[ElementType]) -> list[Type]:
    """One type is for all the floats, and none leaves them as they are."""
    return [*map(_retyped, values, cycle(dtypes))] if dtypes else [x.type for x in values]


def _cast_back(new: Node, old: Node) -> list[Node]:
    return [o.cast(y, x.dtype) for x, y in zip(old.results, new.results, strict=True)]


def _is_cast(x: Node) -> bool:
    if x.op != o.convert.name or x.annotations or x.shape != x.operands[0].shape:
        return False
    return {x.dtype, x.operands[0].dtype} <= FLOATS


def _is_small(x: Node) -> bool:
    """Whether it is a small constant or a splat, perhaps spread over a larger shape."""
    while (x.op in _SPREADING and not x.annotations) or _is_cast(x):
        x = x.operands[0]
    is_float = x.op in CONSTANT_OPS and x.dtype in FLOATS and not x.annotations
    return is_float and (x.size < SMALL or splat_value(x) is not None)


def _entered(x: Node, dtype: ElementType) -> Node:
    """`x` in this type, rounded no more than once."""
    while _is_cast(x):
        x = x.operands[0]
    if not _is_small(x):
        return o.cast(x, dtype)
    if x.op in CONSTANT_OPS:
        return _constant(x, dtype) or o.cast(x, dtype)
    if (source := _entered(x.operands[0], dtype)) is x.operands[0]:
        return x
    return x.rebuild([source, *x.operands[1:]], x.type.with_dtype(dtype))


def _constant(x: Node, dtype: ElementType) -> Node | None:
    """None if it has that type, or has its values left out. No number becomes infinite."""
    if x.dtype is dtype or (values := x.value if (one := splat_value(x)) is None else one) is None:
        return None
    values = np.asarray(values, np.promote_types(values.dtype, np.float32))
    with np.errstate(over="ignore"):
        rounded = values.astype(dtype.numpy)
    if (lost := np.isinf(rounded) & np.isfinite(values)).any():
        rounded[lost] = np.copysign(float(dtype.finfo.max), values[lost])
    new = o.constant(rounded, dtype, x.shape)
    new.annotations = x.annotations
    return new
