"""Norms. Every spelling of one multiplies out to the same polynomial in x and its moments."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from math import inf, isclose, prod
from typing import Any

from hlo_opt import Decline, Node, full_names
from hlo_opt import ops as o

from ..analysis.factors import Factor, flat, leaves
from .kernels import Kernel, Operand, along, matcher, needed_elsewhere
from .scalars import is_standardized, number, precision
from .terms import Term, require

Polynomial = dict[tuple[Any, ...], float]
"""The coefficient of each product. Its factors are the four below, and terms without x."""
X, MEAN, MEAN_SQUARE, INVERSE_ROOT = "x", "mean(x)", "mean(x²)", "rsqrt(v)"
_ARITHMETIC = ("add", "subtract", "multiply", "divide", "negate", "square", "power", "fma")
_ANCHORS = full_names("rsqrt sqrt power batch_norm_training")
_ROOTS = [o.add, o.subtract, o.multiply, o.divide]


def _reach(count: int, op: Node) -> int:
    """A gradient also uses what is under the root. One op after that is enough to say so."""
    if not _has_sums(count, op):
        return 0
    return 1 if len(op.results) == 1 and op.operands[0].uses > 1 else 6


def _has_sums(count: int, op: Node) -> bool:
    """Whether a root may be of so many moments. An optimiser takes many roots, but of no sum."""
    with suppress(Decline):
        if len(op.results) == 1 and _exponent(term := Term(op)) % 1:
            total = next(sums := _sums_under(term), None)
            inner = (x.core for x in total.inputs()[0][0].nearby(_ARITHMETIC, 5)) if total else ()
            return bool(total) and (count == 1 or any(map(_is_sum, chain(inner, sums))))
    return len(op.results) > 1


@matcher(_ROOTS, _ANCHORS, partial(_reach, 2))
def layer_norm(root: Term) -> Kernel:
    """(x - mean(x)) * rsqrt(variance(x) + epsilon) * gamma + beta -> hlo_opt.layer_norm"""
    standard = next((x for x in root.nearby(_ARITHMETIC, 3) if is_standardized(x.core.node)), None)
    return _from_batch_norm(root, standard) if standard else _norm(root, True)


@matcher(_ROOTS, _ANCHORS, partial(_reach, 1))
def rms_norm(root: Term) -> Kernel:
    """x * rsqrt(mean(x²) + epsilon) * gamma -> hlo_opt.rms_norm"""
    return _norm(root, False)


def _norm(root: Term, is_centred: bool) -> Kernel:
    radical = next((x.core for x in root.nearby(_ARITHMETIC, 5) if _exponent(x.core) % 1), None)
    if radical is None:
        raise Decline("no square root leads to it")
    if radical.node.operands[0].uses > 1:
        raise needed_elsewhere(radical.node.operands[0])
    if (total := next(_sums_under(radical), None)) is None:
        raise Decline("there is no sum under the root")
    summed = {x.chain[-1].node for x in total.inputs()[0][0].nearby(_ARITHMETIC, 3)}
    reasons = [Decline("what is summed under the root is not what is divided by it", 1)]
    for x in root.nearby(_ARITHMETIC, 5):
        if x.chain[-1].node in summed:
            summed.remove(x.chain[-1].node)
            try:
                return _Reader(x, radical).norm(root, is_centred)
            except Decline as reason:
                reasons.append(reason)
    raise max(reasons, key=lambda reason: reason.nearness)


def _sums_under(radical: Term) -> Iterator[Term]:
    terms = radical.operands[0].nearby((*_ARITHMETIC, "maximum"), 7)
    return filter(_is_sum, (term.core for term in terms))


def _from_batch_norm(root: Term, standard: Term) -> Kernel:
    """Some front ends standardise with `batch_norm_training`, whose features are then the rows."""
    op, axes = standard.core.node.owner, standard.core.axes
    assert op
    require([number(x) for x in op.operands[1:]] == [1, 0], "it is a batch norm", 2)
    reader = _Reader(standard, standard)
    reader.over = flat([axis for d, axis in enumerate(axes) if d != op.attrs["feature_index"]])
    x, epsilon = Term(op.operands[0], axes), float(op.attrs["epsilon"])
    return reader.affine(root, x, {(X,): 1.0}, epsilon, True)


def _exponent(term: Term) -> float:
    """That of a power of something other than a constant, or else 0."""
    known = {"rsqrt": -0.5, "sqrt": 0.5, "square": 2}.get(term.kind, 0)
    exponent = number(term.node.operands[1]) if term.kind == "power" else known
    return exponent if exponent in (-0.5, 0.5, 2) and number(term.node) is None else 0


def _is_sum(term: Term) -> bool:
    """`optimize` writes a sum of squares as a dot whose other dimensions are all batch ones."""
    is_dot = term.kind in ("dot_general", "dot")
    return term.reduces("add") or (is_dot and len({*(x.size for x in term.node.operands)}) == 1)


def _times(a: Polynomial, b: Polynomial) -> Polynomial:
    return _plus(*({_product(*p, *q): c * d} for p, c in a.items() for q, d in b.items()))


def _plus(*polynomials: Polynomial) -> Polynomial:
    total: Polynomial = defaultdict(float)
    for product, coefficient in (item for p in polynomials for item in p.items()):
        total[product] += coefficient
    require(len(total) < 16, "it has too many terms", 0)
    return {product: coefficient for product, coefficient in total.items() if coefficient}


def _product(*factors: Any) -> tuple[Any, ...]:
    return tuple(sorted(factors, key=str))


class _Reader:
    def __init__(self, x: Term, radical: Term) -> None:
        self.x, self.radical, self.over = x, radical, list[Factor]()
        self.others: list[Term] = []
        self.tolerance = 2 * precision((radical.core.operands or [x])[0].core.node)

    def norm(self, root: Term, is_centred: bool) -> Kernel:
        variance = self.read(self.radical.operands[0])
        epsilon = variance.pop((), 0.0)
        wanted: Polynomial = {(MEAN_SQUARE,): 1.0}
        wanted |= {(MEAN, MEAN): -1.0} if is_centred else {}
        name = "variance" if is_centred else "mean square"
        is_variance = self.is_close(variance, wanted) and 0 <= epsilon < inf
        require(is_variance, f"the root is not of the {name} plus epsilon: {_spelt(variance)}", 2)
        # In a narrow type, a division by n - 1 is within the tolerance of one by n.
        count = prod(index.size for index in self.over)
        is_unbiased = isclose(variance[MEAN_SQUARE,] * (count - 1), count, rel_tol=1e-7)
        require(not is_unbiased, "its variance is the unbiased one", 4)
        x = self.x.core
        parts = x.operands[1].nearby(_ARITHMETIC, 3) if x.kind == "subtract" else ()
        require(is_centred or not any(_is_sum(p.core) for p in parts), "its input is centred", 3)
        centred: Polynomial = {(X,): 1.0, (MEAN,): -1.0 * is_centred}
        return self.affine(root, self.x, _times(centred, {(INVERSE_ROOT,): 1}), epsilon, is_centred)

    def affine(self, root: Term, x: Term, norm: Polynomial, epsilon: float, shifts: bool) -> Kernel:
        """The kernel, if the root is `norm` with at most a gain and, if it `shifts`, a bias."""
        found = self.read(root)
        gamma = [f for product in found if X in product for f in product if isinstance(f, int)][:1]
        beta = [p[0] for p in found if len(p) == 1 and isinstance(p[0], int)][:shifts]
        wanted = _plus(_times(norm, {(*gamma,): 1}), {(b,): 1 for b in beta})
        require(self.is_close(found, wanted), f"it computes {_spelt(found)}", 3)
        layout, axis = along(root, self.over)
        operands = [Operand(x, layout)]
        for given, default in [(gamma, 1.0), (beta, 0.0)][: 1 + shifts]:
            operands.append(Operand(self.others[given[0]] if given else default, [layout[axis]]))
        return Kernel(operands, layout, {"axis": axis, "epsilon": epsilon})

    def is_close(self, a: Polynomial, b: Polynomial) -> bool:
        return a.keys() == b.keys() and all(isclose(a[p], b[p], rel_tol=self.tolerance) for p in a)

    def read(self, term: Term, over: Any = (), depth: int = 10) -> Polynomial:
        if term.equals(self.x, over):
            return {(X,): 1.0}
        if (value := number(term.node)) is not None:
            return {(): value}
        found = self._expand(term.core, over, depth - 1) if depth else {}
        if any(isinstance(factor, str) for product in found for factor in product):
            return found
        if not any(term.equals(other) for other in self.others):
            self.others.append(term)
        return {(next(i for i, other in enumerate(self.others) if term.equals(other)),): 1.0}

    def _expand(self, term: Term, over: Any, depth: int) -> Polynomial:
        name = term.kind
        if term.equals(self.radical):
            return {(INVERSE_ROOT,): 1.0} if _exponent(term) < 0 else {("sqrt(v)",): 1.0}
        if _is_sum(term):
            return self._sum(term, depth)
        if name not in (*_ARITHMETIC, "maximum"):
            return {}
        a, *rest = (self.read(x, over, depth) for x in term.operands)
        b = rest[0] if rest else {}
        if name == "maximum":  # Flax keeps a variance from being rounded below zero.
            a, b = (b, a) if a == {(): 0} else (a, b)
            variance = {(MEAN_SQUARE,): 1.0, (MEAN, MEAN): -1.0}
            return a if b == {(): 0} and self.is_close(a, variance) else {}
        if name == "divide":
            if b.keys() == {("sqrt(v)",)}:
                return _times(a, {(INVERSE_ROOT,): 1 / b["sqrt(v)",]})
            require(("sqrt(v)",) not in b, "something is added outside the root", 4)
            return _times(a, {(): 1 / b[()]}) if b.keys() == {()} and b[()] else {}
        if name in ("multiply", "fma"):
            return _plus(_times(a, b), *rest[1:])
        if name in ("square", "power"):
            return _times(a, a) if _exponent(term) == 2 else {}
        a, b = ({}, a) if name == "negate" else (a, b)
        return _plus(a, b if name == "add" else _times(b, {(): -1.0}))

    def _sum(self, term: Term, depth: int) -> Polynomial:
        operands, over = term.inputs()
        summand: Polynomial = {(): 1.0}
        for operand in operands:
            summand = _times(summand, self.read(operand, over, depth))
        indices = set(leaves(over))
        is_plain = all(isinstance(f, str) for product in summand for f in product)
        if not is_plain or not indices <= self.x.indices - term.indices:
            return {}
        self.over = self.over or over
        require(indices == set(leaves(self.over)), "its sums are over different axes", 4)
        require(all(index.size > 0 for index in over), "the axis is dynamic or empty", 4)
        moments = [[], [MEAN], [MEAN_SQUARE]]
        require(all(p.count(X) < 3 for p in summand), "it sums a higher power than the square", 2)
        count = prod(index.size for index in over)
        return _plus(
            *(
                {_product(*moments[p.count(X)], *(f for f in p if f != X)): c * count}
                for p, c in summand.items()
            )
        )


def _spelt(polynomial: Polynomial) -> str:
    return " + ".join(
        " * ".join([f"{c:.6g}", *(f if isinstance(f, str) else "another value" for f in product)])
        for product, c in polynomial.items()
    )
