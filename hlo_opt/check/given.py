"""Inputs that the user gives: `.npz` files, and `// INPUT n:` lines."""

import io
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.ir.constants import Array, Literal
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.source import Source
from hlo_opt.ir.types import Type, type_from_mlir

_LINES = re.compile(
    r'//[ \t]*INPUT[ \t]+(?P<index>\d+):(?P<value>.*)|//.*|func\.func\b[^@\n]*@"?(?P<name>[^\s("]+)'
)


@dataclass(frozen=True)
class Given:
    arrays: dict[str | None, dict[int, Array]] = field(default_factory=dict)
    """By function and argument. None is `main`, or else the first function."""
    origin: str = ""
    only: bool = False
    """Whether to try no other inputs."""

    def of(self, function: str, functions: Sequence[str]) -> dict[int, Array]:
        default = "main" if "main" in functions else functions[0]
        return self.arrays.get(function) or (
            self.arrays.get(None, {}) if function == default else {}
        )


def from_comments(source: Source) -> Given:
    """Lines such as `// INPUT 0: dense<[1, 2]> : tensor<2xi32>` apply to the next function."""
    arrays: dict[str | None, dict[int, Array]] = {}
    waiting: dict[int, Array] = {}
    for found in _LINES.finditer(source.text) if "INPUT" in source.text else ():
        if found["index"]:
            try:
                module = ir.Module.parse(f"%0 = stablehlo.constant {found['value']}")
                op = module.body.operations[0]
                array = Literal(type_from_mlir(op.result.type), op).array
            except ir.MLIRError:
                array = None
            if array is None:
                message = "expected a value such as dense<[1, 2]> : tensor<2xi32>"
                raise source.error(message, found.start("value"))
            waiting[int(found["index"])] = np.array(array)
        elif found["name"] and waiting and "private" not in found[0].partition("@")[0]:
            arrays[found["name"]], waiting = waiting, {}
    return Given({**arrays, None: waiting}, "the INPUT lines")


def from_npz(path: Path) -> Given:
    """Arrays named `arg0` or `function.arg0` go to that argument; with other names, in order."""
    from zipfile import BadZipFile  # Most runs need none of it.

    try:
        with np.load(path, allow_pickle=False) as archive:
            named = dict(archive)
    except OSError as error:
        raise HloError(f"cannot read {path}: {error.strerror or error}") from None
    except (ValueError, TypeError, EOFError, BadZipFile):
        raise HloError(f"{path} is not an .npz archive of arrays, as numpy.savez writes") from None
    if not named:
        raise HloError(f"{path} holds no array")
    keys = [re.fullmatch(r"(?:(.+)\.)?%?(?:arg|arr_)?(\d+)", name) for name in named]
    arrays: dict[str | None, dict[int, Array]] = {}
    for position, (key, array) in enumerate(zip(keys, named.values(), strict=True)):
        function, index = (key[1], int(key[2])) if key and all(keys) else (None, position)
        arrays.setdefault(function, {})[index] = array
    return Given(arrays, str(path), only=True)


def to_npz(function: str, arrays: Sequence[Array]) -> bytes:
    prefix = "" if function == "main" else f"{function}."
    # NumPy's format has no names for the types of ml_dtypes, so those are saved as bytes.
    plain = [a if a.dtype.isbuiltin == 1 else a.view(f"V{a.itemsize}") for a in arrays]
    buffer = io.BytesIO()
    np.savez(buffer, **{f"{prefix}arg{i}": a for i, a in enumerate(plain)})  # type: ignore[arg-type]
    return buffer.getvalue()


def fit(array: Array, type: Type, what: str) -> Array:
    """The array as a value of `type`. Floats may be rounded; nothing else may change."""
    wanted = type.dtype.numpy
    if array.shape != type.shape:
        raise HloError(f"{what} has shape {list(array.shape)}, but the argument is {type}")
    if array.dtype == wanted or (array.dtype.str[1] == "V" and array.itemsize == wanted.itemsize):
        return array.view(wanted)
    if array.dtype.kind in ("biufc" if type.dtype.is_complex else "biuf"):
        with np.errstate(all="ignore"):
            cast = array.astype(wanted)
        if type.dtype.real.is_float or (cast.astype(array.dtype) == array).all():
            return cast
    raise HloError(f"{what} holds {array.dtype} values that do not fit {type}")
