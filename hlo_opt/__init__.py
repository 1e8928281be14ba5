"""An mlir-opt for StableHLO, with rewrite passes written in Python.

The public API is this module (listed in `api.py`), `hlo_opt.ops` and `hlo_opt.patterns`.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from hlo_opt.api import *  # noqa: F403
else:
    # Loaded on first use, so that the command line can set the process up before NumPy loads.
    def __getattr__(name: str) -> object:
        api = import_module("hlo_opt.api")
        if name == "__all__" or name in api.__all__:
            globals()[name] = getattr(api, name)
            return globals()[name]
        raise AttributeError(f"module 'hlo_opt' has no attribute '{name}'")

    def __dir__() -> list[str]:
        return list(import_module("hlo_opt.api").__all__)
