"""What is printed after a run, when asked for: timings, firings, speed and the summary."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from hlo_opt.cli.messages import printable
from hlo_opt.jobs.report import Report
from hlo_opt.support.wording import duration

MAX_LISTED = 20


def timings(report: Report) -> str:
    total = sum(stage.seconds for stage in report.stages)
    rows = [
        f"  {seconds:8.4f} ({100 * seconds / total:5.1f}%)  {name}"
        for name, seconds in [*((s.name, s.seconds) for s in report.stages), ("Total", total)]
    ]
    head = [f"  Total Execution Time: {total:.4f} seconds", "", "  ----Wall Time----  ----Name----"]
    return _as_mlir_does("Execution time report", head + rows)


def statistics(report: Report) -> str:
    rows = []
    for stage in report.stages:
        if stage.firings is not None:
            rows += [stage.name, *(f"  (S) {n} {rule}" for rule, n in stage.firings.items())]
    return _as_mlir_does("Pass statistics report", rows)


def _as_mlir_does(title: str, rows: list[str]) -> str:
    rule = f"==={'-' * 73}==="
    return "\n".join([rule, f"... {title} ...".center(len(rule)).rstrip(), rule, *rows, ""])


def benchmark(name: str, measured: Mapping[str, Any]) -> str:
    lines = []
    for function in measured["functions"]:
        lines.append(f"{name}: @{function['name']} on {measured['engine']} {measured['version']}")
        lines.append(f"  {'':6} {'compile':>10} {'run':>12} {'least':>12} spread   runs")
        for label in ("before", "after"):
            side = function[label]
            lines.append(
                f"  {label:6} {side['compile_seconds']:8.2f} s {duration(side['run_seconds']):>12} "
                f"{duration(side['least_seconds']):>12} {side['spread']:6.1%} {side['runs']:6}"
                + "  (legalised, as the compiler refuses it)"
                * side["legalized"]
            )
        lines.append(f"  speed-up {function['speedup']:.2f}x")
    return "\n".join(lines)


def summary(reports: Sequence[Report]) -> str:
    passed = sum(not report.exit_code for report in reports)
    lines = [
        f"## hlo-opt: {passed} of {len(reports)} passed",
        "",
        "| Input | Status | Ops | FLOPs | Bytes of constants | Check |",
        "|---|---|--:|--:|--:|---|",
    ]
    for report in reports:
        costs = [cost for cost in (report.before, report.after) if cost]
        rows = [(sum(cost.ops.values()), cost.flops, cost.constant_bytes) for cost in costs]
        figures = [" → ".join(f"{row[i]:,}" for row in rows) for i in range(3)]
        verdict = report.check["verdict"] if report.check else ""
        lines.append(f"| {' | '.join([_plain(report.input), report.status, *figures, verdict])} |")
    if timed := [(r, f) for r in reports if r.benchmark for f in r.benchmark["functions"]]:
        lines += ["", "| Input | Function | Run time | Speed-up |", "|---|---|--:|--:|"]
    for report, function in timed:
        times = " → ".join(duration(function[side]["run_seconds"]) for side in ("before", "after"))
        names = f"{_plain(report.input)} | {_plain(function['name'])}"
        lines.append(f"| {names} | {times} | {function['speedup']:.2f} |")
    for report in reports:
        if problems := [m for m in report.diagnostics if m.severity in ("error", "warning")]:
            lines += ["", f"### {_plain(report.input)}", ""]
            for m in problems[:MAX_LISTED]:
                where = f", line {m.line}" if m.line else ""
                lines.append(f"- **{m.severity}**{where}: {_plain(m.text)}")
            lines += [f"- and {len(problems) - MAX_LISTED} more"] * (len(problems) > MAX_LISTED)
    return "\n".join(lines) + "\n"


def _plain(text: str) -> str:
    """Text that Markdown shows as it is: no markup, link, mention, HTML or new table cell."""
    line = printable(" ".join(text.split("\n")))
    return re.sub(
        r"[][\\`*<>&|~#@!$]|(?<!\w)_|_(?![^\W_])|:(?=\S)|(?<=www)\.",
        lambda c: f"&#{ord(c[0])};",
        line,
    )
