"""The activations that a fused op names in an attribute."""

from __future__ import annotations

from pirjax.compiler.formats.expansions.registry import Emitter
from pirjax.compiler.ir import Value
from pirjax.errors import UnsupportedError


def activate(emit: Emitter, x: Value, name: str, alpha: float = 0, beta: float = 0) -> Value:
    """`alpha` and `beta` have oneDNN's meanings."""
    match name:
        case "" | "none" | "identity":
            return x
        case "relu" | "leaky_relu":
            return emit("leaky_relu", x, negative_slope=alpha) if alpha else emit("relu", x)
        case "abs" | "sqrt" | "tanh" | "sigmoid" | "silu" | "mish":
            return emit(name, x)
        case "gelu" | "gelu_erf" | "gelu_tanh":
            return emit("gelu", x, approximate=name == "gelu_tanh")
        case "relu6" if not beta:  # Before oneDNN 3, alpha was the upper bound.
            return emit("clip", x, min=0, max=alpha or 6)
        case "relu6" | "clip":
            return emit("clip", x, min=alpha, max=beta)
        case "hard_sigmoid":
            return emit("hardsigmoid", x, slope=alpha, offset=beta)
        case "hard_swish" if not (alpha or beta):  # Before oneDNN 3, it had no parameters.
            return emit("hardswish", x)
        case "hard_swish":
            return emit("multiply", x, emit("hardsigmoid", x, slope=alpha, offset=beta))
        case "swish":
            return emit("multiply", x, emit("sigmoid", emit.times(x, alpha)))
    raise UnsupportedError(f"the fused activation {name!r} is not supported")
