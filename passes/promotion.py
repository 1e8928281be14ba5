"""Reductions whose body is wider than their operands get explicit conversions."""

from hlo_opt import Graph, Node, lowering, region, register_graph_pass, tensor, warn
from hlo_opt.ops import cast, reduce, reduce_window, scatter, select_and_scatter
from hlo_opt.patterns import ANY, INDICES, INPUTS, UPDATES, any_of

reduction = any_of(reduce, reduce_window, "stablehlo.all_reduce", "stablehlo.reduce_scatter")


def _promoted(root: Node, operands: list[Node]) -> Node | None:
    return None if tuple(operands) == root.operands else root.rebuild(operands)


@lowering(reduction(), dynamic=True, quantized=True)
def promote_reduction(root: Node) -> Node | None:
    """reduce(x, init, wide body) -> reduce(convert(x), convert(init), wide body)"""
    results = root.results
    return _promoted(
        root, [cast(x, results[i % len(results)].dtype) for i, x in enumerate(root.operands)]
    )


@lowering(scatter(INPUTS, INDICES, UPDATES, ANY, ANY, ANY, ANY), dynamic=True, quantized=True)
def promote_scatter(
    root: Node, inputs: list[Node], indices: Node, updates: list[Node]
) -> Node | None:
    """scatter(x, i, u, wide body) -> scatter(convert(x), i, convert(u), wide body)"""
    inputs, updates = (
        [cast(x, result.dtype) for x, result in zip(xs, root.results, strict=True)]
        for xs in (inputs, updates)
    )
    return _promoted(root, [*inputs, indices, *updates])


@lowering(any_of(select_and_scatter)(), dynamic=True, quantized=True)
def promote_select_and_scatter(root: Node) -> Node | None:
    """select_and_scatter(x, s, init) -> the same, converted; `select` still sees x's own type"""
    narrow, wide = root.operands[0].dtype, root.dtype
    select, combine = root.regions
    operands = [cast(x, wide) for x in root.operands]
    if narrow is wide:
        return _promoted(root, operands)
    if not wide.holds(narrow) and not (wide.is_integer and wide.bits >= narrow.bits):
        return None
    wide_select = region(
        [tensor((), wide)] * 2, lambda a, b: select(cast(a, narrow), cast(b, narrow))
    )
    return root.rebuild(operands, regions=[wide_select, combine])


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
