"""A sparse tensor is two dense ones, so its functions are composed of ordinary ops."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.compiler.dtypes import DType, DTypeLike, Kind
from pirjax.errors import ArgumentError, DTypeError, OutOfRangeError, ShapeError, UnsupportedError
from pirjax.frontend import NDArray, Tensor, TensorLike, as_tensor
from pirjax.runtime import DeviceLike
from pirjax.tensor import index_add, scatter_nd_add, to_tensor, unique, zeros
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require, require_least_rank, require_rank


class SparseCooTensor:
    """Values with their coordinates. Those that share coordinates add up, and the rest is 0.

    It is not a `Tensor`: other functions take what `to_dense` gives.
    """

    def __init__(self, indices: Tensor, values: Tensor, shape: Sequence[Any]) -> None:
        self._indices, self._values, self.shape = indices, values, list(shape)

    @property
    def dtype(self) -> DType:
        return self._values.dtype

    @property
    def ndim(self) -> int:
        return len(self.shape)

    def indices(self) -> Tensor:
        """The coordinates, [sparse axes, count]."""
        return self._indices

    def values(self) -> Tensor:
        """The stored values, [count, *dense axes]."""
        return self._values

    def nnz(self) -> Any:
        """The number of stored values."""
        return sizes(self._values)[0]

    def is_sparse(self) -> bool:
        return True

    is_sparse_coo = is_sparse

    def to_dense(self) -> Tensor:
        return scatter_nd_add(zeros(self.shape, self.dtype), self._indices.t(), self._values)

    def numpy(self) -> NDArray:
        """The dense array."""
        return self.to_dense().numpy()

    def __repr__(self) -> str:
        return f"SparseCooTensor(shape={self.shape}, dtype={self.dtype}, nnz={self.nnz()})"


def sparse_coo_tensor(
    indices: Any,
    values: Any,
    shape: Sequence[int] | None = None,
    dtype: DTypeLike | None = None,
    place: DeviceLike = None,
    stop_gradient: bool = True,
) -> SparseCooTensor:
    """A sparse tensor of values at coordinates, which may repeat and be in any order.

    Args:
        indices: Integer coordinates, [sparse axes, count].
        values: [count, *dense axes].
        shape: The sizes of the sparse and the dense axes. None means the least that will do.
        dtype: The element type. With None, that of `values`.
        place: Where to put data that is not yet a tensor. With None, the current device.
        stop_gradient: With False, gradients flow to `values`.
    """
    indices = indices if isinstance(indices, Tensor) else to_tensor(indices, place=place)
    values = values if isinstance(values, Tensor) else to_tensor(values, dtype, place)
    if stop_gradient:
        values = values.detach()
    else:
        values.stop_gradient = False
    if indices.dtype.kind != Kind.INT:
        raise DTypeError(f"indices must be integers, not {indices.dtype.label}")
    require_rank(indices, "indices", 2)
    require_least_rank(values, "values", 1)
    (rank, count), (stored, *dense) = sizes(indices), sizes(values)
    require(count == stored, f"there are {count} coordinates but {stored} values", ShapeError)
    if shape is None:
        shape = [*(indices.max(1) + 1).tolist(), *dense]
    if len(shape) != rank + len(dense) or list(shape[rank:]) != dense:
        raise ShapeError(f"shape must be {rank} sizes followed by {dense}, not {list(shape)}")
    is_inside = (indices >= 0) & (indices < to_tensor(shape[:rank], indices.dtype).unsqueeze(1))
    require(is_inside, f"the coordinates must lie inside the shape {list(shape)}", OutOfRangeError)
    return SparseCooTensor(indices, values.astype(dtype) if dtype else values, shape)


def coalesce(x: SparseCooTensor, name: str | None = None) -> SparseCooTensor:
    """The same tensor, with its coordinates sorted and each stored once."""
    indices, places = unique(_sparse(x).indices(), return_inverse=True, axis=1)
    sums = zeros([sizes(indices)[1], *sizes(x.values())[1:]], x.dtype)
    return SparseCooTensor(indices, index_add(sums, places, 0, x.values()), x.shape)


def transpose(x: SparseCooTensor, perm: Sequence[int], name: str | None = None) -> SparseCooTensor:
    """Reorder the axes. The stored values keep their order.

    Args:
        x: A sparse tensor without dense axes.
        perm: For each axis of the result, the axis of x that it is.
    """
    if _sparse(x).values().ndim > 1:
        raise UnsupportedError("transpose takes no sparse tensor that has dense axes")
    if sorted(perm) != list(range(x.ndim)):
        raise ArgumentError(f"perm must list each of the {x.ndim} axes once, not {list(perm)}")
    return SparseCooTensor(x.indices()[list(perm)], x.values(), [x.shape[axis] for axis in perm])


def matmul(x: SparseCooTensor, y: TensorLike, name: str | None = None) -> Tensor:
    """The dense product of a sparse and a dense matrix.

    Args:
        x: A sparse tensor without dense axes, [..., m, k].
        y: A dense tensor with the same leading axes, [..., k, n].
    """
    if isinstance(y, SparseCooTensor) or _sparse(x).values().ndim > 1:
        raise UnsupportedError("matmul takes a sparse x without dense axes, and a dense y")
    y, indices = as_tensor(y), x.indices()
    *inner, columns = sizes(y) or [0]
    if x.ndim < 2 or inner != [*x.shape[:-2], x.shape[-1]]:
        raise ShapeError(f"the shapes {x.shape} and {sizes(y)} cannot be multiplied")
    rows_of_y = y.gather_nd(indices[[*range(x.ndim - 2), x.ndim - 1]].t())
    terms = x.values().unsqueeze(1) * rows_of_y
    return SparseCooTensor(indices[:-1], terms, [*x.shape[:-1], columns]).to_dense()


def _sparse(x: SparseCooTensor) -> SparseCooTensor:
    if not isinstance(x, SparseCooTensor):
        raise DTypeError(f"x must come from sparse_coo_tensor, and not be a {type(x).__name__}")
    return x
