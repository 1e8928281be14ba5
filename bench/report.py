"""The results of a comparison, their geometric means, and the tables that show them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import geometric_mean, median

from measure import Run
from tools import BASELINE, IDLE, OURS, PEERS

METRICS = ("seconds", "cpu_seconds", "peak_bytes", "ops", "written")


@dataclass
class Result:
    """One tool on one program."""

    status: str = "ok"
    reason: str = ""
    runs: list[Run] = field(default_factory=list)
    ops: int = 0
    written: int = 0

    def metrics(self) -> dict[str, float]:
        """Empty unless the tool succeeded, so that giving up early never counts as speed."""
        if self.status != "ok":
            return {}
        return {
            "seconds": median(run.seconds for run in self.runs),
            "cpu_seconds": median(run.cpu_seconds for run in self.runs),
            "peak_bytes": max(run.peak_bytes for run in self.runs),
            "ops": self.ops,
            "written": self.written,
        }


Results = dict[str, dict[str, Result]]
"""By program, then by tool."""


def ratios(result: Result, reference: Result) -> dict[str, float]:
    """Empty unless both succeeded. A count of 0 is taken as 1, to keep the means defined."""
    top, bottom = result.metrics(), reference.metrics()
    return {name: (top[name] or 1) / (bottom[name] or 1) for name in METRICS if top and bottom}


def means(results: Results, reference: str) -> dict[str, dict[str, float]]:
    """Each tool's mean ratios to a reference tool, over the programs on which both succeeded."""
    summary: dict[str, dict[str, float]] = {}
    for tool in next(iter(results.values())):
        rows = [row for by in results.values() if (row := ratios(by[tool], by[reference]))]
        summary[tool] = {"programs": len(rows)}
        for name in METRICS if rows else ():
            summary[tool][name] = geometric_mean(row[name] for row in rows)
    return summary


def line(label: str, cells: Sequence[str]) -> str:
    return f"{label:<40}" + "".join(f" {cell:>11}" for cell in cells)


def print_program(program: str, by_tool: dict[str, Result]) -> None:
    print(line(program, ["seconds", "time ratio", "peak MiB", "ops", "written"]))
    for tool, result in by_tool.items():
        if not (metrics := result.metrics()):
            print(line(f"  {tool}", []) + f"{result.status} ({result.reason})")
            continue
        ratio = ratios(result, by_tool[BASELINE])
        cells = [
            f"{metrics['seconds']:.3f}",
            f"{ratio['seconds']:.2f}" if ratio else "-",
            f"{metrics['peak_bytes'] / 2**20:.0f}",
            f"{result.ops:,}",
            f"{result.written:,}",
        ]
        print(line(f"  {tool}", cells))
    print(flush=True)


def print_means(results: Results) -> None:
    for reference in (BASELINE, IDLE, OURS):
        columns = ["programs", "time", "CPU time", "memory", "ops", "written"]
        print(line(f"Geometric means, {reference} = 1", columns))
        for tool, row in means(results, reference).items():
            if tool != reference:
                cells = [f"{row[name]:.3f}" if name in row else "-" for name in METRICS]
                print(line(f"  {tool}", [f"{row['programs']}/{len(results)}", *cells]))
        print()


def print_against_best_peer(results: Results) -> None:
    """Ops and elements written, each over the fewest that any peer leaves of that program."""
    rows: dict[str, list[float]] = {}
    for program, by_tool in results.items():
        if each := [row for peer in PEERS if (row := ratios(by_tool[OURS], by_tool[peer]))]:
            rows[program] = [max(row[name] for row in each) for name in ("ops", "written")]
    rows["geometric mean"] = [*map(geometric_mean, zip(*rows.values(), strict=True))]
    print(line(f"{OURS}, best peer = 1", ["ops", "written"]))
    for label, cells in rows.items():
        print(line(f"  {label}", [f"{cell:.3f}" for cell in cells]))


def as_json(results: Results) -> dict[str, object]:
    return {
        "programs": {
            program: {
                tool: {
                    "status": result.status,
                    "reason": result.reason,
                    "runs": [run.seconds for run in result.runs],
                    **result.metrics(),
                }
                for tool, result in by_tool.items()
            }
            for program, by_tool in results.items()
        },
        "geometric_means": {name: means(results, name) for name in (BASELINE, OURS)},
    }
