"""Elementwise functions whose last bits depend on who computes them."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from pirjax.runtime.numpy_eval.rules import FLOATS, NUMBERS, Array, per_element, primitive

_LIBRARY_CALL, _PYTHON_CALL = per_element(5), per_element(80)
_UFUNCS = {
    "sqrt": np.sqrt,
    "exp": np.exp,
    "expm1": np.expm1,
    "log": np.log,
    "log2": np.log2,
    "log1p": np.log1p,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "asin": np.arcsin,
    "acos": np.arccos,
    "atan": np.arctan,
    "atan2": np.arctan2,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "asinh": np.arcsinh,
    "acosh": np.arccosh,
    "atanh": np.arctanh,
}
for _name, _ufunc in _UFUNCS.items():
    primitive(_name, FLOATS, rounds=True, cost=_LIBRARY_CALL)(_ufunc)

# SciPy has these as ufuncs, but importing them takes as long as ten compilations.
primitive("erf", FLOATS, rounds=True, cost=_PYTHON_CALL)(np.frompyfunc(math.erf, 1, 1))
primitive("erfc", FLOATS, rounds=True, cost=_PYTHON_CALL)(np.frompyfunc(math.erfc, 1, 1))

# The single-precision polynomials of Giles's approximation, highest power first.
_ERF_INV_CENTER = (
    *(2.81022636e-08, 3.43273939e-07, -3.5233877e-06, -4.39150654e-06, 0.00021858087),
    *(-0.00125372503, -0.00417768164, 0.246640727, 1.50140941),
)
_ERF_INV_TAILS = (
    *(-0.000200214257, 0.000100950558, 0.00134934322, -0.00367342844, 0.00573950773),
    *(-0.0076224613, 0.00943887047, 1.00167406, 2.83297682),
)


@primitive("rsqrt", FLOATS, cost=_LIBRARY_CALL)
def reciprocal_root(x: Array) -> Any:
    return 1 / np.sqrt(x)


@primitive("logistic", FLOATS, rounds=True, cost=_LIBRARY_CALL)
def logistic(x: Array) -> Any:
    return 1 / (1 + np.exp(-x))


@primitive("pow", NUMBERS, rounds=True, cost=per_element(15))
def power(x: Array, y: Array) -> Any:
    """`np.power` would take a square root for 0.5, which differs at -0.0 and at -inf."""
    return np.float_power(x, y.astype(x.dtype))


@primitive("erf_inv", frozenset({"float32"}), rounds=True, cost=per_element(15, 40_000))
def inverse_erf(x: Array) -> Any:
    w = -np.log1p(-x * x)
    center = np.polyval(np.array(_ERF_INV_CENTER, x.dtype), w - 2.5)
    tails = np.polyval(np.array(_ERF_INV_TAILS, x.dtype), np.sqrt(w) - 3)
    return x * np.where(np.abs(x) == 1, np.inf, np.where(w < 5, center, tails))
