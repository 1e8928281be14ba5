"""Weights that were left out of a file. They all have one name, though their values differ."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from jaxlib.mlir import ir

from hlo_opt.ir.bindings import walk

_NAME = "dense_resource<__elided__>"


def is_elided(attribute: Any) -> bool:
    """Whether an attribute is, or holds, elements whose values were left out."""
    return _may_hold_resource(attribute) and _NAME in str(attribute)


def has_elided(module: ir.Module) -> bool:
    return any(is_elided(value) for _, _, value in _holders(module))


def _may_hold_resource(attribute: Any) -> bool:
    """A resource comes with no class of its own. Printing a literal or a string may take long."""
    is_plain = isinstance(attribute, ir.DenseElementsAttr | ir.StringAttr)
    return isinstance(attribute, ir.Attribute) and not is_plain


@contextmanager
def keeping_elided_apart(module: ir.Module) -> Iterator[None]:
    """Gives each a name of its own for a while, as jaxlib's passes merge equal attributes."""
    originals: dict[ir.Attribute, ir.Attribute] = {}
    for op, name, value in _holders(module):
        if is_elided(value):
            text = str(value).replace(_NAME, f"dense_resource<__elided__{len(originals)}>")
            op.attributes[name] = distinct = ir.Attribute.parse(text)
            originals[distinct] = value
    try:
        yield
    finally:
        for op, name, value in _holders(module) if originals else ():
            op.attributes[name] = originals.get(value, value)


def _holders(module: ir.Module) -> Iterator[tuple[ir.Operation, str, ir.Attribute]]:
    """The attributes of constants, custom calls and composites that may hold a resource."""
    for op in walk(module):
        if op.name.endswith((".constant", ".custom_call", ".composite")):
            for name in list(op.attributes):
                try:
                    value = op.attributes[name]
                except TypeError:  # The bindings cannot hand out a dense attribute of complex type.
                    continue
                if _may_hold_resource(value):
                    yield op, name, value
