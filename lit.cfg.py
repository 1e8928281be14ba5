"""Run with `lit test`."""

from hlo_opt.lit import configure

config = globals()["config"]
configure(config)
config.name = "hlo-opt"
config.excludes += ["unit", "examples"]
