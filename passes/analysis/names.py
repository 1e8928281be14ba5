"""Names of attributes and sets of ops that several passes know."""

CUSTOM_CALL = "stablehlo.custom_call"
FRONTEND = "mhlo.frontend_attributes"
SHARDINGS = frozenset({"mhlo.sharding", "sdy.sharding"})
TAKE_SHAPES = frozenset(
    f"stablehlo.{name}"
    for name in """dynamic_broadcast_in_dim dynamic_conv dynamic_gather dynamic_iota dynamic_pad
    dynamic_reshape real_dynamic_slice""".split()  # noqa: SIM905
)
"""The ops that have a static form, and take as operands what it has as attributes."""
SIZED_AT_RUN_TIME = TAKE_SHAPES | {"stablehlo.set_dimension_size"}
