"""Generated from each `__all__` in linalg/ by `make generate`. Do not edit."""

# mypy: disable-error-code="assignment, method-assign"

from pirjax.frontend import Tensor
from pirjax.linalg.exponential import matrix_exp
from pirjax.linalg.factoring import (
    eigvalsh,
    householder_product,
    lu,
    matrix_rank,
    ormqr,
    pca_lowrank,
    qr,
    svd_lowrank,
)
from pirjax.linalg.generated import (
    cholesky,
    cholesky_solve,
    det,
    eig,
    eigh,
    eigvals,
    lu_unpack,
    matrix_power,
    multi_dot,
    slogdet,
    svd,
    svdvals,
    triangular_solve,
)
from pirjax.linalg.norms import cond, matrix_norm, norm, vector_norm
from pirjax.linalg.solving import cholesky_inverse, inv, lstsq, lu_solve, pinv, solve
from pirjax.linalg.statistics import corrcoef, cov

__all__ = [
    "cholesky",
    "cholesky_inverse",
    "cholesky_solve",
    "cond",
    "corrcoef",
    "cov",
    "det",
    "eig",
    "eigh",
    "eigvals",
    "eigvalsh",
    "householder_product",
    "inv",
    "lstsq",
    "lu",
    "lu_solve",
    "lu_unpack",
    "matrix_exp",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "multi_dot",
    "norm",
    "ormqr",
    "pca_lowrank",
    "pinv",
    "qr",
    "slogdet",
    "solve",
    "svd",
    "svd_lowrank",
    "svdvals",
    "triangular_solve",
    "vector_norm",
]

Tensor.cholesky = cholesky
Tensor.cholesky_inverse = cholesky_inverse
Tensor.cholesky_solve = cholesky_solve
Tensor.cond = cond
Tensor.corrcoef = corrcoef
Tensor.cov = cov
Tensor.det = det
Tensor.eig = eig
Tensor.eigh = eigh
Tensor.eigvals = eigvals
Tensor.eigvalsh = eigvalsh
Tensor.householder_product = householder_product
Tensor.inv = inv
Tensor.lstsq = lstsq
Tensor.lu = lu
Tensor.lu_solve = lu_solve
Tensor.lu_unpack = lu_unpack
Tensor.matrix_exp = matrix_exp
Tensor.matrix_norm = matrix_norm
Tensor.matrix_power = matrix_power
Tensor.matrix_rank = matrix_rank
Tensor.norm = norm
Tensor.ormqr = ormqr
Tensor.pca_lowrank = pca_lowrank
Tensor.pinv = pinv
Tensor.qr = qr
Tensor.slogdet = slogdet
Tensor.solve = solve
Tensor.svd = svd
Tensor.svd_lowrank = svd_lowrank
Tensor.svdvals = svdvals
Tensor.triangular_solve = triangular_solve
Tensor.vector_norm = vector_norm
