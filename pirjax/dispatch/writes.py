"""In-place updates. Arrays never change, so a write rebinds a tensor, its base and its views."""

from __future__ import annotations

import weakref
from collections.abc import Callable
from typing import NamedTuple

from pirjax.dispatch.state import STATE, grad_mode, user_line
from pirjax.dispatch.tensor import Tensor
from pirjax.dispatch.trace import TracedTensor
from pirjax.errors import GradientError


class View(NamedTuple):
    """How a tensor that shares its memory in Paddle relates to the tensor it was taken from."""

    base: Tensor
    take: Callable[[Tensor], Tensor]
    put: Callable[[Tensor, Tensor], Tensor]
    """From the base and the view's new value to the base's new value."""
    passes_gradient: bool = True


def link(tensor: Tensor, view: View) -> None:
    tensor.origin = view
    if view.base.views is None:
        view.base.views = weakref.WeakValueDictionary()
    view.base.views[id(tensor)] = tensor


def write(target: Tensor, value: Tensor) -> None:
    """Give `target` the elements of `value`, and its history too while gradients are recorded."""
    view = target.origin
    if view is not None:
        with grad_mode(STATE.records_gradients and view.passes_gradient):
            write(view.base, view.put(view.base, value))
        return
    if STATE.records_gradients and target.wants_gradient and _live(target).is_leaf:
        raise GradientError(
            "a leaf tensor that wants its gradient cannot be changed in place",
            hint="do it under paddle.no_grad(), or work on x.clone()",
        ).within(user_line())
    _become(target, value)


def rearrange(target: Tensor, value: Tensor, view: View) -> None:
    """For `reshape_` and its kin: `target` becomes a view of the memory that it had."""
    memory = view.base
    if target.origin is not None and target.origin.base.views:
        del target.origin.base.views[id(target)]
        link(memory, target.origin)
    for child in list((target.views or {}).values()):
        assert child.origin
        link(child, child.origin._replace(base=memory))
    target.origin = target.views = None
    write(target, value)
    link(target, view)


def _live(tensor: Tensor) -> Tensor:
    return tensor if STATE.trace is None else STATE.trace.lift(tensor)


def _become(target: Tensor, value: Tensor) -> None:
    live, value = _live(target), _live(value)
    if STATE.trace is not None and isinstance(live, TracedTensor):
        replaced, keeps_shape = live.payload, live.meta.like() == value.meta.like()
        STATE.trace.rebind(live, value.payload)
        if live.wants_gradient and keeps_shape and not STATE.records_gradients:
            live.hold(STATE.trace.builder.emit("builtin.overwrite", value.payload, replaced)[0])
    else:
        live.hold(value.payload, value.meta)
    if STATE.records_gradients:
        live.edge, live._stop_gradient = value.edge, value.stop_gradient
    for base in {id(target): target, id(live): live}.values():
        for child in list((base.views or {}).values()):
            assert child.origin
            with grad_mode(STATE.records_gradients and child.origin.passes_gradient):
                _become(child, child.origin.take(live))
