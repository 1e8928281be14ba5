"""The order of complex numbers: by their real parts, then by their imaginary parts."""

from hlo_opt import Node, expansion, form
from hlo_opt.ops import clamp, compare, imag, maximum, minimum, real, select
from hlo_opt.patterns import X, any_of


def _compare(z: Node, w: Node, direction: str) -> Node:
    by_real, by_imag = (compare(part(z), part(w), direction) for part in (real, imag))
    return select(compare(real(z), real(w), "EQ"), by_imag, by_real)


@form(any_of(clamp, compare, maximum, minimum)(X))
def complex_order(root: Node, x: Node) -> bool:
    """clamp, maximum, minimum or an ordering compare of complex numbers"""
    return x.dtype.is_complex and root.attrs.get("comparison_direction") not in ("EQ", "NE")


@expansion(complex_order, dynamic=True)
def order_by_parts(root: Node) -> Node:
    """z < w -> select(real(z) == real(w), imag(z) < imag(w), real(z) < real(w))"""
    z, w, *rest = root.operands
    if root.op == "stablehlo.clamp":
        return minimum(maximum(w, z), *rest)
    if root.op == "stablehlo.compare":
        return _compare(z, w, root.attrs["comparison_direction"])
    return select(_compare(z, w, "GT" if root.op == "stablehlo.maximum" else "LT"), z, w)
