"""The file of `--tune-cache`: what was measured, on which compiler and processor."""

import json
import platform
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hlo_opt.check.compilers import Compiler
from hlo_opt.check.engines import version_of
from hlo_opt.ir.writing import write_file
from hlo_opt.support.usage import UsageError

VERSION = 1
TABLES = ("ops", "programs")


def processor() -> str:
    """With the family and model, as a virtual machine may give many processors one name."""
    info = Path("/proc/cpuinfo")
    first = info.read_text().partition("\n\n")[0] if info.exists() else ""
    fields = dict(re.findall(r"^(.*?)\s*: (.*)$", first, re.MULTILINE))
    numbers = ("cpu family", "model", "CPU implementer", "CPU part")
    name = fields.get("model name") or platform.processor() or platform.machine()
    return ", ".join([name, *(f"{key} {fields[key]}" for key in numbers if key in fields)])


class Cache:
    """The choices for one compiler on this processor. Those for others stay in the file."""

    def __init__(self, path: Path | None, compiler: Compiler) -> None:
        self.path = path
        self._key = {
            "engine": compiler.name,
            "compiler_version": version_of(compiler),
            "flags": list(compiler.flags),
            "processor": processor(),
        }
        self._own = self._setup_in(read(path))

    def choice(self, table: str, key: str) -> str | None:
        return self._own[table].get(key, {}).get("choice")  # type: ignore[no-any-return]

    def microseconds(self, op: str) -> dict[str, float]:
        return self._own["ops"][op]["microseconds"]  # type: ignore[no-any-return]

    def record(self, table: str, key: str, choice: str, times: Mapping[str, float | str]) -> None:
        """Saves at once, so an interrupted run loses nothing. A text says why a form failed."""
        self._own[table][key] = entry = {
            "choice": choice,
            "microseconds": {
                n: round(t * 1e6, 1) for n, t in times.items() if isinstance(t, float)
            },
        }
        if failed := {name: why for name, why in times.items() if isinstance(why, str)}:
            entry["failed"] = failed
        if self.path is None:
            return
        setup = self._setup_in(document := read(self.path))  # Another run may have added to it.
        setup[table] = dict(sorted({**setup[table], key: entry}.items()))
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            write_file(self.path, f"{json.dumps(document, indent=2)}\n".encode())
        except OSError as error:
            raise UsageError(f"cannot write {self.path}: {error.strerror}") from None

    def _setup_in(self, document: dict[str, Any]) -> dict[str, Any]:
        setups: list[dict[str, Any]] = document["setups"]
        if found := [setup for setup in setups if self._key.items() <= setup.items()]:
            return found[0]
        setups.append(self._key | {table: {} for table in TABLES})
        return setups[-1]


def read(path: Path | None) -> dict[str, Any]:
    """A missing or empty file is an empty cache. Raises UsageError for a file of another kind."""
    try:
        data = path.read_bytes() if path and path.exists() else b""
        document: Any = json.loads(data) if data.strip() else {"version": VERSION, "setups": []}
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    except json.JSONDecodeError as error:
        where = f"{path}:{error.lineno}:{error.colno}"
        raise UsageError(
            f"{where}: this is no tuning cache, or it is damaged: {error.msg}"
        ) from None
    except (ValueError, RecursionError):
        document = None
    if isinstance(document, dict) and "setups" in document and document.get("version") != VERSION:
        found = f"it has version {document.get('version')}"
        raise UsageError(f"{path}: {found}, but this hlo-opt reads version {VERSION}")
    if not _is_whole(document):
        raise UsageError(f"{path}: this is no tuning cache, or it is damaged")
    return document  # type: ignore[no-any-return]


def _is_whole(document: Any) -> bool:
    try:
        tables = [setup[table] for setup in document["setups"] for table in TABLES]
        choices = [entry["choice"] for table in tables for entry in table.values()]
    except (AttributeError, KeyError, TypeError):
        return False
    return isinstance(document["setups"], list) and all(isinstance(c, str) for c in choices)
