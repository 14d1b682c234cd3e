"""Matrix products and convolutions, which both end in `np.matmul`."""

from __future__ import annotations

import functools
import math
from collections.abc import Sequence
from operator import methodcaller
from typing import Any

import numpy as np
from jax import lax

from pirjax.runtime.numpy_eval.layout import Ints
from pirjax.runtime.numpy_eval.rules import (
    FLOATS,
    NUMBERS,
    Array,
    Staged,
    Unsupported,
    passing,
    primitive,
    size_of,
)
from pirjax.runtime.numpy_eval.windows import windows_of

_FEWEST_SHARED_TERMS, _FEWEST_SHARED_WITH_VECTOR = 2**18, 2**13
"""BLAS does not share out a smaller product among threads."""
_MOST_TERMS_ON_ONE_CORE = 2**22
"""So many take XLA as long as they take BLAS, and so are no reason to compile."""


def _product_cost(eqn: Any, terms: int) -> float:
    """`terms` are added up for each element of the result. BLAS does that only for floats."""
    (result,) = eqn.outvars
    count, passes = terms * size_of(result), passing(sum(map(size_of, [*eqn.invars, result])))
    is_float = result.aval.dtype.kind == "f"
    return 4000 + passes + (0.03 * max(count - _MOST_TERMS_ON_ONE_CORE, 0) if is_float else count)


def _dot_cost(eqn: Any) -> float:
    (summed, _), _ = eqn.params["dimension_numbers"]
    return _product_cost(eqn, math.prod([eqn.invars[0].aval.shape[axis] for axis in summed]))


def _require_one_type(x: Any, y: Any, result_type: Any, precision: Any) -> None:
    if y.dtype != x.dtype or (result_type is not None and result_type != x.dtype):
        raise Unsupported("the product mixes types")
    if not (precision is None or isinstance(precision, tuple)):
        raise Unsupported("the product names an algorithm")


@primitive("dot_general", NUMBERS, rounds=True, staged=True, cost=_dot_cost)
def _dot(
    x: Any, y: Any, *, dimension_numbers: Any, preferred_element_type: Any, precision: Any
) -> Staged:
    _require_one_type(x, y, preferred_element_type, precision)
    (x_summed, y_summed), (x_batch, y_batch) = dimension_numbers
    x_free = [axis for axis in range(x.ndim) if axis not in (*x_summed, *x_batch)]
    y_free = [axis for axis in range(y.ndim) if axis not in (*y_summed, *y_batch)]
    shape = [x.shape[axis] for axis in (*x_batch, *x_free)] + [y.shape[axis] for axis in y_free]
    left, right = _grouping(x, x_batch, x_free, x_summed), _grouping(y, y_batch, y_summed, y_free)
    return lambda x, y: _matmul(left(x), right(y)).reshape(shape)


def _grouping(x: Any, *groups: Ints) -> Staged:
    """Makes an array like `x` have one axis for each group of its axes."""
    sizes = tuple([math.prod([x.shape[axis] for axis in group]) for group in groups])
    order = [axis for group in groups for axis in group]
    if order == sorted(order):
        return methodcaller("reshape", sizes)
    return lambda x: x.transpose(order).reshape(sizes)


def _grouped(x: Array, *groups: Ints) -> Any:
    return _grouping(x, *groups)(x)


def _matmul(x: Array, y: Array) -> Any:
    """The product of two stacks of matrices.

    BLAS's threads are kept asleep. After a product they spin for a while, and take XLA's cores.
    The limit holds for the process. One that another thread has set is left for it to lift.
    """
    (_, rows, terms), columns = x.shape, y.shape[2]
    if terms == 1:  # BLAS may skip a lone factor of 0, and so lose the NaN of `0 * inf`.
        return x * y
    x, y = _for_blas(x), _for_blas(y)
    fewest = _FEWEST_SHARED_TERMS if rows > 1 < columns else _FEWEST_SHARED_WITH_VECTOR
    if rows * terms * columns < fewest:
        return x @ y
    limited = [(each, n) for each in _blas_libraries() if (n := each.num_threads) and n > 1]
    try:
        for library, _ in limited:
            library.set_num_threads(1)
        return x @ y
    finally:
        for library, threads in limited:
            library.set_num_threads(threads)


@functools.cache
def _blas_libraries() -> list[Any]:
    from threadpoolctl import ThreadpoolController  # type: ignore[import-untyped]

    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


def _for_blas(x: Array) -> Array:
    """NumPy has a far slower loop of its own for matrices that are strided or broadcast."""
    return x if x.flags.c_contiguous or x.mT.flags.c_contiguous else np.ascontiguousarray(x)


def _convolution_cost(eqn: Any) -> float:
    numbers, filter = eqn.params["dimension_numbers"], eqn.invars[1]
    outputs = filter.aval.shape[numbers.rhs_spec[0]] or 1
    terms, groups = size_of(filter) // outputs, eqn.params["feature_group_count"]
    patches = size_of(eqn.outvars[0]) // outputs * terms * groups * eqn.params["batch_group_count"]
    return 30_000 + _product_cost(eqn, terms) + 2.5 * int(patches) + 2 * size_of(filter)


@primitive("conv_general_dilated", FLOATS, rounds=True, cost=_convolution_cost, compile_cost=30e6)
def convolve(
    x: Array,
    filter: Array,
    *,
    window_strides: Ints,
    padding: Sequence[Ints],
    lhs_dilation: Ints,
    rhs_dilation: Ints,
    dimension_numbers: lax.ConvDimensionNumbers,
    feature_group_count: int,
    batch_group_count: int,
    preferred_element_type: Any,
    precision: Any,
) -> Any:
    """The patches under the filter become the rows of one matrix for each group."""
    _require_one_type(x, filter, preferred_element_type, precision)
    if not (x.size and filter.size and np.isfinite(filter).all() and np.isfinite(x).all()):
        raise Unsupported("XLA may or may not multiply by the zeros that it pads with")
    x_axes, filter_axes, result_axes = dimension_numbers
    x, filter = x.transpose(x_axes), filter.transpose(filter_axes)
    groups, rank = feature_group_count * batch_group_count, x.ndim - 2
    if batch_group_count > 1:
        x = x.reshape(groups, -1, *x.shape[1:])
    else:
        x = x.reshape(len(x), groups, -1, *x.shape[2:]).swapaxes(0, 1)
    sizes = filter.shape[2:]
    patches = windows_of(x, 0, sizes, window_strides, padding, lhs_dilation, rhs_dilation)
    places, taps = range(3, 3 + rank), range(3 + rank, 3 + 2 * rank)
    rows = _grouped(patches, [0], [1, *places], [*taps, 2])
    filter = filter.reshape(groups, -1, *filter.shape[1:])
    out = _matmul(rows, _grouped(filter, [0], [*places, 2], [1]))
    shape = x.shape[1], *patches.shape[3 : 3 + rank], groups * filter.shape[1]
    out = np.moveaxis(out.swapaxes(0, 1).reshape(shape), -1, 1)
    return out.transpose(np.argsort(result_axes))
