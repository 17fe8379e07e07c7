"""One call, for a system that is solved once."""

from typing import overload

from numpy.typing import ArrayLike

from . import _core
from ._arrays import Array, integer, solved, vector
from ._errors import NotSymmetricError
from ._matrices import (
    Matrix,
    Sparse,
    as_columns,
    is_sparse,
    pattern_of,
    precision_of,
    promoted,
    solved_sparse,
)
from ._triangular import TriangularSolver


@overload
def solve(A: Matrix, b: Sparse, *, threads: int = 0) -> Sparse: ...
@overload
def solve(A: Matrix, b: ArrayLike, *, threads: int = 0) -> Array: ...
def solve(A: Matrix, b: Matrix, *, threads: int = 0) -> Sparse | Array:
    """Solves A x = b for A exactly as it is given, which must be symmetric or triangular.

    A symmetric matrix goes to Cholesky, and to L D L^T if that fails.
    """
    A = promoted(A, b)
    size, dtype = A.shape[0], precision_of(A)
    as_columns(b, "b", size)
    pattern, values = pattern_of(A), vector(A.data, "A", dtype)
    side = pattern.side(values)
    if side != _core.Triangle.both:
        return TriangularSolver(A, lower=side == _core.Triangle.lower, threads=threads).solve(b)

    try:
        factor = _core.Factor(pattern, values, integer(threads, "threads"))
    except NotSymmetricError as error:
        error.add_note("symplan solves symmetric and triangular systems.")
        raise

    def solve_dense(part: object) -> Array:
        return solved(factor.solve, part, dtype, size, None)

    return solved_sparse(solve_dense, b, dtype, size) if is_sparse(b) else solve_dense(b)
