"""Layers as functions. Each call adds new parameters to the program."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from pirjax import nn
from pirjax.errors import ArgumentError, ShapeError, TracingError
from pirjax.frontend import Tensor, unique_name
from pirjax.nn.layer.special_activations import activated
from pirjax.nn.parameters import AttrLike, new_parameter
from pirjax.static.graph import in_dynamic_mode
from pirjax.tensor import add_n
from pirjax.tensor.arguments import axis_of, sizes

__all__ = [
    "batch_norm",
    "conv2d",
    "conv2d_transpose",
    "conv3d",
    "conv3d_transpose",
    "fc",
    "group_norm",
    "instance_norm",
    "layer_norm",
    "spectral_norm",
]


def fc(
    x: Tensor | Sequence[Tensor],
    size: int,
    num_flatten_dims: int = 1,
    weight_attr: AttrLike | Sequence[AttrLike] = None,
    bias_attr: AttrLike = None,
    activation: str | None = None,
    name: str | None = None,
) -> Tensor:
    """A linear map of the axes from `num_flatten_dims` on. Several inputs' maps are added up."""
    if in_dynamic_mode():
        raise TracingError("fc is for building programs", hint="use paddle.nn.Linear")
    inputs = [x] if isinstance(x, Tensor) else x
    attrs: Any = list(weight_attr) if isinstance(weight_attr, (list, tuple)) else [weight_attr]
    if len(attrs) not in (1, len(inputs)):
        raise ArgumentError(f"{len(attrs)} weight attributes do not fit {len(inputs)} inputs")
    owner, products = name or unique_name("fc"), []
    for each, attr in zip(inputs, attrs * len(inputs)):
        axis = axis_of(each, num_flatten_dims)
        if not all(isinstance(n, int) for n in sizes(each)[axis:]):
            raise ShapeError(f"fc needs fixed sizes from axis {axis} on, not {each.shape}")
        shape = math.prod(each.shape[axis:]), size
        weight = new_parameter(owner, shape, attr, each.dtype, False, None)
        products.append(each.flatten(axis) @ weight)
    out = add_n(products) if len(products) > 1 else products[0]
    if bias_attr is not False:
        out = out + new_parameter(owner, [size], bias_attr, out.dtype, True, None)
    return activated(out, activation)


def conv2d(
    input: Tensor,
    num_filters: int,
    filter_size: Any,
    stride: Any = 1,
    padding: Any = 0,
    dilation: Any = 1,
    groups: int | None = None,
    param_attr: AttrLike = None,
    bias_attr: AttrLike = None,
    use_cudnn: bool = True,
    act: str | None = None,
    name: str | None = None,
    data_format: str = "NCHW",
) -> Tensor:
    """`nn.Conv2D` or, for a volume, `nn.Conv3D`. XLA chooses the kernel, not `use_cudnn`."""
    filters = _channels(input, data_format), num_filters, filter_size
    window = {"stride": stride, "padding": padding, "dilation": dilation, "groups": groups or 1}
    options = {"weight_attr": param_attr, "bias_attr": bias_attr, "data_format": data_format}
    layer = _make(f"Conv{input.ndim - 2}D", name, *filters, **window, **options)
    return activated(layer(input), act)


def conv2d_transpose(
    input: Tensor,
    num_filters: int,
    output_size: Any = None,
    filter_size: Any = None,
    padding: Any = 0,
    stride: Any = 1,
    dilation: Any = 1,
    groups: int | None = None,
    param_attr: AttrLike = None,
    bias_attr: AttrLike = None,
    use_cudnn: bool = True,
    act: str | None = None,
    name: str | None = None,
    data_format: str = "NCHW",
) -> Tensor:
    """As `conv2d`, for the transposed convolutions."""
    if filter_size is None:
        raise ArgumentError("filter_size is needed: it is not worked out from output_size")
    filters = _channels(input, data_format), num_filters, filter_size
    window = {"stride": stride, "padding": padding, "dilation": dilation, "groups": groups or 1}
    options = {"weight_attr": param_attr, "bias_attr": bias_attr, "data_format": data_format}
    layer = _make(f"Conv{input.ndim - 2}DTranspose", name, *filters, **window, **options)
    return activated(layer(input, output_size), act)


