"""Names of attributes and sets of ops that several passes know."""

from hlo_opt import TAKE_SHAPES

CUSTOM_CALL = "stablehlo.custom_call"
FRONTEND = "mhlo.frontend_attributes"
SHARDINGS = frozenset({"mhlo.sharding", "sdy.sharding"})
SIZED_AT_RUN_TIME = TAKE_SHAPES | {"stablehlo.set_dimension_size"}
UNKNOWN_INDEX = -(2**63)
"""In an attribute of the `tensor` dialect, stands for the next of the op's operands."""
