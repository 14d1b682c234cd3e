"""Rows for factorings, linear systems, spectra and Fourier transforms."""

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32, normal

A, TALL, SIDES = f32([[1, 2], [3, 4]]), normal(3, 2), normal(2, 3, seed=1)
DEFINITE = f32([[4, 2], [2, 5]])
FACTOR = np.linalg.cholesky(DEFINITE)
PACKED, PIVOTS = f32([[3, 4], [1 / 3, 2 / 3]]), i32([2, 2])
"""What `lu` makes of A."""
WAVES = (normal(2, 3) + 1j * normal(2, 3, seed=1)).astype(np.complex64)
ALONG_ROWS = {"axes": [1], "normalization": "ortho"}


def symmetric_gradient(function):
    """Of the sum at DEFINITE, where each step changes an element and its mirror image alike."""
    steps = [1e-30j * (step + step.T) / 2 for step in np.eye(4).reshape(4, 2, 2)]
    return {"x": np.reshape([function(DEFINITE + step).imag * 1e30 for step in steps], (2, 2))}


def cholesky_sum(a):
    return np.sqrt(a[0, 0]) + a[1, 0] / np.sqrt(a[0, 0]) + np.sqrt(a[1, 1] - a[1, 0] ** 2 / a[0, 0])


def least_squares(x, y):
    solution, residuals, rank, values = np.linalg.lstsq(x, y)
    return solution, residuals, i32(rank), values


ROWS = [
    Row("inverse", [A], want=f32([[-2, 1], [1.5, -0.5]])),
    Row("matrix_power", [DEFINITE / 4], {"n": -3}, np.linalg.matrix_power(DEFINITE / 4, -3)),
    Row("det", [A], want=np.linalg.det),
    Row("slogdet", [A], want=f32([-1, np.log(2)])),
    Row("solve", [A, SIDES], want=np.linalg.solve),
    Row("triangular_solve", [A, SIDES], {"transpose": True}, np.linalg.solve(np.triu(A).T, SIDES)),
    Row("cholesky_solve", [SIDES, FACTOR], want=np.linalg.solve(DEFINITE, SIDES)),
    Row("lu_solve", [SIDES, PACKED, PIVOTS], want=np.linalg.solve(A, SIDES)),
    Row("lstsq", [TALL, normal(3, 1)], {"driver": "gelsd"}, least_squares),
    Row("cholesky", [DEFINITE], want=FACTOR, want_grads=symmetric_gradient(cholesky_sum)),
    Row("qr", [TALL], want=tuple(np.linalg.qr(TALL))),
    Row("lu", [A], want=(PACKED, PIVOTS, i32(0))),
    Row(
        "lu_unpack",
        [PACKED, PIVOTS],
        want=(f32([[0, 1], [1, 0]]), f32([[1, 0], [1 / 3, 1]]), np.triu(PACKED)),
    ),
    Row("svd", [TALL], want=tuple(np.linalg.svd(TALL, full_matrices=False))),
    Row("svdvals", [TALL], want=np.linalg.svdvals),
    Row("eig", [A], want=tuple(map(np.complex64, np.linalg.eig(A)))),
    Row("eigvals", [A], want=np.complex64(np.linalg.eigvals(A))),
    Row(
        "eigh",
        [f32([[1, 0], [0, 3]])],
        want=(f32([1, 3]), f32(np.eye(2))),
        want_grads={"x": np.eye(2)},
    ),
    Row("eigvalsh", [DEFINITE], want=np.linalg.eigvalsh, want_grads={"x": np.eye(2)}),
    Row("matrix_rank", [f32([[1, 2], [2, 4]])], {"tol": 0}, np.int64(1)),
    Row("matrix_rank_tol", [A, f32([0.1, 1])], {"use_default_tol": False}, np.int64([2, 1])),
    Row("matrix_rank_atol_rtol", [A, f32(0), f32(0.1)], want=np.int64(1)),
    Row("fft_c2c", [WAVES], ALONG_ROWS | {"forward": False}, np.fft.ifft(WAVES, norm="ortho")),
    Row(
        "fft_r2c",
        [SIDES],
        ALONG_ROWS | {"forward": True, "onesided": True},
        np.fft.rfft(SIDES, norm="ortho"),
    ),
    Row("fft_c2r", [WAVES], ALONG_ROWS | {"forward": True}, np.fft.hfft(WAVES, norm="ortho")),
    Row(
        "frame",
        [f32(range(6))],
        {"frame_length": 3, "hop_length": 2},
        f32([[0, 2], [1, 3], [2, 4]]),
    ),
    Row("overlap_add", [A], {"hop_length": 1, "axis": 0}, f32([1, 5, 4])),
]

GRADIENT_NOT_COMPARED = dict.fromkeys(
    ["qr", "lu_unpack"],
    "Paddle crashes unless each factor has a gradient; the API's cases give both",
)
