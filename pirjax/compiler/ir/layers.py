"""The layers that an op was made in, which Paddle's files keep in an attribute."""

from __future__ import annotations

from pirjax.compiler.ir.core import Operation

STRUCT_NAME = "struct_name"
"""Such as "/ResNet/Sequential_1/Conv2D/"."""


def recorded_layers(op: Operation) -> tuple[str, ...] | None:
    """From the outermost inward, as a file or a trace has them. None if neither says."""
    if isinstance(name := op.attributes.get(STRUCT_NAME), str):
        return tuple(filter(None, name.split("/")))
    return op.location.layers if op.location and op.location.function else None


def struct_name(layers: tuple[str, ...]) -> str:
    return "/".join(["", *layers, ""])
