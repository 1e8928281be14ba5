"""Arrays that the user gives for a function, as in `// INPUT n:` lines, and their types."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.ir.constants import Array, literal_of
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.source import Source
from hlo_opt.ir.types import Type

_LINES = re.compile(
    r'//[ \t]*INPUT[ \t]+(?P<index>\d+):(?P<value>.*)|//.*|func\.func\b[^@\n]*@"?(?P<name>[^\s("]+)'
)


@dataclass(frozen=True)
class Given:
    arrays: dict[str | None, dict[int, Array]] = field(default_factory=dict)
    """By function, and by argument or result. None is `main`, or else the first function."""
    origin: str = ""
    only: bool = False
    """Whether to try no other inputs."""
    notes: dict[str, str] = field(default_factory=dict)
    """By function, a note on how arrays with unknown names were matched."""

    def of(self, function: str, functions: Sequence[str]) -> dict[int, Array]:
        unnamed = self.arrays.get(None, {}) if function == default_function(functions) else {}
        return self.arrays.get(function) or unnamed


def default_function(functions: Sequence[str]) -> str:
    return "main" if "main" in functions else functions[0]


def from_comments(source: Source) -> Given:
    """Lines such as `// INPUT 0: dense<[1, 2]> : tensor<2xi32>` apply to the next function."""
    arrays: dict[str | None, dict[int, Array]] = {}
    waiting: dict[int, Array] = {}
    for found in _LINES.finditer(source.text) if "INPUT" in source.text else ():
        if found["index"]:
            try:
                module = ir.Module.parse(f"%0 = stablehlo.constant {found['value']}")
                op = module.body.operations[0]
                array = literal_of(op).array
            except ir.MLIRError:
                array = None
            if array is None:
                message = "expected a value such as dense<[1, 2]> : tensor<2xi32>"
                raise source.error(message, found.start("value"))
            waiting[int(found["index"])] = np.array(array)
        elif found["name"] and waiting and "private" not in found[0].partition("@")[0]:
            arrays[found["name"]], waiting = waiting, {}
    return Given({**arrays, None: waiting}, "the INPUT lines")


def to_npz(function: str, arrays: Sequence[Array]) -> bytes:
    prefix = "" if function == "main" else f"{function}."
    # NumPy's format has no names for the types of ml_dtypes, so those are saved as bytes.
    plain = [a if a.dtype.isbuiltin == 1 else a.view(f"V{a.itemsize}") for a in arrays]
    buffer = io.BytesIO()
    np.savez(buffer, **{f"{prefix}arg{i}": a for i, a in enumerate(plain)})  # type: ignore[arg-type]
    return buffer.getvalue()


def fit(array: Array, type: Type, what: str, kind: str = "argument") -> Array:
    """The array as a value of `type`. Floats may be rounded; nothing else may change."""
    wanted, held = type.dtype.numpy, array.dtype
    if array.shape != type.shape:
        raise HloError(f"{what} has shape {list(array.shape)}, but the {kind} is {type}")
    # Bytes are how NumPy saves the types of ml_dtypes, and never how it saves its own.
    may_be_bits = wanted.isbuiltin != 1 and held.itemsize == wanted.itemsize
    if held == wanted or (may_be_bits and held.type is np.void and not held.names):
        return array.view(wanted)
    if may_be_bits and held.kind in "iu" and type.dtype.is_float:
        advice = f"save floats, or array.view('V{held.itemsize}') for bits"
        raise HloError(f"{what} holds {held}, which may be numbers or the bits of {type}; {advice}")
    if np.can_cast(held, complex if type.dtype.is_complex else float, "same_kind"):
        with np.errstate(all="ignore"):
            # The types of ml_dtypes do not all convert to one another.
            cast = (array.astype(np.float32) if held.isbuiltin == 2 else array).astype(wanted)
            if type.dtype.real.is_float or (cast.astype(held) == array).all():
                return cast
    name = f"raw {held.itemsize}-byte" if held.type is np.void else held
    raise HloError(f"{what} holds {name} values that do not fit {type}")
