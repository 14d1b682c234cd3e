"""Rows for complex numbers, bits, the parts of floats, and special functions."""

import math

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32, normal, positive

X, Y, P = normal(2, 3), normal(3, seed=1), positive(2, 3)
Z = X + 1j * Y
PAIRS = np.stack([Z.real, Z.imag], -1)
BITS, PLACES = np.int8([1, -8, -5, -9]), np.int8([7, 2, 8, -1])


def bessel(order, x):
    terms = (
        (x / 2) ** (2 * k + order) / math.gamma(k + 1) / math.gamma(k + order + 1)
        for k in range(12)
    )
    return sum(terms)


ROWS = [
    Row("complex", [X, Y], want=Z),
    *(Row(op, [Z], want=getattr(np, op)) for op in ("real", "imag", "conj", "angle")),
    Row("as_complex", [PAIRS], want=Z),
    Row("as_real", [Z], want=PAIRS),
    Row("trunc_divide", [i32([[7, -7, 1]]), i32([2])], want=i32([[3, -3, 0]])),
    Row("copysign", [X, Y], want=np.copysign),
    Row("nextafter", [X, Y], want=np.nextafter),
    Row("bitwise_left_shift", [BITS, PLACES], want=np.int8([-128, -32, 0, 0])),
    Row("bitwise_right_shift", [BITS, PLACES], want=np.int8([0, -2, -1, -1])),
    Row("gammaln", [P], want=f32(np.vectorize(math.lgamma)(P))),
    Row("polygamma", [f32([0.5, 1])], {"n": 1}, f32([math.pi**2 / 2, math.pi**2 / 6])),
    Row("gammaincc", [f32([2]), P], want=(1 + P) * np.exp(-P)),
    Row("i0", [X], want=bessel(0, X)),
    Row("i1", [X], want=bessel(1, X)),
    Row("i0e", [X], want=bessel(0, X) * np.exp(-abs(X))),
    Row("i1e", [X], want=bessel(1, X) * np.exp(-abs(X))),
]

NOT_COMPARED = {"gammaincc": "Paddle's op does not broadcast, but reads past the end of x"}
