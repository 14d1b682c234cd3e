"""A table of a network's layers, with their shapes and numbers of parameters."""

from __future__ import annotations

import math
from numbers import Integral
from typing import Any, NamedTuple

from pirjax import nn, tensor
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor
from pirjax.hapi.observation import observe, shapes
from pirjax.static import InputSpec
from pirjax.utils import flatten, tables

_MEGABYTES_PER_ELEMENT = 4 / 2**20


class _Row(NamedTuple):
    label: str
    inputs: list[Any]
    outputs: list[Any]
    output_elements: int
    parameters: int
    trainable: int


def summary(
    net: nn.Layer, input_size: Any = None, dtypes: Any = None, input: Any = None
) -> dict[str, int]:
    """Print each layer that a forward pass calls, with its shapes and its number of parameters.

    Args:
        net: The network.
        input_size: A shape as a tuple, an `InputSpec`, or a list of one for each input. One size in
            each may be None or -1, and is then 1.
        dtypes: The inputs' type, or a list of one for each. By default float32, or the spec's.
        input: The network's one argument, in place of random tensors.

    Returns:
        The table's `total_params` and `trainable_params`. As in Paddle, they leave out layers that
        are not called, and the own parameters of a network that has sublayers.
    """
    if input is None and input_size is None:
        raise ArgumentError("summary needs input_size or input")
    if input is None:
        inputs = _random(input_size if isinstance(input_size, list) else [input_size], dtypes)
    else:
        inputs = [input]
    rows: dict[int, _Row] = {}

    def note(layer: nn.Layer, arguments: Any, result: Any) -> None:
        weights = layer.parameters(include_sublayers=False)
        trained = [each for each in weights if each.trainable and not each.stop_gradient]
        sizes = map(_elements, (result, weights, trained))
        rows[id(layer)] = _Row(_label(layer), shapes(arguments), shapes(result), *sizes)

    # A recurrent layer is a list of cells, which it does not call.
    layers = net.sublayers(include_self=isinstance(net, nn.LayerList)) or [net]
    observe(net, inputs, filter(_has_a_row, layers), note)
    return _report(list(rows.values()), _elements(inputs))


def _has_a_row(layer: nn.Layer) -> bool:
    is_container = isinstance(layer, (nn.Sequential, nn.LayerList))
    return not is_container or bool(layer.parameters(include_sublayers=False))


def _label(layer: nn.Layer) -> str:
    number = layer.full_name().rpartition("_")[2]
    return type(layer).__name__ + (f"-{int(number) + 1}" if number.isdigit() else "")


def _elements(nest: Any) -> int:
    return sum(math.prod(item.shape) for item in flatten(nest) if isinstance(item, Tensor))


def _random(size: Any, dtype: Any) -> Any:
    """Tensors in the nesting of the sizes. In a list, an int stands for a vector's shape."""
    if isinstance(size, InputSpec):
        return _random(tuple(size.shape), dtype or size.dtype)
    if isinstance(size, Integral):
        return _random((size,), dtype)
    dtypes = dtype if isinstance(dtype, (list, tuple)) else [dtype] * max(len(size), 1)
    if isinstance(size, list) or any(isinstance(item, (list, tuple, InputSpec)) for item in size):
        if len(dtypes) != len(size):
            raise ArgumentError(f"there are {len(dtypes)} dtypes for {len(size)} inputs")
        return [_random(*pair) for pair in zip(size, dtypes)]
    known = [each for each in size if each not in (None, -1)]
    if len(known) < len(size) - 1 or min(known, default=1) < 1:
        raise ArgumentError(f"sizes must be positive, and one at most None or -1, unlike {size}")
    shape = [1 if each in (None, -1) else each for each in size]
    return tensor.rand(shape).astype(dtypes[0] or "float32")


def _report(rows: list[_Row], input_elements: int) -> dict[str, int]:
    total, trainable = sum(row.parameters for row in rows), sum(row.trainable for row in rows)
    cells = ([row.label, row.inputs, row.outputs, f"{row.parameters:,}"] for row in rows)
    print(tables.format_table(["Layer (type)", "Input Shape", "Output Shape", "Param #"], cells))
    for kind, count in (
        ("Total", total),
        ("Trainable", trainable),
        ("Non-trainable", total - trainable),
    ):
        print(f"{kind} params: {count:,}")
    elements = {
        "Input size": input_elements,
        "Forward/backward pass size": 2 * sum(row.output_elements for row in rows),
        "Params size": total,
    }
    for kind, count in [*elements.items(), ("Estimated Total Size", sum(elements.values()))]:
        print(f"{kind} (MB): {count * _MEGABYTES_PER_ELEMENT:.2f}")
    return {"total_params": total, "trainable_params": trainable}
