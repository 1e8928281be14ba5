"""The names that `import hlo_opt` offers, and the attributes that its classes promise."""

from hlo_opt.cost.trips import loop_is_entered, trip_count
from hlo_opt.ir.bindings import op_names, run_native, walk
from hlo_opt.ir.constants import CONSTANT_OPS, Array
from hlo_opt.ir.diagnostics import Diagnostic, HloError, diagnose, remark, warn
from hlo_opt.ir.effects import is_pure
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.ir.refining import refining
from hlo_opt.ir.symbols import drop_unused_functions, entry_points, symbol_tables
from hlo_opt.ir.types import DYNAMIC, ElementType, Type, element_type, tensor, type_from_mlir
from hlo_opt.jobs.library import NotChecked, OptimizeError, Result, ResultsDiffer, optimize
from hlo_opt.jobs.report import Report
from hlo_opt.pipeline.registry import register_graph_pass, register_pass, register_pipeline
from hlo_opt.rewrite.attributes import (
    ConvDimensions,
    DotDimensions,
    GatherDimensions,
    ScatterDimensions,
)
from hlo_opt.rewrite.graph import Graph
from hlo_opt.rewrite.merging import body_fingerprint, fingerprint, merge_common_ops
from hlo_opt.rewrite.node import CannotCopy, Node, Region, build, copy_ops, region
from hlo_opt.rewrite.pattern import splat_value
from hlo_opt.rewrite.purity import callee_of
from hlo_opt.rewrite.rule import FastMath, Rule, global_rule, lowering, rule, rules_of
from hlo_opt.support.usage import UsageError, suggest
from hlo_opt.targets.custom_calls import CustomCall, attribute_value, custom_call
from hlo_opt.targets.files import register_target
from hlo_opt.targets.forms import Form, expansion, form
from hlo_opt.targets.target import Refusal, Target

__all__ = [
    "CONSTANT_OPS",
    "DYNAMIC",
    "Array",
    "CannotCopy",
    "ConvDimensions",
    "CustomCall",
    "Diagnostic",
    "DotDimensions",
    "ElementType",
    "FastMath",
    "Form",
    "GatherDimensions",
    "Graph",
    "HloError",
    "InputShapes",
    "Node",
    "NotChecked",
    "OptimizeError",
    "Refusal",
    "Region",
    "Report",
    "Result",
    "ResultsDiffer",
    "Rule",
    "ScatterDimensions",
    "Target",
    "Type",
    "UsageError",
    "attribute_value",
    "body_fingerprint",
    "build",
    "callee_of",
    "copy_ops",
    "custom_call",
    "diagnose",
    "drop_unused_functions",
    "element_type",
    "entry_points",
    "expansion",
    "fingerprint",
    "form",
    "global_rule",
    "is_pure",
    "loop_is_entered",
    "lowering",
    "merge_common_ops",
    "op_names",
    "optimize",
    "refining",
    "region",
    "register_graph_pass",
    "register_pass",
    "register_pipeline",
    "register_target",
    "remark",
    "rule",
    "rules_of",
    "run_native",
    "splat_value",
    "suggest",
    "symbol_tables",
    "tensor",
    "trip_count",
    "type_from_mlir",
    "walk",
    "warn",
]

MEMBERS: dict[type, str] = {
    CustomCall: "target operands types config settings node fail",
    Diagnostic: "severity message position notes",
    ElementType: """name bits numpy real finfo limits holds is_bool is_integer is_signed is_unsigned
        is_float is_complex is_quantized is_per_axis""",
    Form: "name description way_out",
    Graph: "module functions nodes apply edit write_back",
    HloError: "diagnostics",
    InputShapes: "parse apply value_of",
    Node: """op operands results regions attrs annotations value type shape rank size dtype uses
        pure region owner index location origin rebuild subtree""",
    OptimizeError: "report",
    Region: "arguments ops results nodes owner is_pure copy",
    Report: "input output status exit_code diagnostics before after stages firings check to_json",
    Result: "text bytecode module report",
    Rule: "name family equation joins needs",
    Target: """name engine ops forms element_types composites custom_calls other_custom_calls
        dynamic_shapes shardings takes refusals expand optimize lower_custom_calls""",
    Type: """shape rank size dtype text is_static is_plain is_opaque is_bounded with_shape
        with_dtype may_equal""",
}
"""Besides the fields of named tuples and the members of enums. All others may change."""
