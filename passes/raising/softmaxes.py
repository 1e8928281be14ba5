"""Softmax and its logarithm, with or without the subtraction of the maximum."""

from collections.abc import Sequence
from math import inf
from typing import NamedTuple

from hlo_opt import full_names
from hlo_opt import ops as o

from ..analysis.factors import Factor, leaves
from .kernels import Kernel, Operand, along, matcher
from .scalars import number
from .terms import Term, require


class Mask(NamedTuple):
    """It is added, times `factor`, unless it has a `fill` for the scores where it is false.

    With a factor of -1, it fills where it is true.
    """

    term: Term
    fill: float | None = None
    factor: float = 1

    def hides_as(self, other: "Mask") -> bool:
        return self.factor == other.factor and self.term.equals(other.term)


def masked(term: Term) -> tuple[Mask, Term] | None:
    """A choice between a number and another term, as a mask and that term."""
    for kept, other, factor in ((1, 2, 1), (2, 1, -1)) if term.kind == "select" else ():
        if (fill := number(term.node.operands[other])) is not None:
            return Mask(term.operands[0], fill, factor), term.operands[kept]
    return None


@matcher([o.divide, o.multiply], full_names("exponential"), 5)
def softmax(root: Term) -> Kernel:
    """exp(x - max(x)) / sum(exp(x - max(x))) -> hlo_opt.softmax"""
    return _kernel(root, *logits_of(root))


@matcher([o.subtract], full_names("log"), 7)
def log_softmax(root: Term) -> Kernel:
    """x - max(x) - log(sum(exp(x - max(x)))) -> hlo_opt.log_softmax"""
    require(root.core.kind == "subtract", "it is not a difference", 0)
    x, rest = root.core.operands
    terms = rest.core.operands if rest.core.kind == "add" else [rest]
    log, *shift = sorted(terms, key=lambda term: term.core.kind != "log")
    require(log.core.kind == "log", "no logarithm is subtracted", 0)
    total = log.core.operands[0].core
    total = total.operands[0].core if total.kind == "abs" else total
    require(total.reduces("add"), "the logarithm is not that of a sum")
    (power,), over = total.inputs()
    require(power.core.kind == "exponential", "the sum is not of exponentials")
    exponent = power.core.operands[0]
    if shift:  # As in x - logsumexp(x).
        require(exponent.core.kind == "subtract", "what is added was not subtracted", 2)
        exponent, taken = exponent.core.operands
        is_even = shift[0].core.indices.isdisjoint(leaves(over)) if exponent.equals(x, over) else 0
        require(is_even and taken.equals(shift[0]), "what is added was not subtracted", 2)
    require(is_over(total, exponent, x, over), "the sum is of other values", 2)
    return _kernel(root, x if shift else _unshifted(x, over), over)


def logits_of(term: Term) -> tuple[Term, list[Factor]]:
    """What a softmax is taken of, and over which indices."""
    top = term.core
    require(top.kind in ("divide", "multiply"), "it is not a quotient", 0)
    power, total = top.operands
    if top.kind == "multiply":
        power, inverse = sorted(top.operands, key=lambda x: x.core.kind == "divide")
        is_inverse = inverse.core.kind == "divide" and number(inverse.core.node.operands[0]) == 1
        require(is_inverse, "it is not a quotient", 0)
        total = inverse.core.operands[1]
    require(power.core.kind == "exponential", "no exponential is divided", 0)
    require(total.core.reduces("add"), "the divisor is not a plain sum")
    (summand,), over = total.core.inputs()
    where, summand = masked(summand.core) or (None, summand)
    require(summand.core.kind == "exponential", "the sum is not of exponentials")
    ours, theirs = summand.core.operands[0], power.core.operands[0]
    require(is_over(total.core, ours, theirs, over), "the sum is of other values", 2)
    logits = _unshifted(theirs, over)
    if where:  # As in JAX's softmax(x, where=...), whose sum leaves out what is zero anyway.
        hidden = masked(logits.core)
        is_zero = hidden and (where.fill, hidden[0].fill) == (0, -inf) and where.hides_as(hidden[0])
        require(is_zero, "the sum leaves some of the exponentials out", 3)
    return logits, over


def is_over(reduction: Term, inner: Term, x: Term, over: Sequence[Factor]) -> bool:
    """Whether `inner`, in a reduction, runs through the row of `x`. `over` then names that row."""
    return inner.equals(x, over) and set(leaves(over)) <= x.indices - reduction.indices


def _unshifted(term: Term, over: Sequence[Factor]) -> Term:
    if term.core.kind != "subtract" or not term.core.operands[1].core.reduces("maximum"):
        return term
    x, largest = term.core.operands
    (inner,), its_own = largest.core.inputs()
    ours, theirs = masked(x.core), masked(inner.core)
    if ours and theirs and ours[0].fill == theirs[0].fill:  # Each may have a select of its own.
        is_same = is_over(largest.core, theirs[1], ours[1], its_own) and ours[0].hides_as(theirs[0])
    else:
        is_same = is_over(largest.core, inner, x, its_own)
    is_same = is_same and {*leaves(its_own)} == {*leaves(over)}
    require(is_same, "the maximum is not over the same values as the sum", 3)
    return x


def _kernel(root: Term, x: Term, over: Sequence[Factor]) -> Kernel:
    layout, axis = along(root, over)
    return Kernel([Operand(x, layout)], layout, {"axis": axis})
