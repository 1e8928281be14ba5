from hlo_opt.cli import hlo_opt

hlo_opt()
