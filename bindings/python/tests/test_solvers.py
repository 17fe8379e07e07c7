"""Triangles, preconditioners, Schur complements, least squares and batches."""

import copy
from typing import Any

import numpy as np
import pytest
from scipy import sparse
from scipy.sparse import linalg

import symplan
from support import assert_close, assert_solves, dense, grid, noise, ramp, saddle, tall

A = grid(6)
b = ramp(36)
PRECONDITIONERS = [
    symplan.Jacobi,
    symplan.BlockJacobi,
    symplan.SymmetricGaussSeidel,
    symplan.IncompleteCholesky,
    symplan.IncompleteLu,
]


def test_triangles() -> None:
    upper = sparse.triu(A, format="csr")
    solver = symplan.TriangularSolver(upper)
    other = solver.copy()
    assert_solves(2 * upper, solver.set_values(2 * upper.data).solve(b), b)
    assert_solves(upper, other.solve(b), b)
    assert_solves(upper.T, symplan.TriangularSolver(upper, transposed=True).solve(b), b)
    unit = symplan.TriangularSolver(A, lower=True, unit_diagonal=True)
    assert_solves(sparse.tril(A, -1) + np.eye(36), unit.solve(b), b)
    assert solver.solve(sparse.csc_array(np.eye(36)[:, [2]])).nnz == 3
    with pytest.raises(symplan.Error, match=r"not triangular.*pass lower=True"):
        symplan.TriangularSolver(A)
    with pytest.raises(symplan.SingularError):
        solver.set_values(0 * upper.data)


@pytest.mark.parametrize("kind", PRECONDITIONERS)
@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_preconditioners_cut_scipys_iterations(kind: Any, dtype: Any) -> None:
    scale = sparse.diags_array(np.geomspace(1, 30, 36))
    hard = sparse.csr_array(scale @ A @ scale)

    def iterations(M: Any) -> int:
        steps: list[object] = []
        x, info = linalg.cg(hard, b, M=M, rtol=1e-10, callback=steps.append)
        assert info == 0
        assert_solves(hard, x, b, 1e-7)
        return len(steps)

    M = kind(hard.astype(dtype))
    assert 2 * iterations(M) < iterations(None)
    B = noise(36, 3)
    assert_close(M @ B, np.column_stack([M @ column for column in B.T]))


def test_preconditioners_are_what_they_say() -> None:
    D, L = np.diag(A.diagonal()), np.tril(dense(A))
    blocks = dense(A) * np.kron(np.eye(12), np.ones((3, 3)))
    assert_solves(2 * D, symplan.Jacobi(A, weight=0.5) @ b, b)
    assert_solves(blocks, symplan.BlockJacobi(A, block_size=3) @ b, b)
    M = symplan.SymmetricGaussSeidel(2 * L, lower=True).factorize(L)
    assert_solves(L @ np.linalg.solve(D, L.T), M.solve(b), b)
    for kind in symplan.IncompleteCholesky, symplan.IncompleteLu:
        inverse = kind(A, order="multicolour") @ np.eye(36)
        assert_close(np.linalg.inv(inverse)[A.nonzero()], dense(A)[A.nonzero()])
    assert symplan.IncompleteCholesky(A).shift == 0
    with pytest.raises(TypeError, match="cannot be copied"):
        copy.copy(M)


def test_a_single_preconditioner_takes_any_double_residual() -> None:
    scales = np.array([1e-200, 1e-60, 1e60, 0])
    x = symplan.IncompleteCholesky(A.astype(np.float32)) @ np.outer(b, scales)
    for column, scale in zip(x.T, scales, strict=True):
        assert_close(column, symplan.IncompleteCholesky(A) @ (scale * b), 1e-5)


@pytest.mark.parametrize("kind", PRECONDITIONERS)
def test_a_symmetric_preconditioner_has_a_transpose(kind: Any) -> None:
    M = kind(A, lower=True)
    assert_close(M.T @ np.eye(36), (M @ np.eye(36)).T)
    assert_solves(A, linalg.bicg(A, b, M=M, rtol=1e-12)[0], b, 1e-9)
    if kind is not symplan.IncompleteCholesky:
        with pytest.raises(NotImplementedError, match="pass lower=True"):
            linalg.bicg(A, b, M=kind(A))


def test_gmres_on_an_unsymmetric_matrix() -> None:
    flow = A + 0.5 * sparse.triu(A, 1)
    x, info = linalg.gmres(flow, b, M=symplan.IncompleteLu(flow), rtol=1e-12, maxiter=2, restart=8)
    assert info == 0
    assert_solves(flow, x, b, 1e-9)


