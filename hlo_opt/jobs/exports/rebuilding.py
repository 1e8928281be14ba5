"""Makes an `Exported` say the truth about a program whose signature a pipeline may have changed.

JAX calls `main` with the platform's index if there are several, a token for each ordered effect,
and then the kept leaves of the call's arguments, in their order. It gets the tokens back first.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile
from typing import Any

from jax import tree_util
from jax.export import Exported
from jaxlib.mlir import ir

from hlo_opt.ir import vhlo
from hlo_opt.ir.attributes import attribute_value
from hlo_opt.ir.bindings import walk
from hlo_opt.ir.diagnostics import warn
from hlo_opt.ir.emitting import embed_resources
from hlo_opt.ir.symbols import signature, symbol_tables
from hlo_opt.ir.traits import full_names
from hlo_opt.ir.types import Type
from hlo_opt.jobs.exports.leaves import Leaf, Retyping, refusal
from hlo_opt.rewrite.lineage import Lineage, Origin

_WITH_EFFECTS = full_names("custom_call infeed outfeed recv send")


def rebuilt(
    old: Exported, module: ir.Module, lineage: Lineage | None, version: str | None = None
) -> Exported:
    """`old` with `module` as its program. The module may be changed in the process."""
    if (main := next(symbol_tables(module)).get("main")) is None:
        raise refusal("JAX calls the function main, and there is none of that name")
    takes, gives = signature(main)
    platforms, has_index = _platforms(old, main), len(old.platforms) > 1
    tokens = _tokens(old, takes[has_index:], gives)
    first = has_index + tokens

    # A leaf is known by its index in the old call, or by its name if it is new.
    skipped, kept = has_index + len(old.ordered_effects), old.module_kept_var_idx
    leaf_at = dict(enumerate(kept, skipped))
    result_at = dict(enumerate(range(len(old.out_avals)), len(old.ordered_effects)))
    recorded = (lineage.arguments[first:], lineage.results[tokens:]) if lineage else (None, None)
    taken = _origins(recorded[0], leaf_at, takes[first:], "arguments")
    given = _origins(recorded[1], result_at, gives[tokens:], "results")
    bound = {leaf_at[i] for i in lineage.bound if i in leaf_at} if lineage else set()
    in_tree, order = _call(old.in_tree, bound, [o for o, _ in taken if isinstance(o, str)])
    out_tree = old.out_tree
    has_same_results = [origin for origin, _ in given] == [*result_at.values()]
    if not has_same_results:
        out_tree = tree_util.tree_structure(0 if len(given) == 1 else (0,) * len(given))

    is_gathered = old.nr_devices > 1 and "mhlo.num_partitions" not in module.operation.attributes
    old_inputs = [*map(Leaf, old.in_avals, old._in_named_shardings, old.in_shardings_hlo)]
    old_outputs = [*map(Leaf, old.out_avals, old._out_named_shardings, old.out_shardings_hlo)]
    retyping, types = Retyping(old_inputs, taken, is_gathered), dict(taken)
    inputs = [retyping.argument(old_inputs, origin, types.get(origin)) for origin in order]
    outputs = [retyping.result(old_outputs, origin, type, inputs) for origin, type in given]

    places = {origin: place for place, (origin, _) in enumerate(taken, first)}
    leading = range(has_index and len(platforms) == 1, first)
    _arrange(main, [*leading, *(places[origin] for origin in order if origin in places)])
    has_effects = any(op.name in _WITH_EFFECTS for op in walk(module))
    embed_resources(module)
    version = version or vhlo.version_to_keep(old.mlir_module_serialized)
    new = replace(
        old,
        mlir_module_serialized=vhlo.to_artifact(module, version, locations=True, is_mixed=True),
        module_kept_var_idx=tuple(i for i, origin in enumerate(order) if origin in places),
        in_tree=in_tree,
        out_tree=out_tree,
        **_fields("in", inputs),
        **_fields("out", outputs),
        nr_devices=1 if is_gathered else old.nr_devices,
        platforms=platforms,
        ordered_effects=old.ordered_effects[:tokens],
        unordered_effects=old.unordered_effects if has_effects else (),
        _get_vjp=None,
    )
    if not old.has_vjp():
        return new
    # A VJP for symbolic shapes also serves the static ones.
    is_same_call = has_same_results and order == [*range(len(old_inputs))]
    if is_same_call and not is_gathered and _dtypes(new) == _dtypes(old):
        return replace(new, _get_vjp=lambda _: old.vjp())
    warn("the export's VJP is dropped, as it is for the signature that the program had before")
    return new


def _platforms(old: Exported, main: ir.Operation) -> tuple[str, ...]:
    if len(old.platforms) == 1:
        return old.platforms
    rows = attribute_value(main.attributes["arg_attrs"]) if "arg_attrs" in main.attributes else ()
    if not rows or rows[0].get("jax.global_constant") != "_platform_index":
        raise refusal("main has lost its first argument, the platform's index")
    chosen = rows[0].get("hlo_opt.fixed_at")
    return old.platforms if chosen is None else (old.platforms[chosen],)


def _tokens(old: Exported, *sides: Sequence[Type]) -> int:
    """How many ordered effects are left."""
    count = len(old.ordered_effects)
    found = {len([*takewhile(lambda t: t.text == "!stablehlo.token", s[:count])]) for s in sides}
    if found not in ({0}, {count}):
        raise refusal("main has lost some of the tokens of its effects, but not all")
    return found.pop()


def _origins(
    recorded: Sequence[Origin] | None, leaf_at: dict[int, int], types: Sequence[Type], what: str
) -> list[tuple[Origin, Type]]:
    """The leaf of each argument or result of `main`, with the type that it has now."""
    origins = [*leaf_at] if recorded is None else recorded
    if len(origins) != len(types) or any(isinstance(o, int) and o not in leaf_at for o in origins):
        raise refusal(f"a pass has added or removed {what} of main, and it is not known which")
    leaves = [leaf_at[o] if isinstance(o, int) else o for o in origins]
    return [*zip(leaves, types, strict=True)]


def _call(tree: Any, bound: set[int], added: list[str]) -> tuple[Any, list[Origin]]:
    """The tree of the call's arguments, and its leaves."""
    leaves = range(tree.num_leaves)
    if not bound and not added:
        return tree, [*leaves]

    def stays(argument: Any) -> bool:
        own = tree_util.tree_leaves(argument)
        return not own or not bound.issuperset(own)

    args, kwargs = tree.unflatten(leaves)
    call = (*filter(stays, args), *added), {k: v for k, v in kwargs.items() if stays(v)}
    if not bound.isdisjoint(tree_util.tree_leaves(call)):
        call = (*(leaf for leaf in leaves if leaf not in bound), *added), {}
    return tree_util.tree_structure(call), tree_util.tree_leaves(call)


