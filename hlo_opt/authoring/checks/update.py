"""Replaces a test's CHECK lines, and leaves the rest of the test as it is."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from hlo_opt.authoring.checks.directives import STRING, Directive, Key, blocks, function_name
from hlo_opt.authoring.checks.runs import RunLine, run_lines
from hlo_opt.ir.diagnostics import HloError
from hlo_opt.ir.source import SPLIT_MARKER

Outputs = dict[RunLine, dict[Key, list[Directive]]]
_SUFFIX = r"(?:-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+))?(?:\{LITERAL\})?:"


def updated(test: Path, text: str, skip: Callable[[RunLine], None]) -> str:
    """The text with fresh checks. `skip` is called for each RUN line whose checks are kept."""
    outputs = _outputs(test, list(run_lines(text)), skip)
    mark = "\ufeff" * text.startswith("\ufeff")
    newline = "\r\n" if text.partition("\n")[0].endswith("\r") else "\n"
    prefixes = dict.fromkeys(prefix for run in outputs for prefix in run.prefixes)
    lines = _without_checks(re.findall(r".*\n|.+", text.removeprefix(mark)), prefixes)

    places, above, place = _places(lines), defaultdict(list), 0
    for key in _in_order(outputs):
        # FileCheck reads from top to bottom, so a block never goes above an earlier one.
        place = max(place, places.get(key, places.get(Key(key.part, ""), 0)))
        indent = lines[place][: -len(lines[place].lstrip())]
        for prefix, block in _shared(key, outputs, prefixes):
            for suffix, pattern in block:
                directive = f"{prefix}{suffix}:".ljust(len(f"{prefix}-LABEL:"))
                above[place].append(f"{indent}// {directive} {pattern}{newline}")
    return mark + "".join("".join(above[number]) + line for number, line in enumerate(lines))


def _outputs(test: Path, runs: list[RunLine], skip: Callable[[RunLine], None]) -> Outputs:
    skipped = {run for run in runs if run.commands is None}
    for _ in runs:  # A line that shares checks with a skipped one cannot change them.
        kept = {prefix for run in skipped for prefix in run.prefixes}
        skipped |= {run for run in runs if kept.intersection(run.prefixes)}
    outputs = {}
    with TemporaryDirectory() as scratch:
        for run in runs:
            if run in skipped:
                if run.prefixes:
                    skip(run)
            elif run.prefixes:
                if not (output := run.run(test, Path(scratch))).strip():
                    raise HloError(f"the RUN at line {run.number} prints nothing")
                outputs[run] = blocks(output, test.name)
            elif "%t" in run.text:
                run.run(test, Path(scratch))
    if not outputs:
        raise HloError("no RUN line has the form `hlo-opt %s ... | FileCheck %s`")
    return outputs


def _without_checks(lines: list[str], prefixes: Collection[str]) -> list[str]:
    names = "|".join(map(re.escape, prefixes))
    check = re.compile(rf'((?:{STRING}|[^"/]|/(?!/))*+)//+\s*(?:{names}){_SUFFIX}[^\r\n]*')
    kept: list[str] = []
    after_check = False
    for line in lines:
        if not (found := check.match(line)):
            # A paragraph of checks takes one of the blank lines around it along.
            if not (after_check and kept and not (kept[-1] + line).strip()):
                kept.append(line)
        elif code := found[1].rstrip():
            kept.append(code + line[found.end() :])
        after_check = bool(found)
    return kept


def _places(lines: list[str]) -> dict[Key, int]:
    """The line of each function, and under no name, the first line of code of each part."""
    places: dict[Key, int] = {}
    part = 0
    for number, line in enumerate(lines):
        part += bool(re.match(rf"\s*{SPLIT_MARKER}(?!-)", line))
        if line.strip() and not line.lstrip().startswith("//"):
            while number and re.match(r"\s*//\s*expected-", lines[number - 1]):
                number -= 1  # Such a comment counts the lines to its op.
            places.setdefault(Key(part, ""), number)
            if name := function_name(line):
                repeat = sum(key[:2] == (part, name) for key in places)
                places[Key(part, name, repeat)] = number
    return places


def _in_order(outputs: Outputs) -> list[Key]:
    """The functions of all outputs, in an order that agrees with each."""
    order: list[Key] = []
    for run, output in outputs.items():
        position = 0
        for key in output:
            if key not in order:
                while position < len(order) and order[position].part < key.part:
                    position += 1
                order.insert(position, key)
            elif order.index(key) < position:
                raise HloError(f"the RUN at line {run.number} prints functions in another order")
            position = order.index(key) + 1
    return order


def _shared(
    key: Key, outputs: Outputs, prefixes: Collection[str]
) -> Iterator[tuple[str, list[Directive]]]:
    """One block for each RUN line, under the prefix that the most lines can share."""
    readers = {prefix: [run for run in outputs if prefix in run.prefixes] for prefix in prefixes}
    waiting = [run for run in outputs if key in outputs[run]]
    for prefix, runs in sorted(readers.items(), key=lambda item: -len(item[1])):
        if all(run in waiting and outputs[run][key] == outputs[runs[0]][key] for run in runs):
            waiting = [run for run in waiting if run not in runs]
            yield prefix, outputs[runs[0]][key]
    if waiting:
        raise HloError(
            f"the RUN at line {waiting[0].number} shares its prefixes with one that prints "
            f"{f'@{key.name}' if key.name else 'the module'} otherwise; "
            "give it one of its own, as in --check-prefixes=CHECK,OTHER"
        )
