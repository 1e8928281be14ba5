"""Give a program, just as it is, to a real compiler: compile_raw.py iree|xla FILE"""

import sys
from pathlib import Path


def main(target: str, path: str) -> None:
    text = Path(path).read_bytes()
    if target == "xla":
        from hlo_opt.check.engines import xla

        xla.load(text)
    else:
        from iree import compiler

        from hlo_opt.check.engines.iree import FLAGS

        # Every op has been converted by then, and generating code takes many times as long.
        try:
            compiler.compile_str(text, extra_args=[*FLAGS, "--compile-to=flow"])
        except compiler.CompilerToolError as error:
            sys.exit(str(error) if "error: " in str(error) else "error: iree-compile crashed")


if __name__ == "__main__":
    main(*sys.argv[1:])
