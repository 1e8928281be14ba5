"""The shipped targets, and the passes that fit a program to one."""

from pathlib import Path

from hlo_opt import register_target

for path in sorted(Path(__file__).parent.glob("*.toml")):
    register_target(path)
