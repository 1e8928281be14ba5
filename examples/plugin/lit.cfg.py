from hlo_opt.lit import configure

configure(globals()["config"])
