"""A call of a linear algebra routine: its names on each platform, its settings and its buffers.

LAPACK and the GPUs' libraries are told each tensor's shape but not its layout, and take matrices
to be column-major. The TPU's calls are defined on tensors.
"""

from collections.abc import Callable, Sequence

from hlo_opt import DYNAMIC, CustomCall, Node, Rule, Type, custom_call
from hlo_opt import ops as o

from ..analysis.names import FRONTEND
from ..builders import permuted
from ..linalg.matrix import Matrix
from .signatures import as_results, checked, data_operands

GPUS = ("cu", "hip", "oneapi")
_TYPES = {"s": "f32", "d": "f64", "c": "complex<f32>", "z": "complex<f64>"}


def lapack(real: str, complex: str = "") -> list[str]:
    names = [f"s{real}", f"d{real}", f"c{complex or real}", f"z{complex or real}"]
    return [f"lapack_{name}_ffi" for name in names]


def solver(*names: str) -> list[str]:
    return [f"{gpu}solver_{name}_ffi" for gpu in GPUS for name in names]


def routine(*targets: str) -> Callable[[Callable[[CustomCall], Sequence[Node] | None]], Rule]:
    return custom_call(*targets, consumes=[FRONTEND])


class Routine:
    """Its methods check the call."""

    def __init__(self, call: CustomCall, *counts: int, is_square: bool = False) -> None:
        """There is one of `counts` operands, of which the last or the first holds matrices."""
        self.call, self._is_on_tensors = call, call.target[0].isupper()
        given = data_operands(call, *counts)
        a = max(given, key=lambda x: x.rank)
        self.rank = a.rank
        is_lapack = call.target.startswith("lapack_")
        dtype = _TYPES[call.target[len("lapack_")]] if is_lapack else a.dtype.name
        flipped = a.type.with_shape([*a.shape[:-2], *a.shape[:-3:-1]])
        fits = a.dtype.name == dtype and a.dtype.real.is_float
        if a.rank < 2 or not fits or (is_square and not a.type.may_equal(flipped)):
            kind = dtype if is_lapack else "floats"
            call.fail(f"expected {'square ' * is_square}matrices of {kind}, but got {a.type}")
        shapes = call.config.get("indices_of_shape_operands", ())
        places = [place for place in range(len(call.operands)) if place not in shapes]
        self.operands = [
            _reinterpret(x, self._stored("operand_layouts", place, x), self._assumed(x))
            for place, x in zip(places, given, strict=True)
        ]

    def expect(self, x: Node, type: Type) -> None:
        if not x.type.may_equal(type):
            self.call.fail(f"expected an operand of type {type}, but got {x.type}")

    def letter(self, name: str, letters: str) -> str:
        """JAX writes each of LAPACK's letters as its character code."""
        code = self.call.config.get(name)
        found = [letter for letter in letters if ord(letter) == code]
        if not found:
            choices = " or ".join(f"{ord(letter)} ('{letter}')" for letter in letters)
            got = "none" if code is None else code
            self.call.fail(f"expected {name} to be {choices}, but got {got}")
        return found[0]

    def switch(self, name: str) -> bool:
        if not isinstance(value := self.call.config.get(name), bool):
            self.call.fail(f"expected {name} to be true or false")
        return value

    @property
    def is_lower(self) -> bool:
        """Which triangle is read."""
        if self._is_on_tensors:
            return not str(self.call.config.get("backend_config", "")).startswith("0")
        is_lapack = self.call.target.startswith("lapack_")
        return self.letter("uplo", "LU") == "L" if is_lapack else self.switch("lower")

    def results(self, *values: Node | Matrix | None) -> Sequence[Node]:
        """Gives what the routine writes. None is for a buffer whose contents are unspecified."""
        types = self.call.types
        if len(values) != len(types) or any(type.is_opaque for type in types):
            self.call.fail(f"expected {len(values)} tensors as results, but got {types}")
        written = checked(self.call, list(map(self._tensor, values, types)))
        stored = (self._stored("result_layouts", *each) for each in enumerate(written))
        assumed = map(self._assumed, written)
        return as_results(self.call, list(map(_reinterpret, written, assumed, stored)))

    def _tensor(self, value: Node | Matrix | None, type: Type) -> Node:
        if value is None:
            return o.full([1 if n == DYNAMIC else n for n in type.shape], 0, type.dtype)
        if isinstance(value, Node):
            return value
        dropped = self.rank - type.rank
        is_droppable = 0 <= dropped <= 2 and all(n == 1 for n in value.shape[type.rank :])
        x = value.tensor(dropped if is_droppable else 0)
        is_widened = x.dtype.is_float and type.dtype.is_float and type.dtype.bits < 32
        return o.cast(x, type.dtype) if is_widened else x

    def _stored(self, name: str, place: int, x: Node) -> list[int]:
        """From major to minor. Without layouts, XLA passes every buffer row-major."""
        layouts = None if self._is_on_tensors else self.call.config.get(name)
        return layouts[place][::-1] if layouts else list(range(x.rank))

    def _assumed(self, x: Node) -> list[int]:
        order = list(range(x.rank))
        is_row_major = self._is_on_tensors or self.call.config.get("transposed")
        return order if is_row_major or x.rank < self.rank else [*order[:-2], *order[:-3:-1]]


def _reinterpret(x: Node, stored: list[int], assumed: list[int]) -> Node:
    """`x`, laid out in one order of dimensions and read back as if in another."""
    if stored == assumed:
        return x
    shape = o.extents(x)
    memory = o.reshape_to(permuted(x, stored), [shape[d] for d in assumed])
    return permuted(memory, [assumed.index(d) for d in range(x.rank)])
