"""Scalar arguments that pass a size, as in older JAX exports. Those become constants."""

from collections.abc import Iterator, Sequence
from typing import Any

from jaxlib.mlir import ir

from hlo_opt import DYNAMIC, HloError, InputShapes, Type, attribute_value, warn
from hlo_opt.ops import ELEMENTWISE_OPS

from .sizes import argument_types, gives_an_extent, is_dynamic, size_uses

_COPYING = {"stablehlo.reshape", "stablehlo.convert", "stablehlo.concatenate"}
_FILLING = {"stablehlo.dynamic_iota", "stablehlo.dynamic_broadcast_in_dim"}


def bind_sizes(function: ir.Operation, types: Sequence[Type], shapes: InputShapes) -> None:
    """Binds those that were given a value, and the leading ones that must be a size."""
    block, declared = function.regions[0].blocks[0], argument_types(function)
    pairs = [
        zip(old.shape, new.shape, strict=True) for old, new in zip(declared, types, strict=True)
    ]
    sizes = {size for pair in pairs for extent, size in pair if extent == DYNAMIC}
    is_leading = True
    for index, (argument, type) in enumerate(zip(block.arguments, types, strict=True)):
        is_leading &= not type.rank and type.dtype.is_signed
        size = shapes.value_of(index, type)
        if size is None and is_leading and sizes and _is_size(function, index):
            if len(sizes) > 1:
                problem = f"arg{index} is a size; say which with --input-shape arg{index}=N"
                raise HloError(problem, at=function)
            [size] = sizes
            warn(f"arg{index} is taken to be the size {size}, and is no longer read", function)
        if size is not None:
            value = ir.Attribute.parse(f"dense<{size}> : {type}")
            with ir.InsertionPoint.at_block_begin(block), function.location:
                op = ir.Operation.create(
                    "stablehlo.constant", [argument.type], [], {"value": value}
                )
            argument.replace_all_uses_with(op.result)


def binding_hint(function: ir.Operation) -> str:
    """The end of a message about a shape that stays dynamic, if an argument may be why."""
    arguments = function.regions[0].blocks[0].arguments
    for index, type in enumerate(argument_types(function)):
        if not type.rank and type.dtype.is_integer and gives_an_extent(arguments[index]):
            return f"; if arg{index} is always the same, give it with --input-shape arg{index}=N"
    return ""


def _is_size(function: ir.Operation, index: int) -> bool:
    """That an argument decides a shape is not enough: in `x[:k]`, `k` is data."""
    argument = function.regions[0].blocks[0].arguments[index]
    own, last = _attributes(function, index), _attributes(function, -1)
    is_jax_size = _is_older_jax(function.parent) and not own
    # Some versions write this on every argument that is data.
    if "jax.global_constant" in own or (is_jax_size and last.get("mhlo.sharding") == ""):
        return bool(size_uses(argument))
    return gives_an_extent(argument) and (
        is_jax_size or any(map(_meets_an_argument, _filled_to(argument)))
    )


def _attributes(function: ir.Operation, argument: int) -> Any:
    rows = attribute_value(function.attributes.get("arg_attrs"))
    return rows[argument] if rows else {}


def _is_older_jax(module: Any) -> bool:
    """JAX lets no data decide a shape. Newer exports have this mark, and pass no size to `main`."""
    name = attribute_value(module.attributes.get("sym_name")) or ""
    return name.startswith("jit_") and "jax.uses_shape_polymorphism" not in module.attributes


def _filled_to(size: Any) -> Iterator[Any]:
    """The iotas and broadcasts that have this very value as an extent."""
    for use in size.uses:
        op = use.owner.operation
        if op.name in _FILLING and use.operand_number == len(op.operands) - 1:
            yield op.result
        elif op.name in _COPYING:
            yield from _filled_to(op.result)


def _meets_an_argument(value: Any) -> bool:
    """Whether an elementwise op needs it to have the shape of a dynamic argument."""
    function = value.owner.operation.parent
    arguments = function.regions[0].blocks[0].arguments if function.name == "func.func" else ()
    dynamic = {x for x in arguments if "?" in str(x.type)}
    users = [use.owner.operation for use in value.uses]
    return is_dynamic(value.owner.operation) and any(
        op.name in ELEMENTWISE_OPS and not dynamic.isdisjoint(op.operands) for op in users
    )
