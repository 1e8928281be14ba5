"""What a command does with one input, in a form that a child process can run."""

import traceback
from abc import ABC, abstractmethod
from dataclasses import dataclass

from hlo_opt.cli import files, messages
from hlo_opt.cli.files import Route
from hlo_opt.ir.diagnostics import Diagnostic, HloError
from hlo_opt.ir.source import Source
from hlo_opt.jobs.report import Message, Report
from hlo_opt.support.usage import UsageError


@dataclass(frozen=True)
class Work(ABC):
    show: messages.Show
    debug: bool
    check_equivalence: bool

    @abstractmethod
    def perform(self, route: Route, report: Report) -> None: ...

    def do(self, route: Route) -> Report:
        """Records any error in the report, so that the other inputs are still processed."""
        report = Report(files.name_of(route.input))
        try:
            self.perform(route, report)
        except HloError as error:
            return self.fail(report, error.diagnostics[0].message)
        except UsageError as error:
            return self.fail(report, str(error), 2)
        except Exception as error:
            if self.debug:
                traceback.print_exc()
            return self.fail(report, messages.unexpected(error))
        return report

    def fail(self, report: Report, problem: str, code: int = 1) -> Report:
        self.show(Diagnostic("error", problem), Source(report.input, ""))
        report.diagnostics.append(Message("error", problem))
        report.exit_code = code
        return report
