"""The names that `import hlo_opt` offers."""

from hlo_opt.ir.bindings import run_native, walk
from hlo_opt.ir.constants import Array
from hlo_opt.ir.diagnostics import HloError, UsageError, remark, suggest, warn
from hlo_opt.ir.symbols import drop_unused_functions, entry_points, symbol_tables
from hlo_opt.ir.types import DYNAMIC, ElementType, Type, element_type, tensor
from hlo_opt.pipeline.registry import register_graph_pass, register_pass, register_pipeline
from hlo_opt.rewrite.attributes import (
    ConvDimensions,
    DotDimensions,
    GatherDimensions,
    ScatterDimensions,
)
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.node import Node, Region, build, region
from hlo_opt.rewrite.pattern import splat_value
from hlo_opt.rewrite.rule import FastMath, Rule, lowering, rule

__all__ = [
    "DYNAMIC",
    "Array",
    "ConvDimensions",
    "DotDimensions",
    "ElementType",
    "FastMath",
    "GatherDimensions",
    "Graph",
    "HloError",
    "Node",
    "Region",
    "Rule",
    "ScatterDimensions",
    "Type",
    "UsageError",
    "build",
    "drop_unused_functions",
    "element_type",
    "entry_points",
    "lowering",
    "region",
    "register_graph_pass",
    "register_pass",
    "register_pipeline",
    "remark",
    "rule",
    "run_native",
    "splat_value",
    "suggest",
    "symbol_tables",
    "tensor",
    "walk",
    "warn",
]