def test_eigsh_about_an_interior_shift() -> None:
    inverse = symplan.ldl_factor(A, beta=-20.3).as_operator()
    found = linalg.eigsh(A, k=3, sigma=20.3, OPinv=inverse, return_eigenvectors=False)
    nearest = sorted(np.linalg.eigvalsh(dense(A)), key=lambda value: abs(value - 20.3))[:3]
    assert_close(np.sort(found), np.sort(nearest))
    assert_close(inverse.T @ b, inverse @ b)


def test_schur_complement() -> None:
    K, kept, right = saddle(4), [19, 16, 17, 18], noise(20, 2)
    schur = symplan.SchurComplement(2 * K, kept).factorize(K).copy()
    S = schur.complement()
    assert_close(S, np.linalg.inv(np.linalg.inv(dense(K))[kept][:, kept]))
    for given in right, right[:, 0]:
        assert_solves(K, schur.expand(given, np.linalg.solve(S, schur.reduce(given))), given)
    with pytest.raises(symplan.Error, match="wrong size"):
        schur.expand(right, np.ones(4))


def test_least_squares() -> None:
    J, right, weights = dense(tall()), noise(30, 2), ramp(30)
    solver = symplan.LeastSquares(tall())
    assert_close(solver.solve(right), np.linalg.lstsq(J, right)[0])
    assert_close(symplan.LeastSquares(tall().T).solve(b[:12]), np.linalg.lstsq(J.T, b[:12])[0])
    x = solver.copy().factorize(tall(), damping=3, weights=weights).solve(right)
    assert_solves(J.T * weights @ J + 3 * np.eye(12), x, J.T * weights @ right)
    with pytest.raises(symplan.SingularError, match="rank deficient"):
        symplan.LeastSquares(np.ones((4, 2)))


def test_least_squares_keeps_its_damping_and_weights() -> None:
    right, weights = noise(30), ramp(30)
    solver = symplan.LeastSquares(tall(), damping=3, weights=weights)
    x = solver.solve(right)
    weights[:] = 1
    plain = solver.factorize(tall(), damping=0, weights=weights).solve(right)
    assert_close(plain, np.linalg.lstsq(dense(tall()), right)[0])
    assert_close(solver.factorize(tall()).solve(right), x)


@pytest.mark.parametrize("form", [sparse.csc_array, sparse.csr_matrix, dense])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-11), (np.float32, 1e-5)])
def test_qr(form: Any, dtype: Any, tolerance: float) -> None:
    J, right = dense(tall()).astype(dtype), noise(30, 2).astype(dtype)
    qr = symplan.Qr(form(2 * J)).factorize(form(J)).copy()
    assert_close(qr.solve(right), np.linalg.lstsq(J, right)[0], tolerance)
    padded = np.pad(dense(qr.R), ((0, 18), (0, 0)))
    assert np.array_equal(padded, np.triu(padded))
    assert_close(qr.apply_q(padded), J, tolerance)
    assert_close(qr.apply_q(J, transposed=True), padded, tolerance)
    with pytest.raises(symplan.SingularError, match="rank deficient"):
        symplan.Qr(form(np.ones((4, 2), dtype)))
    with pytest.raises(symplan.Error, match="at least as many rows"):
        symplan.Qr(form(J.T))


@pytest.mark.parametrize(("kind", "matrix"), [("CholeskyBatch", A), ("LdlBatch", saddle(5, 1))])
def test_batches(kind: str, matrix: Any) -> None:
    batch = getattr(symplan, kind)(symplan.analyze(matrix), 5)
    values, right = np.outer(ramp(5), matrix.data), noise(5, matrix.shape[0])
    expected = np.linalg.solve(dense(matrix), right.T).T / ramp(5)[:, None]
    assert_close(batch.factorize_and_solve(values, right), expected)
    assert batch.factorize(np.asfortranarray(values)) == {}
    assert_close(batch.solve(right), expected)
    assert_close(batch.slogdet(), np.linalg.slogdet(np.multiply.outer(ramp(5), dense(matrix))))

    values[3, 0] = np.nan
    with pytest.raises(symplan.FactorizationError, match="system 3"):
        batch.factorize(values)
    assert batch.factorize(values, check=False)[3].code == "not_finite"
    assert list(np.isnan(batch.solve(right)).any(axis=1)) == [False, False, False, True, False]
    assert np.isnan(batch.slogdet()).tolist() == 2 * [[False, False, False, True, False]]
    with pytest.raises(symplan.Error, match="values has shape"):
        batch.factorize(values.T)
    with pytest.raises(symplan.Error, match="no factor"):
        batch.solve(right)
    batch.factorize(values, check=False)
    with pytest.raises(symplan.Error, match="b has shape"):
        batch.factorize_and_solve(values, right.T)
    with pytest.raises(symplan.Error, match="no factor"):
        batch.solve(right)
