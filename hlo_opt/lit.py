"""The configuration of a lit suite, for its `lit.cfg.py`. It imports nothing heavy."""

import inspect
import os
import sysconfig
from pathlib import Path
from typing import Any

from lit.formats import ShTest  # type: ignore[import-untyped]

__all__ = ["configure"]


def configure(config: Any) -> None:
    """Makes a test of each `.mlir` file below the calling file, except in `Inputs` folders.

    Tests find this Python's `hlo-opt` and `FileCheck`, see no settings file, and write under
    `.lit`. Change any field of `config` afterwards.
    """
    root = Path(inspect.stack(0)[1].filename).resolve().parent
    config.name = root.name
    config.test_format = ShTest()
    config.suffixes = [".mlir"]
    config.excludes = ["Inputs", "build"]
    config.test_source_root = str(root)
    config.test_exec_root = str(root / ".lit")
    config.environment.update(
        PATH=os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()]),
        PYTHONPATH=os.environ.get("PYTHONPATH", ""),
        HLO_OPT_ISOLATED="1",
    )
    config.substitutions.append((r"\bFileCheck\b", "filecheck"))
