"""Cholesky factors and triangular systems, as loops that eliminate one column at a time."""

from hlo_opt import Node, expansion
from hlo_opt import ops as o
from hlo_opt.patterns import LEFT, LOWER, TRANSPOSITION, UNIT, A, B

from ..linalg.elimination import cholesky, solve_triangular
from ..linalg.matrix import Matrix


@expansion(o.cholesky(A, LOWER), dynamic=True)
def expand_cholesky(a: Node, lower: bool) -> Node:
    """cholesky(a) -> for each j: l = a[:, j] / sqrt(a[j, j]); a -= l · lᴴ; a[:, j] = l"""
    if 0 in a.shape:
        return a
    factor = cholesky(Matrix.of(a)) if lower else cholesky(Matrix.of(a).T).T
    return o.cast(factor.tensor(), a.dtype)


@expansion(o.triangular_solve(A, B, LEFT, LOWER, UNIT, TRANSPOSITION), dynamic=True)
def expand_triangular_solve(
    a: Node, b: Node, left: bool, lower: bool, unit: bool, transposition: str
) -> Node:
    """triangular_solve(a, b) -> for each j: b[j] /= a[j, j]; b[later] -= a[later, j] · b[j]"""
    if 0 in b.shape:
        return b
    triangle, sides = Matrix.of(a), Matrix.of(b)
    if transposition == "ADJOINT":
        triangle = triangle.conjugate
    if (transposition != "NO_TRANSPOSE") == left:  # x · a = b is aᵀ · xᵀ = bᵀ.
        triangle, lower = triangle.T, not lower
    x = solve_triangular(triangle, sides if left else sides.T, lower, unit)
    return o.cast((x if left else x.T).tensor(), b.dtype)
