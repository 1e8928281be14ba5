"""Run with `lit test`."""

import os
import sysconfig
from pathlib import Path

import lit.formats

config = globals()["config"]
root = Path(__file__).parent

config.name = "hlo-opt"
config.test_format = lit.formats.ShTest()
config.suffixes = [".mlir"]
config.excludes = ["Inputs", "unit", "examples", "build"]
config.test_source_root = str(root)
config.test_exec_root = str(root / ".lit")
config.environment["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
config.environment["PYTHONPATH"] = os.environ.get("PYTHONPATH", "")
config.environment["HLO_OPT_ISOLATED"] = "1"
config.substitutions.append((r"\bFileCheck\b", "filecheck"))
