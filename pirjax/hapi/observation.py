"""Watching a network's layers during one forward pass."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from typing import Any

from pirjax import jit
from pirjax.autograd import no_grad
from pirjax.nn import Layer


def observe(
    network: Layer,
    inputs: Sequence[Any],
    layers: Iterable[Layer],
    hook: Callable[[Layer, Any, Any], None],
) -> None:
    """Call the network as for inference, and `hook` with each layer's arguments and its result.

    The ops are deferred, so only those run whose results the Python code reads.
    """

    def forward() -> None:
        network(*inputs)

    with ExitStack() as stack, no_grad():
        for layer in network.sublayers(include_self=True):
            stack.callback(setattr, layer, "training", layer.training)
        for layer in layers:
            stack.callback(layer.register_forward_post_hook(hook).remove)
        network.eval()
        jit.to_static(forward)()


def shapes(value: Any) -> list[Any]:
    """A tensor's shape, or a list with those of the items."""
    if isinstance(value, (list, tuple, dict)):
        return list(map(shapes, value.values() if isinstance(value, dict) else value))
    return list(getattr(value, "shape", ()))
