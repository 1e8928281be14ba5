"""Calls and composites."""

from ..builder import Scope
from ..moves import advance, move
from ..operands import like, partner, pick
from ..program import block
from ..tensors import parameters, types
from .reductions import some


def _function(b, x):
    """The text of a function after its name, its parameters and its results."""
    first = b.value(x.type)
    families, b.families = b.families, [f for f in b.families if f != "dynamic"] or ["shapes"]
    with b.inside(Scope([first], [first])) as scope:
        for _ in range(b.choice([0, 1, 1, 2, 3])):
            advance(b)
        if b.chance(0.3):
            b.argument(x.shaped(()))
    b.families = families
    results = [*b.subset(scope.pool[:-1], 0.25), scope.pool[-1]]
    body = block(scope.statements, "func.return", results)
    text = f"({parameters(scope.arguments)}) -> ({types(results)}) {{\n{body}\n}}"
    return text, scope.arguments, results


def _define(b, text):
    name = f"@f{next(b.numbers)}"
    b.symbols[name] = f"func.func private {name}{text}"
    return name


@move(4, nests=True)
def call(b):
    x = pick(b)
    text, arguments, results = _function(b, x)
    name, is_composite = _define(b, text), b.chance(0.4)
    label, result_types = f'"test.{name[1:]}"', [result.type for result in results]
    operands, values = [x, *(like(b, argument.type) for argument in arguments[1:])], []
    for _ in range(b.choice([1, 1, 2])):
        if is_composite:
            attributes = {"name": label, "decomposition": name}
            if b.chance(0.3):
                attributes["composite_attributes"] = f"{{level = {b.randint(0, 1)}}}"
            values += some(b, b.emit("composite", operands, result_types, **attributes))
        else:
            values += some(b, b.emit("func.call", operands, result_types, callee=name))
        if b.chance(0.3):
            name = _define(b, text)
        if b.chance(0.4):
            operands = [partner(b, x), *operands[1:]]
    return values
