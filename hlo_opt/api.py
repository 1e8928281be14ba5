"""The names that `import hlo_opt` offers, and the attributes that its classes promise."""

from hlo_opt.check.compilers import Compiled, register_engine
from hlo_opt.cost.trips import loop_is_entered, trip_count
from hlo_opt.ir.attributes import Symbol, Syntax, attribute_value
from hlo_opt.ir.bindings import op_names, run_native, walk
from hlo_opt.ir.constants import CONSTANT_OPS, Array
from hlo_opt.ir.diagnostics import Diagnostic, HloError, diagnose, remark, warn
from hlo_opt.ir.input_shapes import InputShapes
from hlo_opt.ir.refining import refining
from hlo_opt.ir.symbols import drop_unused_functions, entry_points, symbol_tables
from hlo_opt.ir.traits import RANDOM_COMPOSITES, TAKE_SHAPES, full_names, is_pure
from hlo_opt.ir.types import (
    DYNAMIC,
    ElementType,
    Type,
    element_type,
    opaque,
    tensor,
    type_from_mlir,
)
from hlo_opt.jobs.library import (
    NotChecked,
    OptimizeError,
    Result,
    ResultsDiffer,
    describe,
    optimize,
)
from hlo_opt.jobs.report import Report
from hlo_opt.pipeline.passes import register_graph_pass, register_pass, register_pipeline
from hlo_opt.pipeline.places import Place, ValueName
from hlo_opt.rewrite.codecs import (
    ConvDimensions,
    DotAlgorithm,
    DotDimensions,
    GatherDimensions,
    ScatterDimensions,
)
from hlo_opt.rewrite.function import Function, callee_of, function_of
from hlo_opt.rewrite.graph import Graph, rewritten_natively
from hlo_opt.rewrite.merging import body_fingerprint, fingerprint, merge_common_ops
from hlo_opt.rewrite.node import Node, Region, build, copy_ops, region
from hlo_opt.rewrite.pattern import splat_value
from hlo_opt.rewrite.rule import (
    Decline,
    FastMath,
    Rule,
    global_rule,
    lowering,
    rule,
    rules_of,
    select_rules,
)
from hlo_opt.rewrite.uses import dies_with, inputs, new_ops, unused_after, values_in
from hlo_opt.support.aliases import CannotCopy
from hlo_opt.support.registry import Registry
from hlo_opt.support.usage import UsageError, suggest
from hlo_opt.targets.custom_calls import CustomCall, custom_call
from hlo_opt.targets.files import register_target
from hlo_opt.targets.forms import Form, expansion, form
from hlo_opt.targets.preferences import preference
from hlo_opt.targets.target import Refusal, Target

__all__ = [
    "CONSTANT_OPS", "DYNAMIC", "RANDOM_COMPOSITES", "TAKE_SHAPES", "Array", "CannotCopy",
    "Compiled", "ConvDimensions", "CustomCall", "Decline", "Diagnostic", "DotAlgorithm",
    "DotDimensions", "ElementType", "FastMath", "Form", "Function", "GatherDimensions", "Graph",
    "HloError", "InputShapes", "Node", "NotChecked", "OptimizeError", "Place", "Refusal", "Region",
    "Registry", "Report", "Result", "ResultsDiffer", "Rule", "ScatterDimensions", "Symbol",
    "Syntax", "Target", "Type", "UsageError", "ValueName", "attribute_value", "body_fingerprint",
    "build", "callee_of", "copy_ops", "custom_call", "describe", "diagnose", "dies_with",
    "drop_unused_functions", "element_type", "entry_points", "expansion", "fingerprint", "form",
    "full_names", "function_of", "global_rule", "inputs", "is_pure", "loop_is_entered", "lowering",
    "merge_common_ops", "new_ops", "op_names", "opaque", "optimize", "preference", "refining",
    "region", "register_engine", "register_graph_pass", "register_pass", "register_pipeline",
    "register_target", "remark", "rewritten_natively", "rule", "rules_of", "run_native",
    "select_rules", "splat_value", "suggest", "symbol_tables", "tensor", "trip_count",
    "type_from_mlir", "unused_after", "values_in", "walk", "warn",
]  # fmt: skip

MEMBERS: dict[type, str] = {
    CustomCall: "target operands types config settings node fail",
    Decline: "nearness",
    Diagnostic: "severity message position notes",
    ElementType: """name bits numpy real finfo limits holds is_bool is_integer is_signed is_unsigned
        is_float is_complex is_quantized is_per_axis""",
    Form: "name description way_out",
    Function: "name symbol is_public table body argument_attrs result_attrs",
    Graph: """module modules functions entry_points nodes users uses callee callers is_only_called
        apply replace try_replace rebuild remove update retype inline outline add_function rename
        retarget remove_unused_functions add_arguments remove_arguments add_results remove_results
        keep_arguments keep_results set_results listening settle verify edit write_back""",
    HloError: "diagnostics",
    InputShapes: "parse resolve apply value_of",
    Node: """op operands results regions attrs annotations value type shape rank size dtype uses
        pure region owner index dead is_copy is_only_for location origin rebuild subtree
        update_purity""",
    OptimizeError: "report",
    Place: "matches",
    Region: "arguments ops results nodes owner is_pure copy rebuild walk",
    Report: """input output status exit_code diagnostics before after stages firings check benchmark
        tuning description partitions to_json""",
    Result: "text bytecode module parts report exported call serialize",
    Rule: "name family equation joins needs",
    Target: """name engine ops forms element_types composites custom_calls other_custom_calls
        dynamic_shapes shardings prefers flags raises takes refusals exempt expand optimize
        lower_custom_calls can_lower""",
    Type: """shape rank size dtype text is_static is_plain is_opaque is_bounded has_array bounds
        members leaves with_shape with_dtype without_bounds may_equal""",
    ValueName: "values",
}
"""Besides the fields of named tuples and the members of enums. All others may change."""
