"""A fragment's function as a module of its own."""

import re
from collections import Counter

from jaxlib.mlir import ir

from hlo_opt.check.firings.fragment import Copier, Fragment
from hlo_opt.check.worker import CannotCheck
from hlo_opt.ir.constants import CONSTANT_OPS
from hlo_opt.ir.symbols import symbol_name
from hlo_opt.rewrite.firing import RuleError
from hlo_opt.rewrite.node import OPS, Node
from hlo_opt.rewrite.writeback import to_module

_REFERENCE = re.compile(r'@(?:"([^"]*)"|([\w$.]+))')


def module_of(function: Node, origin: ir.Operation | None) -> ir.Module:
    """With the functions that it calls, from the module that holds `origin`."""
    copy = Copier.of(function).function(function.regions[0].arguments)  # Writing uses nodes up.
    try:
        module = to_module(copy)
        if origin is not None and any(op.op not in OPS and op.attrs for op in copy.subtree()):
            _add_symbols(module, origin)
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


def _add_symbols(module: ir.Module, origin: ir.Operation) -> None:
    while origin.name != "builtin.module" and origin.parent is not None:
        origin = origin.parent
    named = (op.operation for op in origin.regions[0].blocks[0] if "sym_name" in op.attributes)
    symbols = {name: op for op in named if (name := symbol_name(op)) != "main"}
    pending = [module.body.operations[0].operation]
    while pending and symbols:
        text = str(pending.pop().get_asm(large_elements_limit=1, print_generic_op_form=True))
        for name in map("".join, _REFERENCE.findall(text)):
            if name in symbols:
                pending.append(symbols.pop(name).clone(ir.InsertionPoint(module.body)).operation)
