"""Reads RUN lines, and runs those that are made of hlo-opt alone. No shell is involved."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from hlo_opt.ir.diagnostics import HloError

_CHECKER = re.compile(r"\b(?:FileCheck|filecheck)\b([^|&;]*)")
_PREFIXES = re.compile(r"\s--?check-prefix(?:es)?(?:=|\s+)['\"]?([\w,-]+)['\"]?")
_HARMLESS = re.compile(r"\s--?(?:enable-var-scope|allow-unused-prefixes|dump-input=\w+)")
_WORD = re.compile(r"""(?:[^\s|&;<>'"]|'[^']*'|"[^"]*")+|[|&;<>]+|\S""")


@dataclass(frozen=True)
class RunLine:
    number: int
    text: str

    @property
    def prefixes(self) -> list[str]:
        """The FileCheck prefixes that this line reads."""
        lists = [_PREFIXES.findall(flags) or ["CHECK"] for flags in _CHECKER.findall(self.text)]
        return [name for names in lists for name in ",".join(names).split(",") if name]

    @property
    def commands(self) -> list[list[str]] | None:
        """The arguments of each hlo-opt in `hlo-opt ... | hlo-opt ... | FileCheck %s`, or None."""
        plain = _HARMLESS.sub("", _PREFIXES.sub("", self.text))
        commands: list[list[str]] = [[]]
        for word in _WORD.findall(re.sub(r"<\s*%s(?=\s|$)", "%s", plain)):
            if word == "|":
                commands.append([])
            elif word[0] in "|&;<>" or word in ("'", '"'):
                return None
            else:
                commands[-1] += shlex.split(word.replace("\\", "\\\\"))
        if commands[-1] in (["FileCheck", "%s"], ["filecheck", "%s"]):
            commands.pop()
        if not commands or any(command[:1] != ["hlo-opt"] for command in commands):
            return None
        return [command[1:] for command in commands]

    def run(self, test: Path, scratch: Path) -> str:
        """Runs the commands, and returns the text that FileCheck would get."""
        test = test.absolute()
        meanings = {"s": test, "S": test.parent, "p": test.parent, "t": scratch / "t", "%": "%"}
        data = b""
        for command in self.commands or ():
            words = [re.sub("%([sSpt%])", lambda m: str(meanings[m[1]]), w) for w in command]
            done = subprocess.run(
                [sys.executable, "-P", "-m", "hlo_opt", *words],
                input=data,
                capture_output=True,
                cwd=scratch,
                env=os.environ | {"HLO_OPT_ISOLATED": "1"},
            )
            if done.returncode:
                said = done.stderr.decode(errors="replace").rstrip()
                raise HloError(f"the RUN at line {self.number} exits {done.returncode}:\n{said}")
            data = done.stdout
        try:
            return data.decode()
        except UnicodeDecodeError:
            raise HloError(f"the RUN at line {self.number} does not print text") from None


def run_lines(text: str) -> Iterator[RunLine]:
    start, joined = 0, ""
    for number, line in enumerate(text.split("\n"), 1):
        if found := re.search(r"RUN:(.*)", line):
            start, joined = start or number, f"{joined} {found[1].strip()}"
            if joined.endswith("\\"):
                joined = joined[:-1]
            else:
                yield RunLine(start, joined)
                start, joined = 0, ""
