"""Preparing layers and optimizers for level O2, in which the weights themselves have 16 bits."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any, TypeAlias

from pirjax.amp.auto_cast import sixteen_bits
from pirjax.compiler.dtypes import DType, DTypeLike, Kind, as_dtype, float16
from pirjax.compiler.nests import listed
from pirjax.errors import ArgumentError, UsageError
from pirjax.frontend import Tensor, current_mode, to_device
from pirjax.nn import BatchNorm, Layer, LayerNorm
from pirjax.nn.layer.batch_norm import _BatchNormBase
from pirjax.nn.layer.normalization import _InstanceNormBase
from pirjax.optimizer import Optimizer

Excluded: TypeAlias = Layer | type[Layer]


def decorate(
    models: Layer | Sequence[Layer],
    optimizers: Optimizer | Sequence[Optimizer] | None = None,
    level: str = "O1",
    dtype: DTypeLike = "float16",
    master_weight: bool | None = None,
    save_dtype: DTypeLike | None = None,
    master_grad: bool = False,
    excluded_layers: Excluded | Sequence[Excluded] | None = None,
) -> Any:
    """At level O2, cast the models' weights to 16 bits in place.

    Batch norm stays in float32. With float16, so do layer norm and instance norm.

    Args:
        models: A layer, or a list of them.
        optimizers: An optimizer that has not stepped yet, a list of them, or None.
        level: "O2", or "O1", at which nothing changes.
        dtype: "float16" or "bfloat16".
        master_weight: Unless it is False, the optimizers update float32 copies of the weights.
        save_dtype: The type of the floats that `state_dict` gives. None leaves them as they are.
        master_grad: Keep each weight's `.grad` in float32, so that gradients add up in that.
        excluded_layers: More to keep in float32: layers, with all inside them, and classes.

    Returns:
        `models`, or `(models, optimizers)` if there are optimizers.
    """
    if level not in ("O1", "O2"):
        raise ArgumentError(f"level must be O1 or O2, not {level!r}")
    low = sixteen_bits(dtype)
    if level == "O2":
        current_mode().forbid_side_effect("amp.decorate()")
        layers = [x for model in _all_of(Layer, models) for x in model.sublayers(include_self=True)]
        kept, stepping = _excluded(layers, excluded_layers), _all_of(Optimizer, optimizers)
        saved = None if save_dtype is None else as_dtype(save_dtype)
        if saved is not None and saved.kind is not Kind.FLOAT:
            raise ArgumentError(f"save_dtype must be a floating-point type, not {saved.label}")
        for layer in layers:
            if id(layer) not in kept and not _stays_in_float32(layer, low):
                layer._to_impl(dtype=low, include_sublayers=False, floating_only=True)
            if saved is not None:
                layer.register_state_dict_hook(partial(_cast_state, saved))
            for parameter in layer.parameters(False) if master_grad else ():
                parameter._has_master_grad = True
        for optimizer in stepping:
            optimizer._multi_precision = master_weight is not False
    return models if optimizers is None else (models, optimizers)


def _all_of(cls: type, given: Any) -> list[Any]:
    for item in (items := listed(given)):
        UsageError.unless(
            isinstance(item, cls), f"decorate needs a {cls.__name__}, not {type(item).__name__}"
        )
    return items


def _excluded(layers: list[Layer], given: Any) -> set[int]:
    """The ids of the layers that `excluded_layers` names."""
    found: list[Layer] = []
    for item in listed(given):
        if isinstance(item, type) and issubclass(item, Layer):
            found += [layer for layer in layers if isinstance(layer, item)]
        else:
            found += _all_of(Layer, [item])[0].sublayers(include_self=True)
    return set(map(id, found))


def _stays_in_float32(layer: Layer, dtype: DType) -> bool:
    """Paddle's model libraries set `_cast_to_low_precision` on their own norm layers."""
    return (
        not getattr(layer, "_cast_to_low_precision", True)
        or isinstance(layer, (BatchNorm, _BatchNormBase))
        or (dtype is float16 and isinstance(layer, (LayerNorm, _InstanceNormBase)))
    )


def _cast_state(dtype: DType, state: dict[str, Tensor]) -> None:
    for key, tensor in state.items():
        if tensor.dtype.kind is Kind.FLOAT and tensor.dtype is not dtype:
            state[key] = Tensor.holding(to_device(tensor.payload, dtype, tensor.place))
            state[key].name = tensor.name
