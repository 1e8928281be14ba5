"""Where definitions go: passes, rules, forms, expansions, lowerings, engines and targets."""

from collections import ChainMap
from collections.abc import MutableMapping
from contextvars import ContextVar
from pathlib import Path
from typing import Any, ClassVar

from hlo_opt.support.usage import UsageError

_ENTERED: ContextVar[tuple["Registry", ...]] = ContextVar("registries", default=())


class Registry:
    """The definitions that pipelines can use. A new one has only those that are installed.

    Inside `with Registry():`, decorators and loaded files add to it, and to no other.
    """

    installed: ClassVar["Registry"]
    """The built-in passes and the installed plug-ins, which every registry sees."""

    def __init__(self) -> None:
        self.passes = self._table("passes")
        """By name and by alias."""
        self.rules = self._table("rules")
        self.forms = self._table("forms")
        self.expansions = self._table("expansions")
        self.preferences = self._table("preferences")
        self.engines = self._table("engines")
        self.lowerings = self._table("lowerings")
        """By the target of a custom call, which may hold the wildcards `?` and `*`."""
        self.targets: ChainMap[str, Path] = self._table("targets")

    def _table(self, name: str) -> ChainMap[str, Any]:
        base = getattr(Registry, "installed", None)
        return getattr(base, name).new_child() if base else ChainMap()

    def __enter__(self) -> "Registry":
        _ENTERED.set((*_ENTERED.get(), self))
        return self

    def __exit__(self, *error: object) -> None:
        _ENTERED.set(_ENTERED.get()[:-1])

    def check_names(self) -> None:
        """Raises UsageError if something defined here has the name of something installed."""
        for kind, table in {"pass": self.passes, "rule": self.rules, "form": self.forms}.items():
            for name, entry in table.maps[0].items():
                claim(table.parents.new_child(), kind, name, entry)


Registry.installed = Registry()
_DEFAULT = Registry()


def registry() -> Registry:
    """The one that was entered last, or else that of the process."""
    return (_ENTERED.get() or (_DEFAULT,))[-1]


def claim(table: MutableMapping[str, Any], kind: str, name: str, entry: Any) -> None:
    """Registers `entry`, unless a definition elsewhere has taken the name."""
    if name in table and table[name].defined_at != entry.defined_at:
        raise UsageError(
            f"{entry.defined_at}: there is already a {kind} named '{name}', "
            f"defined at {table[name].defined_at}"
        )
    table[name] = entry
