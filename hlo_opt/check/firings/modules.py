"""A fragment's function as a module of its own."""

from collections import Counter
from collections.abc import Iterator

from jaxlib.mlir import ir

from hlo_opt.check.firings.fragment import Copier, Fragment
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.attributes import symbols_in
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.rewrite.firing import RuleError
from hlo_opt.rewrite.function import function_of
from hlo_opt.rewrite.node import Node, building
from hlo_opt.rewrite.writeback import to_module


def module_of(function: Node, root: Node) -> ir.Module:
    """With the functions that it calls, from the module that holds `root`."""
    copy = Copier.of(function).function(function.regions[0].arguments)  # Writing uses nodes up.
    try:
        with building():
            module = to_module(copy.regions[0], *_symbols(function, root))
        module.operation.verify()
    except (RuleError, ir.MLIRError) as error:
        raise CannotCheck(f"its ops are not valid by themselves: {error}") from None
    return module


def with_other_uses(fragment: Fragment) -> list[Node]:
    """Both functions. The first also returns what had other users, as a rule may ask for those."""
    body = fragment.before.regions[0]
    uses = Counter(x for op in fragment.before.subtree() for x in op.operands)
    computed = (x for op in body.ops if op.op not in CONSTANT_OPS for x in op.results)
    shared = [x for x in (*body.arguments, *computed) if x.uses > uses[x] and x not in body.results]
    before = Copier([*body.results, *shared], lambda op: True).function(body.arguments)
    return [before, fragment.after]


def _symbols(function: Node, root: Node) -> Iterator[Node]:
    """Copies of the functions and meshes that it refers to, from the module that holds `root`."""
    holder, pending = function_of(root), [function]
    beside = holder.region.nodes if holder and holder.region else []
    named = {op.attrs.get("sym_name"): op for op in beside if not op.dead}
    named.pop("main", None)
    while pending:
        for name in symbols_in([(op.attrs, op.annotations) for op in pending.pop().subtree()]):
            if symbol := named.pop(name, None):
                pending.append(symbol)
                yield symbol.rebuild([])
