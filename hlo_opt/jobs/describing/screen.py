"""Lays a description out on one screen, whatever the size of the program."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from os.path import commonprefix

from hlo_opt.jobs.describing.facts import EntryPoint, Facts, Fit, Provenance, Tensor
from hlo_opt.support.escaping import printable
from hlo_opt.support.wording import counted

WIDTH, LABEL, NAME = 100, 14, 44
"""The columns of a line, of its label, and of a tensor's name."""
ENTRY_POINTS, ARGUMENT_ROWS, RESULT_ROWS = 3, 6, 3
"""The most that are shown. The entry points share the rows."""

Row = tuple[str, str]
Numbered = list[tuple[int, Tensor]]


def lines(facts: Facts) -> list[str]:
    rows = ((_cut(label, LABEL - 1), _cut(text, WIDTH - LABEL)) for label, text in _rows(facts))
    return [printable(f"{label:{LABEL}}{text}") for label, text in rows if text]


def _rows(facts: Facts) -> Iterator[Row]:
    yield "producer", _producer(facts.provenance)
    shown, hidden = facts.entry_points[:ENTRY_POINTS], facts.entry_points[ENTRY_POINTS:]
    for entry in shown:
        yield from _entry_point(entry, len(shown))
    yield "also", _listed(f"@{entry.name}" for entry in hidden)
    yield "symbols", _listed(facts.symbolic_sizes)
    for label, place in (("weights", "constants"), ("", "arguments")):
        types = facts.weights[place].items()
        parts = (f"{w.count:,} {dtype} ({_bytes(w.bytes)})" for dtype, w in types)
        yield label, _listed(parts, f"in {place}: ") or f"in {place}: none"

    ops = {name.removeprefix("stablehlo."): each for name, each in facts.ops.items()}
    counts = {name: each.count for name, each in ops.items() if each.count}
    yield "ops", _listed(_by_count(counts), f"{sum(counts.values()):,}: ") or "none"
    costliest = sorted(ops.items(), key=lambda item: -item[1].flops)
    shares = (f"{name} {_scaled(each.flops)}" for name, each in costliest if each.flops)
    yield "FLOPs", _listed(shares, f"{_scaled(facts.flops)}: ") or "0"
    yield "", _listed(_by_count(facts.uncounted), "not counted: ")
    yield "custom calls", _listed(_by_count(facts.custom_calls)) or "none"
    yield "composites", _listed(_by_count(facts.composites)) or "none"
    for index, (name, fit) in enumerate(facts.targets.items()):
        yield "targets" * (not index), _fit(name, fit)


def _producer(origin: Provenance) -> str:
    producer = " ".join(filter(None, [origin.producer, origin.producer_version])) or "not shown"
    if origin.evidence and origin.format != "jaxexport":
        producer += f", by the {_cut(origin.evidence, 38)}"
    version = origin.stablehlo_version
    return f"{producer}; format {origin.format}" + f", StableHLO {version}" * bool(version)


def _entry_point(entry: EntryPoint, among: int) -> Iterator[Row]:
    counts = f"{counted(len(entry.arguments), 'argument')}, {counted(len(entry.results), 'result')}"
    yield "entry point", f"@{_cut(entry.name, NAME)}: {counts}"
    rows = [
        (label * (not index), *_group(group, noun))
        for label, noun, tensors, limit in (
            ("  takes", "arg", entry.arguments, ARGUMENT_ROWS),
            ("  gives", "result", entry.results, RESULT_ROWS),
        )
        for index, group in enumerate(_groups([*enumerate(tensors)], limit // among))
    ]
    width = max((len(name) for _, name, _ in rows), default=0)
    yield from ((label, f"{name:{width}}  {type}") for label, name, type in rows)


def _groups(tensors: Numbered, limit: int) -> list[Numbered]:
    """At most `limit` runs. Spare rows go to the last tensors, where a model's inputs often are."""
    groups = [[*run] for _, run in groupby(tensors, key=lambda item: _family(item[1]))]
    if (excess := len(groups) - limit) > 0:
        start = (limit - 1) // 2
        middle = slice(start, start + excess + 1)
        groups[middle] = [[tensor for group in groups[middle] for tensor in group]]
    for index in reversed(range(len(groups))):
        while len(groups[index]) > 1 and len(groups) < limit:
            groups.insert(index + 1, [groups[index].pop()])
    return groups


def _family(tensor: Tensor) -> tuple[str, bool]:
    """The leaves of one pytree are a family, and so are unnamed tensors of one element type."""
    stem = re.split(r"[\[./\d]", tensor.name)[0] if tensor.name else tensor.dtype
    return stem, tensor.bytes is None


def _group(group: Numbered, noun: str) -> tuple[str, str]:
    first, last = (tensor.name or f"{noun}{index}" for index, tensor in (group[0], group[-1]))
    tensors = [tensor for _, tensor in group]
    if len(tensors) == 1:
        shape = tensors[0].shape
        extents = "" if shape is None else f"[{', '.join(map(str, shape))}]"
        return _cut(first, NAME), tensors[0].dtype + extents
    sizes = [tensor.bytes for tensor in tensors]
    size = "dynamic" if None in sizes else _bytes(sum(filter(None, sizes)))
    dtypes = ", ".join(dict.fromkeys(tensor.dtype for tensor in tensors))
    span = f"{first} to {last}"
    names = [tensor.name or "" for tensor in tensors]
    if len(span) > NAME and (common := commonprefix(names)):  # noqa: RUF071
        span = f"{common}..."
    return _cut(span, NAME), f"{len(tensors):,} tensors, {size}: {dtypes}"


def _fit(name: str, fit: Fit) -> str:
    if not fit.takes:
        refused = (what.removeprefix("op ").removeprefix("stablehlo.") for what in fit.refuses)
        return _listed(refused, f"{name} refuses ")
    return _listed(fit.must_know, f"{name} takes it, if the compiler knows ") or f"{name} takes it"


def _by_count(counts: Mapping[str, int]) -> Iterator[str]:
    return (f"{name} {counts[name]:,}" for name in sorted(counts, key=lambda name: -counts[name]))


def _listed(items: Iterable[str], lead: str = "") -> str:
    """As many as fit on a line, and how many more there are. Empty if there are none."""
    texts, line = [_cut(item, NAME) for item in items], ""
    for count in range(1, len(texts) + 1):
        more = f" and {len(texts) - count:,} more" * (count < len(texts))
        longer = lead + ", ".join(texts[:count]) + more
        if not line or len(longer) <= WIDTH - LABEL:
            line = longer
        elif count > WIDTH:
            break
    return line


def _cut(text: str, width: int) -> str:
    """Escaped, and without its middle if it is too long."""
    text, half = printable(text).replace("\t", " "), (width - 3) // 2
    return text if len(text) <= width else f"{text[:half]}...{text[-half:]}"


def _bytes(count: int) -> str:
    return _scaled(count, 1024, [" B", " KiB", " MiB", " GiB", " TiB"])


def _scaled(count: int, base: int = 1000, units: Sequence[str] = ("", *"kMGTP")) -> str:
    power = max(power for power in range(len(units)) if not power or count >= base**power)
    whole, tenths = divmod((20 * count // base**power + 1) // 2, 10)  # A float might overflow.
    return f"{whole}.{tenths}{units[power]}" if power else f"{count}{units[0]}"
