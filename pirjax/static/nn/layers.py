"""Layers as functions. Each call adds new parameters to the program."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from pirjax.dispatch import STATE, Tensor, unique_name
from pirjax.errors import ArgumentError, ShapeError, TracingError
from pirjax.nn import BatchNorm, SpectralNorm
from pirjax.nn import functional as F
from pirjax.nn.parameters import AttrLike, new_parameter
from pirjax.tensor import add_n
from pirjax.tensor.arguments import axis_of, sizes

__all__ = ["batch_norm", "fc", "spectral_norm"]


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
    if STATE.trace is None:
        raise TracingError("fc is for building programs", hint="use paddle.nn.Linear")
    inputs = [x] if isinstance(x, Tensor) else x
    attrs: list[Any] = (
        list(weight_attr) if isinstance(weight_attr, (list, tuple)) else [weight_attr]
    )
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
    return out if activation is None else getattr(F, activation)(out)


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
    channels = int(sizes(input)[1 if data_layout == "NCHW" else -1])
    normalized: Tensor = BatchNorm(channels, dtype=input.dtype, **options)(input)
    return normalized


def spectral_norm(
    weight: Tensor, dim: int = 0, power_iters: int = 1, eps: float = 1e-12, name: str | None = None
) -> Tensor:
    """`nn.SpectralNorm`, made for this weight and applied to it."""
    normalized: Tensor = SpectralNorm(weight.shape, dim, power_iters, eps, weight.dtype)(weight)
    return normalized
