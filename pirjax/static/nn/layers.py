"""Layers as functions. Each call adds new parameters to the program."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial
from typing import Any

from pirjax import nn
from pirjax.errors import ArgumentError, ShapeError, TracingError
from pirjax.frontend import Tensor, args_from, unique_name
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
    """Apply a new linear map to the last axes of each input, and add up the results.

    Args:
        x: A tensor or a list of them, with fixed sizes from axis `num_flatten_dims` on.
        size: The number of output features.
        num_flatten_dims: How many leading axes are kept. The rest are flattened into the input
            features.
        weight_attr: A `ParamAttr` for the weight, or just its name, initializer or regularizer. A
            list gives one for each input.
        bias_attr: The same for the bias. With False, there is none.
        activation: The name of an activation to apply to the result, such as "relu", or None.

    Returns:
        [*x.shape[:num_flatten_dims], size].
    """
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
    """Create an `nn.Conv2D` or, for a volume, an `nn.Conv3D`, and apply it.

    Args:
        input: [batch, channels, height, width] by default. A volume has a depth as well.
        num_filters: The number of output channels.
        filter_size: The kernel's size: one int, or one for each spatial axis.
        stride: The step between windows: one int, or one for each spatial axis.
        padding: Zeros around the input: one int, one or two for each spatial axis, "SAME" or
            "VALID".
        dilation: The step between the kernel's elements: one int, or one for each spatial axis.
        groups: Splits the channels into this many independent convolutions. None means 1.
        param_attr: A `ParamAttr` for the filters, or just a name, an initializer or a regularizer.
        bias_attr: The same for the bias. With False, there is none.
        use_cudnn: Has no effect: XLA chooses the kernel.
        act: The name of an activation to apply to the result, such as "relu", or None.
        data_format: "NCHW" or "NHWC" for images, and "NCDHW" or "NDHWC" for volumes.
    """
    filters = _channels(input, data_format), num_filters, filter_size
    window = {"stride": stride, "padding": padding, "dilation": dilation, "groups": groups or 1}
    options = {"weight_attr": param_attr, "bias_attr": bias_attr, "data_format": data_format}
    layer = _make(f"Conv{input.ndim - 2}D", name, *filters, **window, **options)
    return activated(layer(input), act)


@args_from(conv2d)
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
    """Create an `nn.Conv2DTranspose` or, for a volume, an `nn.Conv3DTranspose`, and apply it.

    Args:
        output_size: The result's spatial sizes, which may exceed the least possible by less than
            the stride. None means the least.
        filter_size: The kernel's size: one int, or one for each spatial axis. It must be given.
        padding: How much to cut from the result's borders, in the forms that `conv2d` takes.
        stride: The step in the result between neighbouring inputs: one int, or one for each spatial
            axis.
    """
    if filter_size is None:
        raise ArgumentError("filter_size is needed: it is not worked out from output_size")
    filters = _channels(input, data_format), num_filters, filter_size
    window = {"stride": stride, "padding": padding, "dilation": dilation, "groups": groups or 1}
    options = {"weight_attr": param_attr, "bias_attr": bias_attr, "data_format": data_format}
    layer = _make(f"Conv{input.ndim - 2}DTranspose", name, *filters, **window, **options)
    return activated(layer(input, output_size), act)


conv3d = partial(conv2d, data_format="NCDHW")
conv3d_transpose = partial(conv2d_transpose, data_format="NCDHW")
conv3d.__doc__, conv3d_transpose.__doc__ = conv2d.__doc__, conv2d_transpose.__doc__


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
    """Create an `nn.LayerNorm` and apply it.

    Args:
        input: A tensor with fixed sizes from `begin_norm_axis` on.
        scale: Multiply the normalised values by a learned scale.
        shift: Add a learned bias.
        begin_norm_axis: The first of the last axes, which are normalised together.
        epsilon: Is added to the variance before its square root is taken.
        param_attr: A `ParamAttr` for the scale, or just its name, initializer or regularizer.
        bias_attr: The same for the bias. With False, there is none.
        act: The name of an activation to apply to the result, such as "relu", or None.
    """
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
    """Create an `nn.GroupNorm` and apply it.

    Args:
        input: [batch, channels, ...] by default.
        groups: How many groups of neighbouring channels there are. It must divide the channels.
        epsilon: Is added to the variance before its square root is taken.
        param_attr: A `ParamAttr` for the scale, or just its name, initializer or regularizer.
        bias_attr: The same for the bias. With False, there is none.
        act: The name of an activation to apply to the result, such as "relu", or None.
        data_layout: "NCHW" if the channels are axis 1, or "NHWC" if they are last.
    """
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
    """Create the `nn.InstanceNorm` of the input's rank and apply it.

    Args:
        input: [batch, channels, *spatial], with 1 to 3 spatial axes.
        epsilon: Is added to the variance before its square root is taken.
        param_attr: A `ParamAttr` for the scale, or just its name, initializer or regularizer.
        bias_attr: The same for the bias.
    """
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
    """Create an `nn.BatchNorm` and apply it.

    Args:
        input: [batch, channels, ...] by default.
        act: The name of an activation to apply to the result, such as "relu", or None.
        is_test: Normalise by the running statistics, and leave them unchanged.
        momentum: The share of the old value that an update of the running statistics keeps.
        epsilon: Is added to the variance before its square root is taken.
        param_attr: A `ParamAttr` for the scale, or just its name, initializer or regularizer.
        bias_attr: The same for the bias.
        data_layout: "NCHW" if the channels are axis 1, or "NHWC" if they are last.
        in_place: Has no effect: XLA manages the memory.
        moving_mean_name: The name of the running mean in the program. None generates one.
        moving_variance_name: The name of the running variance. None generates one.
        do_model_average_for_mean_and_var: Is stored on the running statistics, for code that
            averages weights.
        use_global_stats: Use the running statistics in training too.
    """
    options = {k: v for k, v in locals().items() if k not in ("input", "name")}
    layer = _make("BatchNorm", name, _channels(input, data_layout), dtype=input.dtype, **options)
    return activated(layer(input), None)


def spectral_norm(
    weight: Tensor, dim: int = 0, power_iters: int = 1, eps: float = 1e-12, name: str | None = None
) -> Tensor:
    """Divide a weight by an estimate of its largest singular value, as `nn.SpectralNorm` does.

    Args:
        weight: A tensor of fixed sizes, which counts as a matrix of the axis `dim` by the rest.
        dim: The axis that becomes the matrix's rows.
        power_iters: The steps of power iteration, which start from two fixed random vectors.
        eps: Keeps the divisor from 0 when those vectors are normalised.
    """
    layer = _make("SpectralNorm", name, weight.shape, dim, power_iters, eps, weight.dtype)
    return activated(layer(weight), None)


def _make(layer: str, name: str | None, *args: Any, **kwargs: Any) -> nn.Layer:
    """Create the layer of this class in `nn`. `name` prefixes its parameters' generated names."""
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
