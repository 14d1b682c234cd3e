"""`paddle.linalg`, in double precision, where rounding does not depend on the algorithm."""

import numpy as np

from tests.helpers import normal


def real(*shape, seed=0):
    return normal(*shape, seed=seed, dtype=np.float64)


def mixed(*shape):
    return real(*shape, seed=1) + 1j * real(*shape, seed=2)


A = real(2, 3, 3)
DEFINITE = A @ A.mT + np.eye(3)
ARRAYS = {
    "a": A,
    "q": real(3, 3),
    "tall": real(2, 4, 3),
    "wide": real(3, 5),
    "rhs": real(3, 2),
    "ys": real(2, 4, 2),
    "v": real(3),
    "vs": real(2, 3),
    "spd": DEFINITE,
    "low": np.linalg.cholesky(DEFINITE),
    "zq": mixed(3, 3),
    "zt": mixed(4, 3),
    "zr": mixed(3, 2),
    "flat": np.outer([1.0, 2, 4], [1, 2, 3]),
    "piv": np.int32([3, 3, 3]),
    "counts": np.array([1, 2, 0, 3, 1]),
    "weights": np.abs(real(5)),
    "none": real(0, 3, 3),
    "f": normal(3, 3),
}
_LINES = """
L.inv(a); paddle.inverse(zq); L.inv(none); L.matrix_power(a, 5); L.matrix_power(q, -2); q.matrix_power(0)
L.det(a); L.det(zq); L.det(tall @ tall.mT + paddle.eye(4, dtype="float64")); L.slogdet(a)
L.solve(a, rhs); L.solve(a, v); L.solve(a, vs); L.solve(a, rhs.T, left=False)
L.triangular_solve(q, a, False, True); L.triangular_solve(q, rhs, unitriangular=True); L.triangular_solve(zq, zr, transpose=True)
paddle.cholesky(spd); L.cholesky(spd + a.tril(-1), True); L.cholesky_solve(rhs, low); L.cholesky_solve(a, q.triu(), True); L.cholesky_inverse(low[0])
L.qr(tall); L.qr(wide); L.qr(zt)
[values] L.qr(tall, "complete"); L.qr(tall, "r")  # Paddle has no gradient for these.
L.lu(a, get_infos=True); L.lu(wide); L.lu_unpack(*L.lu(tall))[1:]; L.lu_unpack(wide, piv)[1:]
[values] L.lu(flat, get_infos=True); L.lu_unpack(*L.lu(tall))[0]; L.lu_unpack(q, piv, False)[0]; L.svd(zt); L.eig(a); L.eig(zq)  # A zero pivot, a permutation and the phase of a vector have no gradient.
L.lu_solve(rhs, a, piv)
[values] L.lu_solve(rhs, q, piv, "T"); L.lu_solve(zr, zq, piv); L.matrix_power(zq, -2); L.slogdet(zq); L.eigh(a)  # Paddle's gradients are wrong.
L.svd(tall); L.svd(wide, True); L.svd(zt)[0].abs(); L.svd(none); L.svdvals(tall)
L.eigh(q, "U"); L.eigh(zq); paddle.eigvalsh(q); L.eigvalsh(zq, "U"); L.eig(q)[0]; L.eig(a)[1].abs(); L.eigvals(a); L.eigvals(zq)
L.matrix_rank(flat); L.matrix_rank(a, vs[:, 0].abs()); L.matrix_rank(flat, hermitian=True); L.matrix_rank(zt, rtol=0.5); L.matrix_rank(a, atol=d0); L.matrix_rank(e)
L.lstsq(tall, ys, driver="gels"); L.lstsq(tall, ys, driver="gelss"); L.lstsq(wide, rhs, driver="gelsd"); L.lstsq(flat, rhs); L.lstsq(wide, rhs, 0.6, "gelsd")
L.pinv(tall); L.pinv(wide, 0.6); L.pinv(zq, hermitian=True)
L.cond(tall); L.cond(a, -2); L.cond(q, "nuc"); L.cond(a, -float("inf"))
L.matrix_exp(q * 4); L.matrix_exp(d0); L.matrix_exp(f)
[values] L.householder_product(tall + 0, vs); L.householder_product(zt + 0, zr[0]); L.ormqr(tall + 0, vs, a); L.ormqr(tall + 0, vs, ys, transpose=True); L.ormqr(zq + 0, zq[0], zt, False, True)  # Paddle writes to x, which spoils its backward pass.
L.cov(wide); L.cov(wide, False, False); L.cov(v); L.cov(wide, fweights=counts, aweights=weights); L.cov(wide, ddof=False, aweights=weights); L.corrcoef(tall[0], False); L.corrcoef(v)
[types] L.svd_lowrank(tall, 2); L.pca_lowrank(wide)
[values] L.svd_lowrank(tall, M=v)[1]; L.svd_lowrank(wide, niter=0)[1]; L.pca_lowrank(tall, 3, False)[1]  # Paddle crashes in the backward pass.
[raises] L.inv(flat); L.solve(flat, v); L.cholesky(-spd); L.det(wide); L.qr(q, "full"); L.lu(q, False); L.svd(q * np.nan); L.lu_unpack(q, piv + 1)
[raises] L.lstsq(q, rhs, driver="qr"); L.lstsq(q.tril(-1), rhs, driver="gels"); L.cond(wide, 1); L.matrix_rank(q, 1, atol=1); L.cov(wide, fweights=-counts); L.cov(wide, fweights=weights); L.cov(wide, aweights=v * v); L.svd_lowrank(wide, 4); L.householder_product(wide, v)
"""
LINES = _LINES.replace("L.", "paddle.linalg.")
