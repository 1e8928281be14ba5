"""Runs steps on a module, and names the pass that goes wrong."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING, Protocol

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import run_native
from hlo_opt.ir.diagnostics import HloError, diagnose, from_mlir, native_errors
from hlo_opt.ir.elided import keeping_elided_apart
from hlo_opt.ir.symbols import keeping_entry_points
from hlo_opt.pipeline.plugins import describe
from hlo_opt.pipeline.steps import Step, edits_signature
from hlo_opt.rewrite.firing import Rewriting, RuleError
from hlo_opt.rewrite.node import building
from hlo_opt.support.usage import UsageError

if TYPE_CHECKING:
    from hlo_opt.rewrite.graph import Graph


class Instrument(Protocol):
    def around(self, step: Step, runner: "Runner") -> AbstractContextManager[None]: ...


class Runner:
    """Holds a program either as a module or as a graph, converting only when a pass needs it."""

    def __init__(
        self,
        module: ir.Module,
        rewriting: Rewriting | None = None,
        instruments: Sequence[Instrument] = (),
        verify_each: bool = False,
    ) -> None:
        self.rewriting = rewriting or Rewriting()
        self._module, self._instruments, self._verify_each = module, instruments, verify_each
        self._graph: Graph | None = None
        self._pass_of_rule: dict[str, str] = {}
        self._last, self._traces = "", False
        self._unverified: list[str] = []
        """The passes that have changed the program since it was last verified."""

    def run(self, steps: Sequence[Step], traces: bool = False) -> None:
        """If any pass edits signatures, this `traces` them through all, as some drop tokens."""
        self._traces = traces or edits_signature(steps)
        for step, following in zip(steps, [*steps[1:], None], strict=False):
            with ExitStack() as stack:
                for instrument in self._instruments:
                    stack.enter_context(instrument.around(step, self))
                self._run(step)
                if self._verify_each or following is None or not _hands_over(step, following):
                    self.module()

    def module(self) -> ir.Module:
        """The verified module, with every rewrite so far in it."""
        graph, self._graph = self._graph, None
        with _blaming(self._last):
            if graph is not None:
                graph.write_back()
            if self._unverified:
                self._verify(graph)
        return self._module

    def _run(self, step: Step) -> None:
        self._last, definition = step.name, step.definition
        with _blaming(step.name):
            if definition is None:
                guard = keeping_entry_points if step.name == "symbol-dce" else nullcontext
                with guard(self._module), keeping_elided_apart(self._module):
                    run_native(self._module, step.native, verify=True)
            elif definition.kind == "module":
                result = definition.function(self._module, **step.arguments)
                if isinstance(result, ir.Module) and result is not self._module:
                    raise HloError(f"pass '{step.name}' must change its module, not return another")
                if result is not False or self._verify_each:
                    self._unverified.append(step.name)
            else:
                from hlo_opt.pipeline.places import release  # As in `_lift`.

                self._graph = self._graph or _lift(self._module, self.rewriting)
                before, changes = self.rewriting.counts.copy(), self._graph.changes
                with building(), self._graph.tracing_lineage(self._traces):
                    definition.function(self._graph, **step.arguments)
                    release(self._graph, step.places)
                self._unverified += [step.name] * (self._graph.changes != changes)
                self._pass_of_rule.update(dict.fromkeys(self.rewriting.counts - before, step.name))

    def _verify(self, graph: "Graph | None") -> None:
        suspects, self._unverified = self._unverified, []
        try:
            with native_errors():
                self._module.operation.verify()
        except HloError as error:
            culprit = "pass " + " or ".join(f"'{name}'" for name in dict.fromkeys(suspects))
            if rule := graph and graph.culprit():
                culprit = f"pass '{self._pass_of_rule[rule]}': rule '{rule}'"
            first = error.diagnostics[0]
            message = f"{culprit} left invalid IR: {first.message}"
            raise HloError(replace(first, message=message)) from None


def _lift(module: ir.Module, rewriting: Rewriting) -> "Graph":
    """The imports are here, so that a run without graph passes starts sooner."""
    import hlo_opt.ops  # noqa: F401 - Lifting needs the ops' definitions.
    from hlo_opt.rewrite.graph import Graph

    return Graph(module, rewriting)


def _hands_over(step: Step, following: Step) -> bool:
    """Whether a result goes on unverified: as a graph, or from one built-in pass to another."""
    giver, taker = step.definition, following.definition
    if giver is None or taker is None:
        return False
    return taker.kind == "graph" if giver.kind == "graph" else giver.built_in and taker.built_in


@contextmanager
def _blaming(name: str) -> Iterator[None]:
    try:
        yield
    except (HloError, UsageError):
        raise
    except RuleError as error:
        cause = f": {describe(error.__cause__)}" if error.__cause__ else ""
        message = f"pass '{name}': {error}{cause}"
        raise HloError(replace(error.diagnostic, message=message)) from error
    except ir.MLIRError as error:
        first, *rest = [*map(from_mlir, error.error_diagnostics)] or [diagnose("error", str(error))]
        message = f"pass '{name}' failed: {first.message}"
        raise HloError(replace(first, message=message), *rest) from error
    except (Exception, SystemExit) as error:
        raise HloError(f"pass '{name}' raised {describe(error)}") from error
