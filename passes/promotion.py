"""Reductions whose body is wider than their operands get explicit conversions."""

from hlo_opt import ElementType, Graph, Node, lowering, region, register_graph_pass, tensor, warn
from hlo_opt.ops import cast, reduce, reduce_window, scatter, select_and_scatter
from hlo_opt.patterns import any_of

_REDUCTIONS = (reduce, reduce_window, "stablehlo.all_reduce", "stablehlo.reduce_scatter")
PROMOTING_OPS = (*_REDUCTIONS, scatter, select_and_scatter)


def _wanted(root: Node) -> list[ElementType]:
    """The element type in which the body takes each operand."""
    wide = [result.dtype for result in root.results]
    if root.op == scatter.name:
        return [*wide, root.operands[len(wide)].dtype, *wide]
    return wide * (len(root.operands) // len(wide))


def is_promoted(root: Node) -> bool:
    return [x.dtype for x in root.operands] != _wanted(root)


def promote(root: Node) -> Node | None:
    """The op on converted operands; None if it needs no conversion, or none would be exact."""
    if not is_promoted(root):
        return None
    operands = list(map(cast, root.operands, _wanted(root)))
    narrow, wide = root.operands[0].dtype, operands[0].dtype
    if root.op != select_and_scatter.name or narrow is wide:
        return root.rebuild(operands)
    if not wide.holds(narrow) and not (wide.is_integer and wide.bits >= narrow.bits):
        return None
    select, combine = root.regions
    wide_select = region(
        [tensor((), wide)] * 2, lambda a, b: select(cast(a, narrow), cast(b, narrow))
    )
    return root.rebuild(operands, regions=[wide_select, combine])


@lowering(any_of(*_REDUCTIONS)(), dynamic=True, quantized=True)
def promote_reduction(root: Node) -> Node | None:
    """reduce(x, init, wide body) -> reduce(convert(x), convert(init), wide body)"""
    return promote(root)


@lowering(any_of(scatter)(), dynamic=True, quantized=True)
def promote_scatter(root: Node) -> Node | None:
    """scatter(x, i, u, wide body) -> scatter(convert(x), i, convert(u), wide body)"""
    return promote(root)


@lowering(any_of(select_and_scatter)(), dynamic=True, quantized=True)
def promote_select_and_scatter(root: Node) -> Node | None:
    """select_and_scatter(x, s, init) -> the same, converted; `select` still sees x's own type"""
    return promote(root)


RULES = [promote_reduction, promote_scatter, promote_select_and_scatter]


@register_graph_pass("legalize-promoted-reductions")
def legalize_promoted_reductions(graph: Graph) -> None:
    """Makes the promotion in reductions, scatters and collectives explicit."""
    graph.apply(RULES)
    for node in graph.nodes():
        if (
            node.op == select_and_scatter.name
            and (narrow := node.operands[0].dtype) is not node.dtype
        ):
            warn(
                f"promotion stays: {node.dtype} cannot hold every {narrow} that select compares",
                node,
            )
