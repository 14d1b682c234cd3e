"""Putting tensors and layers on a mesh."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax
from jax.experimental import multihost_utils

from pirjax.compiler.dtypes import DTypeLike
from pirjax.compiler.ops.families.sharding import RESHARD, sharding_of
from pirjax.errors import ArgumentError
from pirjax.frontend import Parameter, Tensor, as_tensor, bind, current_mode
from pirjax.frontend.process_mesh import Placement, ProcessMesh, Replicate, Shard
from pirjax.frontend.tensor import settings_of
from pirjax.nn import Layer
from pirjax.runtime import DeviceLike, find_device
from pirjax.runtime.meshes import put
from pirjax.tensor import to_tensor


def shard_tensor(
    data: Any,
    mesh: ProcessMesh,
    placements: Sequence[Placement],
    dtype: DTypeLike | None = None,
    place: DeviceLike = None,
    stop_gradient: bool | None = None,
) -> Tensor:
    """A tensor with the same elements, split over a mesh. A parameter gives a new parameter.

    Args:
        data: The whole tensor, or data for `to_tensor`. Each process gives the same, except for a
            parameter, of which the first process's elements count.
        mesh: The devices.
        placements: A `Shard` or a `Replicate` for each of the mesh's dimensions. Along one that
            does not divide its axis evenly, the tensor is replicated.
        dtype: The element type. With None, that of `data`.
        place: With None, or else a device of the mesh's kind: the mesh decides where it lies.
        stop_gradient: With None, as for `data`.
    """
    if place is not None and find_device(place).platform != jax.default_backend():
        raise ArgumentError(f"a mesh has devices of the kind {jax.default_backend()}, not {place}")
    if isinstance(data, Parameter):
        result: Tensor = _copy_of(data, dtype)
        place_weight(result, mesh, placements)
    else:
        tensor = as_tensor(data) if isinstance(data, Tensor) else to_tensor(data, dtype)
        result = reshard(tensor if dtype is None else tensor.astype(dtype), mesh, placements)
        if result.wants_gradient and tensor.is_leaf and stop_gradient is not True:
            result.retain_grads()  # In Paddle it is a leaf too.
    if stop_gradient is not None:
        result.stop_gradient = stop_gradient
    return result


def _copy_of(parameter: Parameter, dtype: DTypeLike | None) -> Parameter:
    """One that has no elements yet stays so, and gets them when they are first needed."""
    clone = Parameter.__new__(type(parameter))
    if dtype is not None:
        parameter.initialize()
    if not parameter._is_initialized():
        vars(clone).update(vars(parameter))
        return clone
    clone.hold((parameter if dtype is None else parameter.detach().astype(dtype)).payload)
    vars(clone).update(settings_of(parameter))
    return clone


def place_weight(weight: Tensor, mesh: ProcessMesh, placements: Sequence[Placement]) -> None:
    """Split a weight in place. Whatever is later written to it is split in the same way."""
    current_mode().forbid_side_effect("sharding a weight")
    sharding = sharding_for(weight, mesh, placements)
    is_pending = isinstance(weight, Parameter) and not weight._is_initialized()
    weight.sharding = sharding
    if not is_pending:
        array = weight.payload
        if isinstance(weight, Parameter) and jax.process_count() > 1 and array.is_fully_addressable:
            with jax.enable_x64(True):  # Each process has drawn its own initial values.
                array = multihost_utils.broadcast_one_to_all(array).astype(array.dtype)
        weight.hold(array, weight.meta)


def reshard(dist_tensor: Tensor, mesh: ProcessMesh, placements: Sequence[Placement]) -> Tensor:
    """The same elements, split in another way or over another mesh. Gradients pass through.

    Args:
        dist_tensor: A tensor on any mesh or device.
        mesh: The result's devices.
        placements: A `Shard` or a `Replicate` for each of the mesh's dimensions.
    """
    attrs = _attributes(dist_tensor, mesh, placements)
    result: Tensor = bind(RESHARD, dist_tensor, **attrs)[0]
    if current_mode().has_values and result.deferred is None:
        with jax.enable_x64(True):  # XLA's result is split like this, but has lost the names.
            result.hold(put(result.payload, sharding_of(result.meta.shape, **attrs)), result.meta)
    return result


def sharding_for(x: Tensor, mesh: ProcessMesh, placements: Sequence[Placement]) -> Any:
    return sharding_of(x.meta.shape, **_attributes(x, mesh, placements))


def _attributes(x: Tensor, mesh: ProcessMesh, placements: Sequence[Placement]) -> dict[str, Any]:
    """Those of the op. As in Paddle, missing placements are `Replicate`."""
    if not isinstance(mesh, ProcessMesh):
        raise ArgumentError(f"mesh must be a ProcessMesh, not {mesh!r}")
    if len(placements) > mesh.ndim or not all(isinstance(x, Placement) for x in placements):
        raise ArgumentError(f"the mesh needs {mesh.ndim} placements, not {placements!r}")
    axes = [-1] * mesh.ndim
    for position, placement in enumerate(placements):
        if isinstance(placement, Shard):
            if not -x.ndim <= placement.dim < x.ndim:
                raise ArgumentError(f"a tensor of rank {x.ndim} cannot have {placement}")
            axes[position] = placement.dim % x.ndim
    ids, shape, names = mesh.process_ids, mesh.shape, mesh.dim_names
    return {"process_ids": ids, "mesh_shape": shape, "dim_names": names, "axes": axes}


def dtensor_from_fn(
    fn: Callable[..., Tensor],
    mesh: ProcessMesh,
    placements: Sequence[Placement],
    *args: Any,
    **kwargs: Any,
) -> Tensor:
    """`shard_tensor(fn(*args, **kwargs), mesh, placements)`.

    Args:
        fn: Makes a tensor, as `paddle.ones` does.
        mesh: The devices.
        placements: A `Shard` or a `Replicate` for each of the mesh's dimensions.
        *args: For `fn`.
        **kwargs: For `fn`.
    """
    return shard_tensor(fn(*args, **kwargs), mesh, placements)


def unshard_dtensor(dist_tensor: Tensor) -> Tensor:
    """The whole tensor on this process's own device. All processes must call it.

    Args:
        dist_tensor: A tensor on a mesh. Gradients pass back to it, unless it is a parameter, which
            gives a new parameter.
    """
    if isinstance(dist_tensor, Parameter):
        clone = _copy_of(dist_tensor, None)
        clone.hold(Tensor(clone.payload, None, find_device()).payload)
        return clone
    own = jax.devices().index(jax.local_devices()[0])
    result: Tensor = bind(RESHARD, dist_tensor, **_attributes(dist_tensor, ProcessMesh([own]), []))[
        0
    ]
    return result


def shard_layer(
    layer: Layer,
    process_mesh: ProcessMesh,
    shard_fn: Callable[[str, Layer, ProcessMesh], None] | None = None,
    input_fn: Callable[[Any, ProcessMesh], Any] | None = None,
    output_fn: Callable[[Any, ProcessMesh], Any] | None = None,
) -> Layer:
    """Put a layer's parameters and buffers on a mesh, in place. Returns the layer.

    Args:
        layer: The layer, with all its sublayers.
        process_mesh: The devices.
        shard_fn: Is called with the name of each sublayer, the sublayer and the mesh, and may
            replace its parameters by the results of `shard_tensor`. The others are replicated.
        input_fn: Is called with the inputs and the mesh before each call, and gives new inputs.
        output_fn: The same for the outputs, after each call.
    """
    if shard_fn is not None:
        for name, sublayer in list(layer.named_sublayers(include_self=True)):
            shard_fn(name, sublayer, process_mesh)
    for weight in *layer.parameters(), *layer.buffers():
        if weight.sharding is None:
            is_split = not isinstance(weight, Parameter) and weight.is_dist()
            mesh = weight.process_mesh if is_split else process_mesh
            place_weight(weight, mesh, weight.placements if is_split else [Replicate()])
    if input_fn is not None:
        layer.register_forward_pre_hook(lambda _, inputs: input_fn(inputs, process_mesh))
    if output_fn is not None:
        layer.register_forward_post_hook(lambda _, __, outputs: output_fn(outputs, process_mesh))
    return layer
