"""A multi-platform export of JAX takes the platform's number as an argument, and branches on it."""

from collections.abc import Iterator
from typing import Annotated

from hlo_opt import CustomCall, Graph, HloError, Node, Region, Target, register_graph_pass, warn
from hlo_opt import ops as o

from .analysis.names import CUSTOM_CALL
from .fitting import DEFAULT, TargetOption
from .rules.branches import take_known_branch

PlatformOption = Annotated[int, "Of a multi-platform export: the platform to keep, counted from 0."]
ANY_PLATFORM = -1
_MARK, _INDEX, _FIXED = "jax.global_constant", "_platform_index", "hlo_opt.fixed_at"


@register_graph_pass("choose-platform")
def choose_platform(
    graph: Graph, target: TargetOption = DEFAULT, platform: PlatformOption = ANY_PLATFORM
) -> None:
    """Cuts an inlined multi-platform export to one platform. Its argument stays, unread."""
    for function in graph.entry_points:
        rows = function.argument_attrs
        if not rows or rows[0].get(_MARK) != _INDEX or not function.body.arguments[0].uses:
            continue
        index = function.body.arguments[0]
        count = _platforms(graph, index)
        if not ANY_PLATFORM <= platform < count:
            problem = f"there is no platform {platform}, as @{function.name} is for {count}"
            raise HloError(f"{problem}, counted from 0", at=function)
        if (chosen := platform) == ANY_PLATFORM:
            chosen = min(range(count), key=lambda n: _unfitness(function.body, index, n, target))
            warn(
                f"of the {count} platforms, number {chosen} is kept, and arg0 is no longer read; "
                "choose one with platform=N",
                function,
            )
        _fix(graph, index, chosen)
        graph.update(
            function, {**function.attrs, "arg_attrs": ({**rows[0], _FIXED: chosen}, *rows[1:])}
        )
        graph.apply([take_known_branch])


def _fix(graph: Graph, index: Node, number: int) -> None:
    for op in graph.users(index):
        if op.op == o.convert.name:
            _fix(graph, op, number)
    if not index.dead:
        graph.replace(index, o.constant(number, index.dtype))


def _platforms(graph: Graph, index: Node) -> int:
    """Each branch on the index itself has an arm for each. An i64 index is converted first."""
    users = graph.users(index)
    counts = [len(op.regions) for op in users if op.op == o.case.name]
    counts += [_platforms(graph, op) for op in users if op.op == o.convert.name]
    return max(counts, default=1)


def _unfitness(body: Region, index: Node, number: int, target: Target) -> tuple[bool, bool]:
    """A platform whose calls can all be lowered is best, and among those the CPU."""
    names = {
        CustomCall(op).target for op in _reached(body, {index: number}) if op.op == CUSTOM_CALL
    }
    is_stuck = not all(target.custom_calls[name] or target.can_lower(name) for name in names)
    return is_stuck, not any(name.startswith(("lapack_", "cpu_")) for name in names)


def _reached(body: Region, known: dict[Node, int]) -> Iterator[Node]:
    """The ops outside the branches that the known indices rule out."""
    for op in body.ops:
        yield op
        regions, choice = op.regions, known.get(op.operands[0]) if op.operands else None
        if op.op == o.case.name and choice is not None:
            regions = (regions[choice if 0 <= choice < len(regions) else -1],)
        for region in regions:
            yield from _reached(region, known)
        if op.op == o.case.name and choice is not None:
            pairs = zip(op.results, regions[0].results, strict=True)
            known |= {result: known[x] for result, x in pairs if x in known}
        elif op.op == o.convert.name and choice is not None:
            known[op] = choice
        elif not op.rank and op.dtype.is_integer and op.value is not None:
            known[op] = int(op.value)