conv3d = partial(conv2d, data_format="NCDHW")
conv3d_transpose = partial(conv2d_transpose, data_format="NCDHW")


def layer_norm(
    input: Tensor,
    scale: bool = True,
    shift: bool = True,
    begin_norm_axis: int = 1,
    epsilon: float = 1e-5,
    param_attr: AttrLike = None,
    bias_attr: AttrLike = None,
    act: str | None = None,
    name: str | None = None,
) -> Tensor:
    """`nn.LayerNorm` over the axes from `begin_norm_axis` on."""
    attrs = {"weight_attr": scale and param_attr, "bias_attr": shift and bias_attr}
    layer = _make("LayerNorm", name, input.shape[begin_norm_axis:], epsilon, **attrs)
    return activated(layer(input), act)


def group_norm(
    input: Tensor,
    groups: int,
    epsilon: float = 1e-5,
    param_attr: AttrLike = None,
    bias_attr: AttrLike = None,
    act: str | None = None,
    data_layout: str = "NCHW",
    name: str | None = None,
) -> Tensor:
    """`nn.GroupNorm`, made for this input and applied to it."""
    options = {"weight_attr": param_attr, "bias_attr": bias_attr, "data_format": data_layout}
    layer = _make("GroupNorm", name, groups, _channels(input, data_layout), epsilon, **options)
    return activated(layer(input), act)


def instance_norm(
    input: Tensor,
    epsilon: float = 1e-5,
    param_attr: AttrLike = None,
    bias_attr: AttrLike = None,
    name: str | None = None,
) -> Tensor:
    """The `nn.InstanceNorm` of the input's rank, made for it and applied to it."""
    attrs = {"weight_attr": param_attr, "bias_attr": bias_attr}
    layer = _make(f"InstanceNorm{input.ndim - 2}D", name, _channels(input, "NC"), epsilon, **attrs)
    return activated(layer(input), None)


def batch_norm(
    input: Tensor,
    act: str | None = None,
    is_test: bool = False,
    momentum: float = 0.9,
    epsilon: float = 1e-5,
    param_attr: AttrLike = None,
    bias_attr: AttrLike = None,
    data_layout: str = "NCHW",
    in_place: bool = False,
    name: str | None = None,
    moving_mean_name: str | None = None,
    moving_variance_name: str | None = None,
    do_model_average_for_mean_and_var: bool = True,
    use_global_stats: bool = False,
) -> Tensor:
    """`nn.BatchNorm`, made for this input and applied to it."""
    options = {k: v for k, v in locals().items() if k not in ("input", "name")}
    layer = _make("BatchNorm", name, _channels(input, data_layout), dtype=input.dtype, **options)
    return activated(layer(input), None)


def spectral_norm(
    weight: Tensor, dim: int = 0, power_iters: int = 1, eps: float = 1e-12, name: str | None = None
) -> Tensor:
    """`nn.SpectralNorm`, made for this weight and applied to it."""
    layer = _make("SpectralNorm", name, weight.shape, dim, power_iters, eps, weight.dtype)
    return activated(layer(weight), None)


def _make(layer: str, name: str | None, *args: Any, **kwargs: Any) -> nn.Layer:
    """`name` starts the names of the parameters that have none of their own."""
    if not hasattr(nn, layer):
        raise ShapeError(f"the input's rank asks for nn.{layer}, which does not exist")
    made: nn.Layer = getattr(nn, layer)(*args, **kwargs)
    for parameter in made.parameters() if name else ():
        owner, _, own = parameter.name.rpartition(".")
        if owner == made.full_name():
            parameter.name = unique_name(f"{name}.{own[0]}")
    return made


def _channels(x: Tensor, layout: str) -> int:
    return int(sizes(x)[1 if layout.startswith("NC") else -1])
