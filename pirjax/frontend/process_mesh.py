"""Paddle's description of a mesh of devices, and of how a tensor is split over one."""

from __future__ import annotations

import enum
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from pirjax.errors import ArgumentError


class ProcessMesh:
    """A grid of devices. An id is a position in `jax.devices()`: with one for each process, a rank.

    Args:
        mesh: The ids, as nested lists or an array. None may occur twice.
        dim_names: A name for each dimension. By default they are "d0", "d1" and so on.
        shape: With `process_ids`, in place of `mesh`: the grid's shape.
        process_ids: The ids in row-major order.
    """

    def __init__(
        self,
        mesh: Any = None,
        dim_names: Sequence[str] | None = None,
        shape: Sequence[int] | None = None,
        process_ids: Iterable[int] | None = None,
    ) -> None:
        if mesh is None and (shape is None or process_ids is None):
            raise ArgumentError("give the ids as `mesh`, or as `shape` and `process_ids`")
        grid = np.reshape(list(process_ids or ()), shape or ()) if mesh is None else np.array(mesh)
        ids = grid.ravel().tolist()
        if grid.dtype.kind not in "iu" or not grid.ndim or min(ids) < 0 or len({*ids}) < len(ids):
            raise ArgumentError(f"a mesh needs a list of distinct ids from 0 up, not {mesh!r}")
        names = [f"d{i}" for i in range(grid.ndim)] if dim_names is None else list(dim_names)
        if not len({*names}) == len(names) == grid.ndim:
            raise ArgumentError(f"a mesh of {grid.ndim} dimensions cannot have the names {names}")
        self._ids, self._shape, self._names = tuple(ids), grid.shape, tuple(names)

    @property
    def mesh(self) -> np.ndarray[Any, Any]:
        return np.reshape(self._ids, self._shape)

    @property
    def process_ids(self) -> list[int]:
        return list(self._ids)

    @property
    def shape(self) -> list[int]:
        return list(self._shape)

    @property
    def dim_names(self) -> list[str]:
        return list(self._names)

    @property
    def ndim(self) -> int:
        return len(self._shape)

    @property
    def size(self) -> int:
        return len(self._ids)

    def index_of(self, dim: str | int) -> int:
        """The position of a dimension that is given by its name or its position."""
        if dim not in (*self._names, *range(self.ndim)):
            raise ArgumentError(f"the mesh has no dimension {dim!r}; it has {self.dim_names}")
        return self._names.index(dim) if isinstance(dim, str) else dim

    def get_dim_size(self, dim: str | int) -> int:
        return int(self._shape[self.index_of(dim)])

    def get_rank_by_dim_and_process_id(self, dim: str | int, process_id: int) -> int:
        """Where an id lies along a dimension, or -1 if it is not in the mesh."""
        found = np.argwhere(self.mesh == process_id)
        return int(found[0, self.index_of(dim)]) if len(found) else -1

    def get_mesh_with_dim(self, dim_name: str, index: Any = None) -> ProcessMesh:
        """The mesh with that dimension first or, given `index`, that part of it."""
        names = [dim_name, *(name for name in self._names if name != dim_name)]
        moved = ProcessMesh(np.moveaxis(self.mesh, self.index_of(dim_name), 0), names)
        return moved if index is None else moved[index]

    def __getitem__(self, index: Any) -> ProcessMesh:
        parts = index if isinstance(index, tuple) else (index,)
        dropped = {name for name, part in zip(self._names, parts) if not isinstance(part, slice)}
        names = [name for name in self._names if name not in dropped]
        return ProcessMesh(np.atleast_1d(self.mesh[index]), names or None)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, ProcessMesh) and np.array_equal(self.mesh, other.mesh)

    def __hash__(self) -> int:
        return hash((self._ids, self._shape))

    def __repr__(self) -> str:
        return f"shape {self.shape}, process_ids {self.process_ids}, dim_names {self.dim_names}"


ReduceType = enum.Enum("ReduceType", "kRedSum kRedMax kRedMin kRedProd kRedAvg kRedAny kRedAll")


class Placement:
    """What the devices along one dimension of a mesh hold of a tensor."""

    def is_shard(self, dim: int | None = None) -> bool:
        return isinstance(self, Shard) and dim in (None, self.dim)

    def is_replicated(self) -> bool:
        return isinstance(self, Replicate)

    def is_partial(self) -> bool:
        return isinstance(self, Partial)


@dataclass(frozen=True)
class Shard(Placement):
    """Each device has an equal part.

    Args:
        dim: The tensor's axis that is split.
    """

    dim: int

    def get_dim(self) -> int:
        return self.dim


@dataclass(frozen=True)
class Replicate(Placement):
    """Each device has all of it."""


@dataclass(frozen=True)
class Partial(Placement):
    """Its reduction may be put off. XLA decides that within a program, so it is `Replicate`.

    Args:
        reduce_type: The reduction. The tensor's value does not depend on it.
    """

    reduce_type: ReduceType = ReduceType.kRedSum
