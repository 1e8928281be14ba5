"""Measure peak memory on a model that is nearly all weights, as bytecode in and out."""

import argparse
import sys
import tempfile
from pathlib import Path

from measure import run
from tools import script

TIMEOUT = 600
GOAL = 3.5
RUNS = [
    [],
    ["--pipeline=precompile"],
    ["--pipeline=precompile{target=xla}"],
    ["--pipeline=precompile{target=iree}", "--stats"],
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mib", type=int, default=512, help="the size of the weights")
    mebibytes, worst = parser.parse_args().mib, 0.0
    with tempfile.TemporaryDirectory() as scratch:
        model, output = Path(scratch, "model.mlirbc"), Path(scratch, "out.mlirbc")
        for kind in ("dense", "resource"):
            run([*script("make_weights.py"), kind, str(mebibytes), model], TIMEOUT)
            for flags in RUNS:
                command = [sys.executable, "-m", "hlo_opt", "--isolated", *flags]
                done = run([*command, model, "-o", output], TIMEOUT)
                worst = max(worst, ratio := done.peak_bytes / model.stat().st_size)
                label = " ".join(flags) or "no passes"
                print(f"{kind:<9}{label:<45}{done.seconds:5.1f} s {ratio:5.2f} x the file")
    sys.exit(worst > GOAL)


if __name__ == "__main__":
    main()
