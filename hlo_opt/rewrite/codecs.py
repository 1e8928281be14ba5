"""How the attributes of ops with builders become plain Python values, and back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

import numpy as np
from jaxlib.mlir import ir

from hlo_opt.ir.attributes import Read, decode, encode
from hlo_opt.ir.bindings import hlo


def _same(value: Any) -> Any:
    return value


@dataclass(frozen=True)
class Codec:
    decode: Callable[[Any], Any] = _same
    encode: Callable[[Any], ir.Attribute] = _same
    normalise: Callable[[Any], Any] = _same
    """Makes what a builder was given equal to what `decode` would give, and so hashable."""


def _ints(values: Any) -> tuple[int, ...]:
    return tuple(map(int, values))


def _pairs(values: Any) -> tuple[tuple[int, ...], ...]:
    return tuple(map(_ints, values))


def _integer(bits: int) -> Codec:
    return Codec(_value, lambda n: ir.IntegerAttr.get(ir.IntegerType.get_signless(bits), n), int)


def _value(attribute: Any) -> Any:
    return attribute.value


def enum(native: Any) -> Codec:
    return Codec(lambda attribute: native(attribute).value, native.get)


def _structure(kind: Any, native: Any, fields: str) -> Codec:
    """`fields` are the bindings' names for the fields of the named tuple `kind`."""

    def normalise(values: Any) -> Any:
        return kind(*(int(v) if isinstance(v, int | np.integer) else _ints(v) for v in values))

    def read(attribute: ir.Attribute) -> Any:
        return normalise(getattr(native(attribute), field) for field in fields.split())

    return Codec(read, lambda value: native.get(*value), normalise)


class DotDimensions(NamedTuple):
    """The dimension numbers of a `dot_general`."""

    lhs_batching: Sequence[int]
    rhs_batching: Sequence[int]
    lhs_contracting: Sequence[int]
    rhs_contracting: Sequence[int]


class ConvDimensions(NamedTuple):
    """The dimension numbers of a `convolution`."""

    input_batch: int
    input_feature: int
    input_spatial: Sequence[int]
    kernel_input_feature: int
    kernel_output_feature: int
    kernel_spatial: Sequence[int]
    output_batch: int
    output_feature: int
    output_spatial: Sequence[int]


class GatherDimensions(NamedTuple):
    """The dimension numbers of a `gather`."""

    offset_dims: Sequence[int]
    collapsed_slice_dims: Sequence[int]
    operand_batching_dims: Sequence[int]
    start_indices_batching_dims: Sequence[int]
    start_index_map: Sequence[int]
    index_vector_dim: int


class ScatterDimensions(NamedTuple):
    """The dimension numbers of a `scatter`."""

    update_window_dims: Sequence[int]
    inserted_window_dims: Sequence[int]
    input_batching_dims: Sequence[int]
    scatter_indices_batching_dims: Sequence[int]
    scattered_dims_to_operand_dims: Sequence[int]
    index_vector_dim: int


class DotAlgorithm(NamedTuple):
    """How a `dot_general` rounds. Types are given by name, as some are no element types."""

    lhs_precision_type: str
    rhs_precision_type: str
    accumulation_type: str
    lhs_component_count: int
    rhs_component_count: int
    num_primitive_operations: int
    allow_imprecise_accumulation: bool


class _ReadAlgorithm(Read, DotAlgorithm):
    pass


def _algorithm(given: Any) -> DotAlgorithm:
    if isinstance(given, tuple):
        given = hlo.DotAlgorithm.get(*map(ir.Type.parse, given[:3]), *given[3:])
    fields = [getattr(hlo.DotAlgorithm(given), name) for name in DotAlgorithm._fields]
    algorithm = _ReadAlgorithm._make([*map(str, fields[:3]), *fields[3:]])
    algorithm.native = given
    return algorithm


_DOT = " ".join(f"{name}_dimensions" for name in DotDimensions._fields)
_CONV = " ".join(f"{n}_dimension{'s' * n.endswith('spatial')}" for n in ConvDimensions._fields)
_GATHER, _SCATTER = " ".join(GatherDimensions._fields), " ".join(ScatterDimensions._fields)
_DIMS = Codec(tuple, ir.DenseI64ArrayAttr.get, _ints)
_PRECISION = enum(hlo.PrecisionAttr)

# A builder's parameter with one of these types is the attribute of the same name.
Raw = Annotated[Any, Codec(decode, encode, lambda value: decode(encode(value)))]
Algorithm = Annotated[DotAlgorithm | None, Codec(_algorithm, encode, _algorithm)]
Int32 = Annotated[int, _integer(32)]
Int64 = Annotated[int, _integer(64)]
Bool = Annotated[bool, Codec(_value, ir.BoolAttr.get, bool)]
Dims = Annotated[Sequence[int], _DIMS]
OptionalDims = Annotated[Sequence[int] | None, _DIMS]
Flags = Annotated[Sequence[bool] | None, Codec(tuple, ir.DenseBoolArrayAttr.get, tuple)]
Padding = Annotated[
    Sequence[Sequence[int]] | None,
    Codec(
        lambda attribute: _pairs(np.asarray(attribute).reshape(-1, 2)),
        lambda pairs: ir.DenseElementsAttr.get(np.array(pairs, np.int64).reshape(-1, 2)),
        _pairs,
    ),
]
Precision = Annotated[
    Sequence[str] | None,
    Codec(
        lambda attribute: tuple(map(_PRECISION.decode, attribute)),
        lambda names: ir.ArrayAttr.get([_PRECISION.encode(name) for name in names]),
        tuple,
    ),
]
DotNumbers = Annotated[DotDimensions, _structure(DotDimensions, hlo.DotDimensionNumbers, _DOT)]
ConvNumbers = Annotated[ConvDimensions, _structure(ConvDimensions, hlo.ConvDimensionNumbers, _CONV)]
GatherNumbers = Annotated[
    GatherDimensions, _structure(GatherDimensions, hlo.GatherDimensionNumbers, _GATHER)
]
ScatterNumbers = Annotated[
    ScatterDimensions, _structure(ScatterDimensions, hlo.ScatterDimensionNumbers, _SCATTER)
]
