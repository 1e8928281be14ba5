"""StableHLO's ops. Called on nodes, each builds a node; on patterns, it makes a pattern.

Parameters have the names of the specification. A name that Python has taken ends in `_`.
"""

# ruff: noqa: F403
from hlo_opt.ops.calls import *
from hlo_opt.ops.control import *
from hlo_opt.ops.dynamic import *
from hlo_opt.ops.elementwise import *
from hlo_opt.ops.indexing import *
from hlo_opt.ops.linear import *
from hlo_opt.ops.reductions import *
from hlo_opt.ops.shapes import *
