"""A vendor's compiler: the reference interpreter, with a clock that its flags set.

Each flag has a pattern, and holds for the programs whose text has that.
"""

import re
import time
from pathlib import Path

from hlo_opt import register_engine
from hlo_opt.check.engines import interpreter

VERSION, LOG = (Path(__file__).resolve().with_name(name) for name in ("version", "compiled"))
now = float(round(time.perf_counter()) + 1)


@register_engine("npu", version=lambda: VERSION.read_text() if VERSION.exists() else "1")
def compile_for_npu(text, flags):
    def count(name):
        patterns = [flag.partition("=")[2] for flag in flags if flag.startswith(f"--{name}=")]
        return sum(bool(re.search(pattern, text, re.DOTALL)) for pattern in patterns)

    time.perf_counter = lambda: now
    with LOG.open("a") as log:
        log.write(".")
    if count("refuse"):
        raise ValueError("error: no kernel for that")
    if count("hang"):
        time.sleep(600)
    main = interpreter.load(text.encode())

    def run(inputs):
        global now
        if count("crash"):
            raise SystemExit
        now += 2.0 ** (count("slow") - count("fast"))
        return [result + count("wrong") for result in main(inputs)]

    return run
