"""Passes that go wrong, each in its own way."""

import signal
import sys

from jaxlib.mlir import ir

from hlo_opt import HloError, build, register_graph_pass, register_pass, register_pipeline, rule
from hlo_opt import walk as ops_of
from hlo_opt.ops import negate
from hlo_opt.patterns import X

register_pass("raises")(lambda module: 1 / 0)
register_pass("exits")(lambda module: sys.exit(0))
register_pass("interrupted")(lambda module: signal.raise_signal(signal.SIGINT))
register_pass("misparses")(lambda module: ir.Type.parse("tensor<"))
register_pass("returns-another")(lambda module: ir.Module.create())
register_pass("emits-error")(lambda module: ops_of(module)[2].location.emit_error("no good"))
register_pipeline("raising-pipeline")(lambda: 1 / 0)
register_pipeline("textless-pipeline")(lambda: None)
register_pipeline("endless-pipeline")(lambda: "cse,endless-pipeline")


@register_pass("refuses")
def refuses(module):
    raise HloError("cannot handle this", at=ops_of(module)[2])


@register_pass("breaks")
def breaks(module, admit=True):
    ops_of(module)[-1].erase()
    return admit


@rule(negate(X))
def raising_rule(x):
    return x.no_such_thing


@rule(negate(X))
def breaking_rule(x):
    return build("stablehlo.not", [x], [x.type])


register_graph_pass("rule-raises")(lambda graph: graph.apply([raising_rule]))
register_graph_pass("rule-breaks")(lambda graph: graph.apply([breaking_rule]))
