"""Calls that compute nothing. They are dropped only for a target that does not list them."""

import re
from collections.abc import Sequence

from hlo_opt import Array, CustomCall, HloError, Node, custom_call

from ..analysis.names import FRONTEND, SHARDINGS
from .signatures import checked

MARKERS = ("Sharding", "annotate_device_placement", "mark_tensor")
_MARKS = [*SHARDINGS, FRONTEND]


@custom_call(
    "Sharding",
    consumes=_MARKS,
    warns="the target does not take @Sharding, so shardings are dropped",
)
def drop_sharding_marker(call: CustomCall) -> Sequence[Node]:
    """@Sharding(x) -> x"""
    return checked(call, call.operands)


@custom_call(
    "annotate_device_placement",
    consumes=_MARKS,
    warns="the target does not take @annotate_device_placement, so memory placements are dropped",
)
def drop_placement_marker(call: CustomCall) -> Sequence[Node]:
    """@annotate_device_placement(x) -> x"""
    return checked(call, call.operands)


@custom_call("mark_tensor", consumes=_MARKS)
def drop_tensor_marker(call: CustomCall) -> Sequence[Node]:
    """@mark_tensor(x) -> x"""
    return checked(call, call.operands)


@custom_call(
    "shape_assertion",
    consumes=_MARKS,
    warns="the target does not take @shape_assertion, so the sizes of inputs go unchecked; "
    "--input-shape fixes and checks them",
)
def drop_shape_assertion(call: CustomCall) -> Sequence[Node]:
    """@shape_assertion(holds, ...) -> nothing"""
    check_assertion(call, [operand.value for operand in call.operands])
    return []


def check_assertion(call: CustomCall, values: Sequence[Array | None]) -> bool:
    """Whether a shape assertion is known to hold. One that is known not to is an error."""
    if call.types or not call.operands or call.operands[0].type.text != "tensor<i1>":
        call.fail("expected a tensor<i1> as the first operand, and no results")
    holds, *sizes = values
    if holds is None or holds:
        return holds is not None
    known = {str(index): str(size) for index, size in enumerate(sizes) if size is not None}
    template = str(call.config.get("error_message", "a shape assertion does not hold"))
    raise HloError(re.sub(r"\{(\d+)\}", lambda m: known.get(m[1], "?"), template), at=call.node)
