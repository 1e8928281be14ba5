"""The element types and shapes on which rules tend to go wrong."""

from functools import cache

from hlo_opt.authoring.rule_check.choices import Choices
from hlo_opt.ir.types import ElementType, element_type

_COMMON = "f32 i32 f32 i1 ui8 i8 bf16 f16 f64 i64 ui32 complex<f32> f32 i32 i1"
DTYPES = [element_type(name) for name in f"{_COMMON} ui64 i4 f8E4M3FN".split()]
INDEX_DTYPES = [element_type(name) for name in ("i32", "i32", "i64", "ui8", "i8", "ui32")]
BOOL, I32, I64 = map(element_type, ("i1", "i32", "i64"))


@cache
def kind_of(dtype: ElementType) -> str:
    """NumPy's letter: b, i, u, f or c."""
    kinds = dtype.is_bool, dtype.is_signed, dtype.is_unsigned, dtype.is_float, True
    return "biufc"[kinds.index(True)]


def dtype_of(choices: Choices, kinds: str = "biufc") -> ElementType:
    return choices.pick(*_of_kinds(kinds))


@cache
def _of_kinds(kinds: str) -> list[ElementType]:
    return [dtype for dtype in DTYPES if kind_of(dtype) in kinds]


def extent(choices: Choices) -> int:
    return choices.pick(1, 2, 2, 3, 2, 3, 1, 4, 2, 3, 1, 2, 3, 2, 4, 0)


def shape_of(choices: Choices) -> list[int]:
    """Often with equal extents, where a wrong permutation still has the right type."""
    is_cube, rank = choices.one_in(3), choices.pick(0, 1, 1, 2, 2, 2, 3, 3, 3, 4)
    return [2 if is_cube else extent(choices) for _ in range(rank)]
