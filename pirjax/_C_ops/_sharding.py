"""Generated from opdefs/sharding.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "reshard",
]


def reshard(
    x: TensorLike,
    process_ids: Sequence[int],
    mesh_shape: Sequence[int],
    dim_names: Sequence[str],
    axes: Sequence[int],
) -> Tensor:
    """Split x over a mesh of devices, along one axis (or -1, for none) for each of the mesh's
    dimensions.
    """
    result: Tensor = bind(
        "dist_op.reshard",
        x,
        process_ids=process_ids,
        mesh_shape=mesh_shape,
        dim_names=dim_names,
        axes=axes,
    )[0]
    return result
