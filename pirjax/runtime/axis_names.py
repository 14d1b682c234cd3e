"""Finds which axes of an input are an image's channels, height and width, from how it is used."""

from __future__ import annotations

from collections import deque
from typing import Any

from pirjax.compiler.ir import Operation, TensorType, Value

BATCH, CHANNELS, HEIGHT, WIDTH = "batch", "channels", "height", "width"
_NAMES = {"N": BATCH, "C": CHANNELS, "D": "depth", "H": HEIGHT, "W": WIDTH}
_LAYOUTS = "NCHW", "NHWC", "NCDHW", "NDHWC"
_MOST_VALUES = 64
"""The search stays near the input."""


def image_axes(value: Value) -> tuple[str, ...] | None:
    """A name for each axis, by the `data_format` of the nearest op that has one; or else None."""
    if not isinstance(value.ir_type, TensorType):
        return None
    # Each value that is reached, and for each of its axes, the input's axis that it came from.
    waiting = deque([(value, list(range(len(value.shape))))])
    for _ in range(_MOST_VALUES):
        if not waiting:
            break
        current, axes = waiting.popleft()
        for op in current.all_used_ops():
            layout = op.attributes.get("data_format")
            layout = "NCHW" if layout == "AnyLayout" else layout  # Paddle 1's default.
            if layout in _LAYOUTS and len(layout) == len(axes) and op.reads()[0] is current:
                return tuple(_NAMES[layout[axes.index(axis)]] for axis in range(len(axes)))
            if order := _axis_order(op, len(axes)):
                waiting.append((op.result(0), [axes[position] for position in order]))
    return None


def _axis_order(op: Operation, rank: int) -> Any:
    """The operand's axis behind each axis of the result, if the op keeps all of them."""
    if not op.outputs or not isinstance(op.result(0).ir_type, TensorType):
        return None
    if len(op.result(0).shape) != rank:
        return None
    if op.op_name == "pd_op.transpose":
        return op.attributes["perm"]
    return range(rank) if op.has("elementwise") else None
