"""What patterns are made of, besides the ops of `hlo_opt.ops`.

Any other upper-case name imported from here is a variable: `from hlo_opt.patterns import X, DIMS`.
"""

from operator import attrgetter
from typing import Any

from hlo_opt.rewrite.pattern import ANY, Variable, any_of, elements, once, splat

__all__ = ["ANY", "BOOLEANS", "FLOATS", "INTEGERS", "any_of", "elements", "once", "splat"]

# For a rule's `on`.
BOOLEANS, INTEGERS, FLOATS = (attrgetter(f"is_{kind}") for kind in ("bool", "integer", "float"))


def __getattr__(name: str) -> Any:
    if not name.isupper():
        raise AttributeError(f"module 'hlo_opt.patterns' has no attribute '{name}'")
    return Variable(ANY, name.lower())
