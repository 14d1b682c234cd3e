"""`InputSpec`, which describes a function's input without giving its value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Self

from pirjax.compiler.dtypes import DTypeLike, as_dtype
from pirjax.compiler.symbolic import as_dim
from pirjax.errors import ArgumentError
from pirjax.frontend.tensor import Tensor


class InputSpec:
    """The shape, element type and name of an input.

    Args:
        shape: A size is an int; None or -1, if it varies; or a string such as "batch" or "32*h",
            which ties it to other sizes.
        dtype: The element type, such as "float32" or `paddle.int64`.
        name: The input's name in the program, by which it is fed.
        stop_gradient: Mark the input as one that gets no gradient.
    """

    def __init__(
        self,
        shape: Sequence[int | str | None],
        dtype: DTypeLike = "float32",
        name: str | None = None,
        stop_gradient: bool = False,
    ) -> None:
        if isinstance(shape, (str, int)) or shape is None:
            raise ArgumentError(f"a shape must be a list of sizes, not {shape!r}")
        self.dims = tuple(map(as_dim, shape))
        """As `shape`, but with None for an unnamed size and an expression for a named one."""
        self.dtype = as_dtype(dtype)
        self.name = name
        self.stop_gradient = stop_gradient

    @property
    def shape(self) -> tuple[int | str, ...]:
        return tuple(-1 if d is None else d if isinstance(d, int) else str(d) for d in self.dims)

    @classmethod
    def from_tensor(cls, tensor: Tensor, name: str | None = None) -> Self:
        return cls(tensor.shape, tensor.dtype, name or tensor.name, tensor.stop_gradient)

    @classmethod
    def from_numpy(cls, ndarray: Any, name: str | None = None) -> Self:
        return cls(ndarray.shape, ndarray.dtype, name)

    def batch(self, batch_size: int | str | Sequence[int] | None) -> Self:
        """Put a size in front of the others."""
        sizes: Any = batch_size if isinstance(batch_size, (list, tuple)) else [batch_size]
        if len(sizes) != 1:
            raise ArgumentError(f"batch_size must be one size, not {batch_size}")
        self.dims = as_dim(sizes[0]), *self.dims
        return self

    def unbatch(self) -> Self:
        """Remove the first size."""
        if not self.dims:
            raise ArgumentError("a 0-D InputSpec has no size to remove")
        self.dims = self.dims[1:]
        return self

    def _key(self) -> tuple[Any, ...]:
        return self.dims, self.dtype, self.name, self.stop_gradient

    def __eq__(self, other: object) -> bool:
        return isinstance(other, InputSpec) and self._key() == other._key()

    def __hash__(self) -> int:
        return hash(self._key())

    def __repr__(self) -> str:
        return (
            f"InputSpec(shape={self.shape}, dtype={self.dtype}, name={self.name}, "
            f"stop_gradient={self.stop_gradient})"
        )
