"""Constants of other dialects, and constants that are held as resources."""

from hlo_opt import (
    CONSTANT_OPS,
    Graph,
    HloError,
    Node,
    build,
    expansion,
    form,
    lowering,
    register_graph_pass,
)
from hlo_opt.patterns import any_of

_CONSTANT = any_of(*CONSTANT_OPS)()
_EXPORT_AGAIN = "export the model again with its weights"


@register_graph_pass("legalize-constants")
def legalize_constants(graph: Graph) -> None:
    """Turns the tensor constants of arith and CHLO into StableHLO's, without copying them."""
    graph.apply([lower_constant])


@lowering(any_of("arith.constant", "chlo.constant")(), quantized=True)
def lower_constant(root: Node) -> Node | None:
    """arith.constant -> stablehlo.constant"""
    if root.dtype.name == "index":
        return None
    return build("stablehlo.constant", [], root.type, root.attrs)


@form(_CONSTANT, way_out="precompile turns those that are not quantised into literals")
def dense_resource(root: Node) -> bool:
    """a constant held as a dense_resource"""
    return root.attrs["value"].resource is not None


@form(_CONSTANT, way_out=_EXPORT_AGAIN)
def elided_resource(root: Node) -> bool:
    """a constant whose values were left out of the file"""
    return bool(root.attrs["value"].is_elided)


@expansion(dense_resource)
def embed_resource(root: Node) -> Node:
    """dense_resource<name> -> dense<values>"""
    if (literal := (held := root.attrs["value"]).inlined()) is None:
        raise HloError(f"the file lacks the values of {held.resource}; {_EXPORT_AGAIN}", at=root)
    return build("stablehlo.constant", [], root.type, {"value": literal})