def _arrange(function: ir.Operation, order: list[int]) -> None:
    """Leaves the function with these of its arguments. The others must be unused."""
    block: Any = function.regions[0].blocks[0]
    count, attributes = len(block.arguments), function.attributes
    if order == [*range(count)]:
        return
    for argument in [block.arguments[i] for i in order]:
        argument.replace_all_uses_with(block.add_argument(argument.type, argument.location))
    for index in reversed(range(count)):
        block.erase_argument(index)
    results = ir.FunctionType(ir.TypeAttr(attributes["function_type"]).value).results
    attributes["function_type"] = ir.TypeAttr.get(
        ir.FunctionType.get([argument.type for argument in block.arguments], results)
    )
    if "arg_attrs" in attributes:
        rows = ir.ArrayAttr(attributes["arg_attrs"])
        attributes["arg_attrs"] = ir.ArrayAttr.get([rows[i] for i in order])


def _fields(side: str, leaves: Sequence[Leaf]) -> dict[str, Any]:
    names = f"{side}_avals", f"_{side}_named_shardings", f"{side}_shardings_hlo"
    return {name: tuple(leaf[i] for leaf in leaves) for i, name in enumerate(names)}


def _dtypes(exported: Exported) -> list[Any]:
    return [aval.dtype for aval in (*exported.in_avals, *exported.out_avals)]
