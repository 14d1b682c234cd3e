"""Paddle's count of a network's work, layer by layer. A multiply-add counts as one."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from pirjax import nn, tensor
from pirjax.errors import DTypeError
from pirjax.hapi.observation import observe, shapes
from pirjax.utils import tables


def _convolution(layer: Any, x: list[int], y: list[int]) -> int:
    products: int = x[1] // layer._groups * math.prod(layer.weight.shape[2:])
    return math.prod(y) * (products + (layer.bias is not None))


def _adaptive_pool(x: list[int], y: list[int]) -> int:
    return math.prod(y) * (math.prod(a // b for a, b in zip(x[2:], y[2:])) + 1)


_RULES: dict[type, Callable[[Any, list[int], list[int]], int]] = {
    **dict.fromkeys([nn.Conv1D, nn.Conv2D, nn.Conv3D], _convolution),
    **dict.fromkeys([nn.Conv1DTranspose, nn.Conv2DTranspose, nn.Conv3DTranspose], _convolution),
    **dict.fromkeys([nn.BatchNorm, nn.BatchNorm2D], lambda _, x, y: 2 * math.prod(x)),
    **dict.fromkeys([nn.ReLU, nn.ReLU6, nn.Dropout], lambda _, x, y: 0),
    **dict.fromkeys(
        [nn.LeakyReLU, nn.AvgPool1D, nn.AvgPool2D, nn.AvgPool3D], lambda _, x, y: math.prod(y)
    ),
    **dict.fromkeys(
        [nn.AdaptiveAvgPool1D, nn.AdaptiveAvgPool2D, nn.AdaptiveAvgPool3D],
        lambda _, x, y: _adaptive_pool(x, y),
    ),
    nn.Linear: lambda layer, x, y: layer.weight.shape[0] * math.prod(y),
}
"""By a layer's exact class: its count, from the shapes of its input and its output."""


def flops(
    net: nn.Layer,
    input_size: Sequence[int],
    custom_ops: Mapping[type, Callable[[Any, Any, Any], object]] | None = None,
    print_detail: bool = False,
) -> int:
    """Print and return the work of one forward pass, in the layers that have no sublayers.

    Args:
        net: A network with one float input.
        input_size: That input's shape.
        custom_ops: For a class of layers, a function of the layer, the tuple of its inputs and its
            output, which adds to `layer.total_ops`. Other classes than convolutions, `Linear`,
            batch norms of images, average pools and `LeakyReLU` otherwise count as 0.
        print_detail: Also print a table of the layers.
    """
    if not isinstance(net, nn.Layer):
        raise DTypeError(f"flops counts the work of a layer, not of {type(net).__name__}")
    custom = custom_ops or {}
    leaves = [layer for layer in net.sublayers(include_self=True) if not layer.sublayers()]
    called: dict[int, tuple[nn.Layer, list[Any], list[Any]]] = {}
    counts: Counter[int] = Counter()

    def count(layer: nn.Layer, inputs: Any, output: Any) -> None:
        x, y = shapes(inputs[0] if inputs else None), shapes(output)
        called[id(layer)] = layer, x, y
        if type(layer) in custom:
            custom[type(layer)](layer, inputs, output)
        elif type(layer) in _RULES:  # An input that was passed by keyword is not seen.
            counts[id(layer)] += _RULES[type(layer)](layer, x or y, y)

    with ExitStack() as stack:
        customized: list[Any] = [layer for layer in leaves if type(layer) in custom]
        for layer in customized:
            layer.register_buffer("total_ops", tensor.zeros([1], "int64"), persistable=False)
            stack.callback(delattr, layer, "total_ops")
        observe(net, [tensor.randn(input_size)], leaves, count)
        counts.update({id(layer): int(layer.total_ops) for layer in customized})

    rows = [
        (layer.full_name(), x, y, sum(math.prod(p.shape) for p in layer.parameters()), counts[key])
        for key, (layer, x, y) in called.items()
    ]
    if unknown := {type(layer) for layer, _, _ in called.values()} - {*_RULES, *custom}:
        print("Counted as 0, for want of a rule:", ", ".join(sorted(c.__name__ for c in unknown)))
    if print_detail:
        print(
            tables.format_table(
                ["Layer Name", "Input Shape", "Output Shape", "Params", "Flops"], rows
            )
        )
    print(f"Total Flops: {counts.total()}     Total Params: {sum(row[3] for row in rows)}")
    return counts.total()
