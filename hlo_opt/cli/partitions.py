"""The summary that is printed after partitioning."""

from collections import defaultdict
from collections.abc import Sequence

from hlo_opt.cli.messages import printable
from hlo_opt.cli.tables import MAX_LISTED
from hlo_opt.cost.parts import Cut, Part, Partition
from hlo_opt.support.wording import counted, listed


def summary(name: str, partition: Partition) -> str:
    """Long lists are cut short; the report has them whole."""
    parts, share = partition.parts, _share(partition.flops, partition.total_flops)
    flops = f"{share} of {partition.total_flops:,} FLOPs" if partition.total_flops else "no FLOPs"
    lines = [f"{name}: {counted(len(parts), 'part')} for {partition.target}, with {flops}"]
    lines += _table(parts, partition.total_flops) if parts else []
    lines += _cuts(partition.cuts)
    lines += [f"  not counted: {listed(partition.uncounted)}"] * bool(partition.uncounted)
    return "\n".join(map(printable, lines))


def _share(flops: int, total: int) -> str:
    """Rounded down, so that 100% means all."""
    return f"{10_000 * flops // total / 100:.2f}%" if total else "-"


def _table(parts: Sequence[Part], total: int) -> list[str]:
    def row(name: str, some: Sequence[Part]) -> list[str]:
        figures = [(p.ops, p.flops, p.bytes_in, p.argument_bytes, p.bytes_out) for p in some]
        ops, flops, *sizes = map(sum, zip(*figures, strict=True))
        return [name, f"{ops:,}", _share(flops, total), *(f"{size:,}" for size in sizes)]

    small = {part.name for part in sorted(parts, key=lambda part: -part.flops)[MAX_LISTED:]}
    rows = [["part", "ops", "FLOPs", "bytes in", "(arguments)", "bytes out"]]
    rows += [row(f"@{part.name}", [part]) for part in parts if part.name not in small]
    if small:
        rows.append(row(f"{len(small):,} more", [part for part in parts if part.name in small]))
    if parts[1:]:
        rows.append(row("all", parts))
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return ["  ".join(["", r[0].ljust(first), *map(str.rjust, r[1:], widths)]) for r in rows]


def _cuts(cuts: Sequence[Cut]) -> list[str]:
    alike = defaultdict(list)
    for cut in cuts:
        alike[cut.op, cut.reason].append(cut)
    lines = []
    for (op, reason), group in list(alike.items())[:MAX_LISTED]:
        parts = listed(dict.fromkeys(f"@{part}" for cut in group for part in cut.parts), 3)
        places = [f"line {group[0].line}"] * bool(group[0].line)
        places += [f"{len(group):,} places"] * (len(group) > 1)
        where = f" ({', '.join(places)})" * bool(places)
        lines.append(f"  cut at {op}{where}, beside {parts}: {reason}")
    more = len(alike) - MAX_LISTED
    return lines + [f"  and {counted(more, 'other kind')} of cut"] * (more > 0)
