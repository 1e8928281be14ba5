"""What patterns are made of, besides the ops of `hlo_opt.ops`.

Any other upper-case name imported from here is a variable: `from hlo_opt.patterns import X, DIMS`.
"""

from operator import attrgetter
from typing import Any

from hlo_opt.rewrite.combinators import either, near, optional, through_views, where
from hlo_opt.rewrite.pattern import ANY, Variable, any_of, elements, once, splat

__all__ = [
    "ANY", "BOOLEANS", "FLOATS", "INTEGERS", "any_of", "either", "elements", "near", "once",
    "optional", "splat", "through_views", "where",
]  # fmt: skip

BOOLEANS = attrgetter("is_bool")
"""For a rule's `on`: results of type `i1`."""
INTEGERS = attrgetter("is_integer")
"""For a rule's `on`: results that are integers, signed or not, but not booleans."""
FLOATS = attrgetter("is_float")
"""For a rule's `on`: results that are real floating-point numbers."""


def __getattr__(name: str) -> Any:
    if not name.isupper():
        raise AttributeError(f"module 'hlo_opt.patterns' has no attribute '{name}'")
    return Variable(ANY, name.lower())
