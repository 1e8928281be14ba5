"""Follows known sizes through a function: from types to integers, and back to types."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, permutations

import numpy as np

from hlo_opt import (
    CONSTANT_OPS,
    DYNAMIC,
    TAKE_SHAPES,
    Array,
    CustomCall,
    Function,
    Graph,
    HloError,
    Node,
    Target,
    Type,
    build,
    region,
)
from hlo_opt.ops import add, constant, convert, dynamic_slice, get_dimension_size, reshape, slice_

from ..analysis.names import CUSTOM_CALL
from ..analysis.sizes import is_dynamic, size_operands, static_form
from ..folding.evaluator import Evaluator, Unfoldable
from ..lowerings.markers import MARKERS, check_assertion

UNSUITABLE = "the input shapes do not suit the program: "
MOST_ELEMENTS = 64
"""Of a value that may hold sizes."""
_SHAPE_OPERANDS = "indices_of_shape_operands"


def _unsuitable(problem: str, at: Node) -> HloError:
    return HloError(UNSUITABLE + problem, at=at)


def blame_shapes(error: HloError) -> HloError:
    first = error.diagnostics[0]
    return HloError(replace(first, message=UNSUITABLE + first.message, notes=()))


class Propagation:
    def __init__(self, graph: Graph, target: Target) -> None:
        self._graph, self._target = graph, target
        self._known: dict[Node, Array] = {}
        self._undefined: dict[Node, HloError] = {}
        """The values that come from a division which has no result."""
        self._copies: dict[Hashable, Function] = {}
        self._open: set[Function] = set()

    def refine(self, function: Function, types: Sequence[Type]) -> None:
        """A custom call that hides the shape of its results is lowered, if it can be."""
        graph, stuck = self._graph, None
        self._retype(dict(zip(function.body.arguments, types, strict=True)))
        while stuck is None or (stuck and self._target.lower_custom_calls(graph, stuck)):
            self._retype({}, list(filter(is_dynamic, function.body.walk())))
            for op in function.body.walk():
                if not op.dead:
                    self._visit(op)
            calls = [CustomCall(op) for op in function.body.walk() if op.op == CUSTOM_CALL]
            stuck = {c.target for c in calls if any(DYNAMIC in t.shape for t in c.types)}
            stuck.difference_update(MARKERS)

    def _retype(self, types: dict[Node, Type], ops: Sequence[Node] = ()) -> None:
        try:
            self._graph.retype(types, ops)
        except HloError as error:  # A violated assertion explains the failure better.
            for op in self._graph.nodes():
                self._evaluate(op)
                if op.op == CUSTOM_CALL and CustomCall(op).target == "shape_assertion":
                    check_assertion(CustomCall(op), list(map(self._known.get, op.operands)))
            raise blame_shapes(error) from None

    def _visit(self, op: Node) -> None:
        if op.op == CUSTOM_CALL:
            self._custom_call(CustomCall(op))
        elif op.op in TAKE_SHAPES:
            self._make_static(op)
        elif op.op == "func.call":
            self._specialise(op)
        elif op.op == "stablehlo.rng" and (shape := self._known.get(op.operands[2])) is not None:
            self._retype({op: op.type.with_shape(shape.tolist())})
        else:
            self._fold(op)

    def _evaluate(self, op: Node) -> Array | None:
        operands = [self._known.get(x) for x in op.operands]
        is_small = len(op.results) == 1 and op.type.has_array and op.size <= MOST_ELEMENTS
        if op.op == get_dimension_size.name and not op.operands[0].type.is_opaque:
            if 0 <= (extent := op.operands[0].shape[op.attrs["dimension"]]) <= op.dtype.limits[1]:
                self._known[op] = np.array(extent, op.dtype.numpy)
        elif fault := next(filter(None, map(self._undefined.get, op.operands)), None):
            self._undefined[op] = fault
        elif is_small and op.pure and all(x is not None for x in operands):
            with suppress(Unfoldable), np.errstate(all="ignore"):
                given = dict(zip(op.operands, operands, strict=True))
                self._known[op] = Evaluator(1 << 20, given).value(op)
            if op not in self._known and op.op in ("stablehlo.divide", "stablehlo.remainder"):
                self._divide(op, *operands)
        return self._known.get(op)

    def _divide(self, op: Node, above: Array | None, below: Array | None) -> None:
        if op.dtype.is_integer and np.all(below) and op.op == "stablehlo.remainder":
            self._known[op] = np.fmod(above, np.where(below == -1, 1, below))  # type: ignore[arg-type]
        elif op.dtype.is_integer:
            overflow = f"overflows, in {op.dtype.limits[0]} / -1"
            problem = overflow if np.all(below) else "is divided by zero"
            self._undefined[op] = _unsuitable(f"a size {problem}", op)

    def _fold(self, op: Node) -> None:
        """An op with annotations stays, though its value is known."""
        value = self._evaluate(op)
        is_plain = not op.annotations and op.op not in CONSTANT_OPS
        if value is not None and is_plain and (op.dtype.is_integer or op.dtype.is_bool):
            self._graph.replace(op, new := constant(value, op.dtype))
            self._known[new] = value

    def _make_static(self, op: Node) -> None:
        given = [op.operands[place] for place in size_operands(op)]
        sizes, new = [self._known.get(x) for x in given], None
        if all(size is not None for size in sizes):
            values = [np.asarray(size).tolist() for size in sizes]
            is_padding = op.op in ("stablehlo.dynamic_pad", "stablehlo.dynamic_conv")
            if not is_padding and (least := min(chain([0], *values))) < 0:
                raise _unsuitable(f"{op.op} would have the negative size {least}", op)
            new = static_form(op, *values)
        elif DYNAMIC in op.shape and (faults := [x for x in given if x in self._undefined]):
            raise self._undefined[faults[0]]
        elif op.op == "stablehlo.real_dynamic_slice":
            new = self._window(*op.operands)
        if new is not None:
            fits = new.type.may_equal(op.type.with_dtype(new.dtype))
            if not fits or min(new.shape, default=0) < DYNAMIC:
                raise _unsuitable(f"{op.op} would give {new.type}, not {op.type}", op)
            self._retype({op: op.type.with_shape(new.shape)})
            if op.type.is_static and all(x.type.is_static for x in new.operands):
                new = new.rebuild(new.operands, op.type)
                new.annotations = op.annotations
                self._graph.replace(op, new)
                self._fold(new)

    def _window(self, x: Node, start: Node, limit: Node, strides: Node) -> Node | None:
        """x[start : start + size], where the size is known and the start is not."""
        steps, terms = self._known.get(strides), limit.operands if limit.op == add.name else ()
        is_dense = steps is not None and all(steps == 1)
        for term, other in permutations(terms, 2) if is_dense else ():
            if (size := self._known.get(other)) is not None and self._is_same(term, start):
                starts = [reshape(slice_(start, [d], [d + 1], [1]), ()) for d in range(x.rank)]
                return dynamic_slice(x, starts, size.tolist()) if all(size >= 0) else None
        return None

    def _is_same(self, a: Node, b: Node, depth: int = 8) -> bool:
        """JAX computes the start twice."""
        if a is b or a.op != b.op or a.type is not b.type or not depth:
            return a is b
        is_alike = a.pure and not a.regions and a.attrs == b.attrs
        same = map(partial(self._is_same, depth=depth - 1), a.operands, b.operands)
        return is_alike and len(a.operands) == len(b.operands) and all(same)

    def _custom_call(self, call: CustomCall) -> None:
        op, places = call.node, call.config.get(_SHAPE_OPERANDS)
        if call.target == "shape_assertion":
            if check_assertion(call, list(map(self._known.get, op.operands))):
                self._graph.remove(op)
        elif call.target in MARKERS and len(op.results) == len(op.operands) == 1:
            if op.type.may_equal(op.operands[0].type):
                self._retype({op: op.operands[0].type})
        elif isinstance(places, list) and len(places) == len(op.results):
            shapes = {i: self._known.get(x) for i, x in enumerate(op.operands) if i in places}
            is_known = all(shapes.get(i) is not None for i in places)
            if is_known and not any(type.is_opaque for type in call.types):
                pairs = zip(op.results, places, strict=True)
                self._retype({x: x.type.with_shape(np.ravel(shapes[i]).tolist()) for x, i in pairs})  # type: ignore[arg-type]
                self._drop_operands(op, places)

    def _drop_operands(self, op: Node, places: Sequence[int]) -> None:
        attrs = {name: value for name, value in op.attrs.items() if name != _SHAPE_OPERANDS}
        if layouts := attrs.get("operand_layouts"):
            attrs["operand_layouts"] = [x for i, x in enumerate(layouts) if i not in places]
        operands = [x for i, x in enumerate(op.operands) if i not in places]
        new = build(op.op, operands, [result.type for result in op.results], attrs)
        new.annotations = op.annotations
        self._graph.replace(op, new)

    def _specialise(self, call: Node) -> None:
        """A callee that may not be inlined is copied for each signature and set of sizes."""
        callee = self._graph.callee(call)
        if callee is None or callee in self._open or not is_dynamic(call):
            return
        operands = [
            x.operands[0] if x.op == convert.name and x.operands[0].type.may_equal(x.type) else x
            for x in call.operands
        ]
        types = [x.type for x in operands]
        sizes = [None if x.rank else self._known.get(x) for x in operands]
        if (key := (callee, *types, repr(sizes))) not in self._copies:

            def body(*arguments: Node) -> Sequence[Node]:
                pairs = zip(arguments, sizes, strict=True)
                return callee.body(*(x if n is None else constant(n, x.dtype) for x, n in pairs))

            declared = region([x.type for x in callee.body.arguments], body)
            attrs = {**callee.attrs, "sym_visibility": "private"}
            self._copies[key] = self._graph.add_function(callee.name, declared, attrs, callee)
            self._open.add(callee)
            self.refine(self._copies[key], types)
            self._open.remove(callee)
        copy = self._copies[key]
        self._graph.rebuild(call, operands, [x.type for x in copy.body.results], callee=copy.symbol)
