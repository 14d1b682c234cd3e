"""What Paddle cannot check: where it has a defect, lacks a kernel, or raises."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import linalg
from tests.helpers import check, f32, i32, leaf, normal, run_compiled, run_eager, run_symbolic

A = normal(2, 2, dtype=np.float64)
Z = A + 1j * normal(2, 2, seed=1, dtype=np.float64)
PIVOTS = i32([2, 2])


@pytest.mark.parametrize(
    ("function", "reference"),
    [
        (linalg.matrix_norm, np.linalg.norm),
        (linalg.pinv, np.linalg.pinv),
        (linalg.corrcoef, np.corrcoef),
        (
            lambda z: linalg.lu_solve(z, *linalg.lu(z), "C"),
            lambda z: np.linalg.solve(z.T.conj(), z),
        ),
    ],
    ids=["matrix_norm", "pinv", "corrcoef", "lu_solve"],
)
def test_complex_matrices_are_conjugated(function, reference):
    check(run_compiled(function, Z), reference(Z))


GRADIENTS = {
    "matrix_power": (lambda z: linalg.matrix_power(z, 2), Z),
    "slogdet": (linalg.slogdet, Z),
    "lu_solve": (lambda z: linalg.lu_solve(z, z, PIVOTS, "T"), Z),
    "cholesky_solve": (lambda a: linalg.cholesky_solve(a, a), A),
    "eig": (lambda a: linalg.eig(a)[0], np.stack([A, A @ A + 1])),
    "eigh": (lambda a: linalg.eigh(a + a.mT)[0], np.stack([A, A @ A])),
    "eigvalsh": (lambda a: linalg.eigvalsh(a + a.mT), np.stack([A, A @ A])),
    "singular det": (linalg.det, np.float64([[1, 2], [2, 4]])),
    "householder_product": (lambda a: linalg.householder_product(a, a[0]), A),
    "matrix_exp": (linalg.matrix_exp, 3 * A),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", GRADIENTS)
def test_a_compiled_gradient_is_that_of_the_forward_pass(name):
    function, x = GRADIENTS[name]
    static = paddle.jit.to_static(function, full_graph=True)
    source = leaf(x)
    result = static(source)
    seed, direction = (
        normal(*t.shape, seed=5).astype(t.dtype) * (1 + 2j if t.dtype.kind == "c" else 1)
        for t in (result.numpy(), x)
    )
    (gradient,) = paddle.grad(result, source, paddle.to_tensor(seed))
    above, below = (run_eager(static, x + step * direction).numpy() for step in (1e-6, -1e-6))
    check(np.vdot(gradient.numpy(), direction).real, np.vdot(seed, above - below).real / 2e-6, 1e-6)


@pytest.mark.parametrize(("p", "want"), [(np.inf, [[0.75, 1], [1, 0]]), (0, [[1.5, 2], [1, 0]])])
def test_renorm_takes_the_norm_of_any_order(p, want):
    check(paddle.renorm(f32([[3, 4], [1, 0]]), p, 0, 1), f32(want))


def test_a_distance_of_zero_from_a_product_has_no_gradient():
    x = leaf(f32([[0, 0], [3, 4]]))
    paddle.cdist(x, x, compute_mode="use_mm_for_euclid_dist").sum().backward()
    check(x.grad, f32([[-1.2, -1.6], [1.2, 1.6]]))


def test_cdist_keeps_the_batch_of_empty_matrices():
    assert paddle.cdist(paddle.zeros([2, 0, 3]), paddle.zeros([2, 4, 3])).shape == [2, 0, 4]


def test_lstsq_gives_residuals_whatever_the_rank():
    _, residuals, rank, _ = linalg.lstsq(f32(np.ones((3, 2))), f32([[0], [0], [3]]), driver="gelsd")
    check([residuals, rank], [f32([6]), i32(1)])


def test_istft_undoes_stft_with_an_odd_frame():
    def round_trip(x):
        return x.stft(5, 2).istft(5, 2)

    check(run_symbolic(round_trip, normal(9)), normal(9))
