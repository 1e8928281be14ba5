"""Reductions whose body is wider than their operands get explicit conversions."""

from hlo_opt import (
    ElementType,
    Graph,
    Node,
    expansion,
    form,
    region,
    register_graph_pass,
    tensor,
    warn,
)
from hlo_opt.ops import cast, reduce, reduce_window, scatter, select_and_scatter
from hlo_opt.patterns import any_of

_COLLECTIVES = ("stablehlo.all_reduce", "stablehlo.reduce_scatter")
_promoting = any_of(reduce, reduce_window, scatter, select_and_scatter, *_COLLECTIVES)


def _wanted(root: Node) -> list[ElementType]:
    """The element type in which the body takes each operand."""
    wide = [result.dtype for result in root.results]
    if root.op == scatter.name:
        return [*wide, root.operands[len(wide)].dtype, *wide]
    return wide * (len(root.operands) // len(wide))


@form(_promoting(), way_out="convert the operands to the body's type in the export")
def promoted_reduction(root: Node) -> bool:
    """a reduction or scatter whose body is wider than its operands"""
    return [x.dtype for x in root.operands] != _wanted(root)


@expansion(promoted_reduction, dynamic=True, quantized=True)
def promote_operands(root: Node) -> Node | None:
    """reduce(x, init, wide body) -> reduce(convert(x), convert(init), wide body); also scatters"""
    operands = list(map(cast, root.operands, _wanted(root)))
    narrow, wide = root.operands[0].dtype, operands[0].dtype
    if root.op != select_and_scatter.name or narrow is wide:
        return root.rebuild(operands)
    # `select` must still see x in its own type, which takes a conversion that can be undone.
    if not wide.holds(narrow) and not (wide.is_integer and wide.bits >= narrow.bits):
        return None
    select, combine = root.regions
    wide_select = region(
        [tensor((), wide)] * 2, lambda a, b: select(cast(a, narrow), cast(b, narrow))
    )
    return root.rebuild(operands, regions=[wide_select, combine])


@register_graph_pass("legalize-promoted-reductions")
def legalize_promoted_reductions(graph: Graph) -> None:
    """Makes the promotion in reductions, scatters and collectives explicit."""
    graph.apply([promote_operands])
    for node in graph.nodes():
        if (
            node.op == select_and_scatter.name
            and (narrow := node.operands[0].dtype) is not node.dtype
        ):
            warn(
                f"promotion stays: {node.dtype} cannot hold every {narrow} that select compares",
                node,
            )
