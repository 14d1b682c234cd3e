"""Functions with a gradient that the user writes."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Sequence
from typing import Any, ClassVar, NamedTuple

from pirjax.compiler.nests import leaves, unflatten
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, current_mode, grad_mode, user_line
from pirjax.frontend.autodiff import tape
from pirjax.frontend.autodiff.api import require_fit
from pirjax.tensor import zeros_like


class PyLayerContext:
    """Carries values from `forward` to `backward`. Any attribute can be set on it."""

    _saved: Sequence[Any] = ()
    _constant: Sequence[Tensor] = ()
    _materializes = True

    def save_for_backward(self, *tensors: Any) -> None:
        self._saved = tensors

    def saved_tensor(self) -> tuple[Any, ...]:
        return tuple(map(tape.restore, self._saved))

    saved_tensors = property(saved_tensor)

    def mark_non_differentiable(self, *args: Tensor) -> None:
        self._constant = args

    def mark_not_inplace(self, *args: Tensor) -> None:
        """Has no effect: an input that `forward` returns always comes back as a new tensor."""

    def set_materialize_grads(self, value: bool) -> None:
        """With False, an eager `backward` gets None, not zeros, for a result without a gradient."""
        self._materializes = value


class PyLayer:
    """Subclass it with static methods `forward(ctx, ...)` and `backward(ctx, *gradients)`.

    `backward` gets a gradient for each tensor that `forward` returned, and returns one, or None,
    for each that it took. A list of tensors counts as one, and has a list of gradients.
    """

    forward: ClassVar[Callable[..., Any]]
    backward: ClassVar[Callable[..., Any]]

    @classmethod
    def apply(cls, *args: Any, **kwargs: Any) -> Any:
        context = PyLayerContext()
        arguments = list(filter(_holds_tensors, (*args, *kwargs.values())))
        inputs = [tensor.snapshot() for tensor in leaves(arguments)]
        with grad_mode(False):
            result = current_mode().convert(cls.forward)(context, *args, **kwargs)
        is_several = isinstance(result, (list, tuple))
        items = result if is_several else [result]
        returned = list(filter(_holds_tensors, items))
        known = set(map(id, leaves(arguments)))
        outputs = [
            type(y.snapshot()).holding(y.contents, y.meta)
            if id(y) in known or y.wants_gradient
            else y
            for y in leaves(returned)
        ]
        constant = set(map(id, context._constant))
        varying = [
            y if x.dtype.is_inexact and id(x) not in constant else None
            for x, y in zip(leaves(returned), outputs)
        ]
        snapshots = [y.snapshot() for y in outputs]
        call = _Call(cls, context, _nested(arguments, inputs), _nested(returned, snapshots))
        autodiff = current_mode().autodiff
        recorded = autodiff.record(varying, inputs, call.backward)
        outputs = [y if new is None else new for y, new in zip(outputs, recorded)]
        if tape.is_recorded(inputs):
            context._saved = list(map(autodiff.save, context._saved))
        filled = iter(_nested(returned, outputs))
        items = [next(filled) if _holds_tensors(item) else item for item in items]
        return tuple(items) if is_several else items[0]


class _Call(NamedTuple):
    """One application of a PyLayer. It adapts the user's `backward` to flat lists of gradients."""

    layer: type[PyLayer]
    context: PyLayerContext
    inputs: list[Any]
    """Each is a tensor or a list of tensors, as is each output."""
    outputs: list[Any]

    def backward(self, gradients: tape.Gradients, wanted: Sequence[bool]) -> tape.Gradients:
        layer, context, inputs, outputs = self
        seeds = [
            zeros_like(y) if g is None and context._materializes else g
            for y, g in zip(leaves(outputs), gradients)
        ]
        result = layer.backward(context, *_nested(outputs, seeds))
        took_one_list = len(inputs) == 1 and isinstance(inputs[0], list)
        is_several = isinstance(result, tuple if took_one_list else (list, tuple))
        found = result if is_several else [result]
        if len(found) > len(inputs) or any(x.wants_gradient for x in leaves(inputs[len(found) :])):
            raise ArgumentError(
                f"{layer.__name__}.forward took {len(inputs)} tensors, "
                f"but its backward returned {len(found)} gradients"
            ).within(user_line())
        pairs: list[Any] = []
        for x, g in itertools.zip_longest(inputs, found):
            pairs += zip(x, g or [None] * len(x), strict=True) if isinstance(x, list) else [(x, g)]
        return [self._fitted(g, x) for x, g in pairs]

    def _fitted(self, gradient: Tensor | None, x: Tensor) -> Tensor | None:
        if gradient is None or not x.dtype.is_inexact:
            return None
        return require_fit(gradient.astype(x.dtype), x, f"an input of {self.layer.__name__}")


def _holds_tensors(item: Any) -> bool:
    items = item if isinstance(item, (list, tuple)) and item else [item]
    return all(isinstance(each, Tensor) for each in items)


def _nested(like: Sequence[Any], flat: Sequence[Any]) -> list[Any]:
    return [list(x) if isinstance(x, tuple) else x for x in unflatten(like, flat)]
