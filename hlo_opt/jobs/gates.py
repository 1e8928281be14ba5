"""Conditions that the result must meet."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import TYPE_CHECKING

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import op_names, walk
from hlo_opt.ir.diagnostics import Diagnostic, diagnose
from hlo_opt.ir.symbols import entry_points, symbol_tables
from hlo_opt.pipeline.steps import Step
from hlo_opt.support.usage import UsageError, suggest
from hlo_opt.targets.target import Target

if TYPE_CHECKING:
    from hlo_opt.cost.measure import Cost

SHOWN_PLACES = 5


@dataclass(frozen=True)
class Gates:
    forbid: Sequence[str] = ()
    max_ops: int | None = None
    max_flops: int | None = None
    max_constant_bytes: int | None = None
    warnings_as_errors: bool = False

    def __post_init__(self) -> None:
        for name in self.forbid:  # A mistyped name would make a gate that never fails.
            is_op = name.startswith(("stablehlo.", "chlo.")) and not set(name) & set("*?[")
            if is_op and name not in op_names():
                hint = suggest(name, op_names()) or f"; for a custom call, write @{name}"
                raise UsageError(f"--forbid: there is no op '{name}'{hint}")

    @property
    def needs_cost(self) -> bool:
        return (self.max_ops, self.max_flops, self.max_constant_bytes) != (None, None, None)

    def applied_to(self, steps: Sequence[Step]) -> Sequence[Step]:
        """A forbidden op is also one that the targets lack, so that it is expanded if it can be."""
        names = ((op, op.removeprefix("stablehlo.")) for op in op_names()) if self.forbid else ()
        ops = [spellings[0] for spellings in names if self._forbids(spellings)]

        def narrowed(step: Step) -> Step:
            target = step.arguments.get("target")
            if not ops or not isinstance(target, Target) or step.name == "check-target":
                return step
            return replace(step, arguments=step.arguments | {"target": target.without(ops)})

        return list(map(narrowed, steps))

    def _forbids(self, names: Sequence[str]) -> bool:
        return any(fnmatchcase(name, pattern) for name in names for pattern in self.forbid)

    def violations(self, module: ir.Module, cost: "Cost | None") -> Iterator[Diagnostic]:
        if self.forbid:
            yield from self._forbidden(module)
        if cost is not None:
            yield from self._over_budget(module, cost)

    def _forbidden(self, module: ir.Module) -> Iterator[Diagnostic]:
        found: dict[tuple[str, ...], list[ir.Operation]] = {}
        for op in walk(module):
            found.setdefault(_spellings(op), []).append(op)
        for names, ops in found.items():
            if self._forbids(names):
                count = f" ({len(ops)} places)" if len(ops) > 1 else ""
                notes = [diagnose("note", "also here", op) for op in ops[1:SHOWN_PLACES]]
                yield diagnose("error", f"{names[0]} is forbidden{count}", ops[0], notes)

    def _over_budget(self, module: ir.Module, cost: "Cost") -> Iterator[Diagnostic]:
        entries = [f for table in symbol_tables(module) for f in entry_points(table).values()]
        at = entries[0] if entries else module.operation
        budgets = {
            "ops": (sum(cost.ops.values()), self.max_ops),
            "FLOPs": (cost.flops, self.max_flops),
            "bytes of constants": (cost.constant_bytes, self.max_constant_bytes),
        }
        for what, (amount, budget) in budgets.items():
            if budget is not None and amount > budget:
                message = f"the program has {amount:,} {what}, over the budget of {budget:,}"
                yield diagnose("error", message, at)
        if self.max_flops is not None and cost.uncounted:
            left_out = ", ".join(cost.uncounted)
            yield diagnose("warning", f"the budget of FLOPs leaves out: {left_out}", at)


def _spellings(op: ir.Operation) -> tuple[str, ...]:
    """The names that `--forbid` knows an op by, the one to show first."""
    names = op.name, op.name.removeprefix("stablehlo.")
    key = {"stablehlo.custom_call": "call_target_name", "stablehlo.composite": "name"}.get(op.name)
    if key is None:
        return names
    own = ir.StringAttr(op.attributes[key]).value_bytes.decode(errors="replace")
    return f"{op.name} @{own}", *names, own, f"@{own}", *(f"{name}:{own}" for name in names)
