"""In-place updates. Arrays never change, so a write rebinds a tensor, its base and its views."""

from __future__ import annotations

from pirjax.errors import GradientError
from pirjax.frontend.call_site import user_line
from pirjax.frontend.interpreter import current_mode
from pirjax.frontend.policy import NO_POLICY
from pirjax.frontend.state import STATE, grad_mode
from pirjax.frontend.tensor import Tensor, View, Views

_Update = tuple[Tensor, Tensor, bool]
"""A tensor, its new value, and whether it takes that value's history too."""


def link(tensor: Tensor, view: View) -> None:
    tensor.viewing = view
    if view.base.views is None:
        view.base.views = Views()
    view.base.views.add(tensor)


def write(target: Tensor, value: Tensor) -> None:
    """Give `target` the elements of `value`, and its history too while gradients are recorded."""
    if not (stack := STATE.interpreters):
        return _write(target, value)
    with NO_POLICY:
        for interpreter in reversed(stack):
            value = interpreter.before_write(target, value)
        return _write(target, value)


def _write(target: Tensor, value: Tensor) -> None:
    updates, records = [], STATE.records_gradients
    if not records and target.viewing is None:
        _update_with_views(target, value, records)
        return
    while True:
        if records and _is_trained(target):
            raise GradientError(
                "a leaf tensor that wants its gradient cannot be changed in place",
                hint="do it under paddle.no_grad(), or work on x.clone()",
            ).within(user_line())
        if (view := target.viewing) is None:
            updates.append((target, value, records))
            break
        # As in Paddle, a leaf gets the elements that are written to its view, and stays a leaf.
        is_followed = records and view.passes_gradient and not _is_trained(view.base)
        # A view is taken anew from its base, which brings no history if the gradient is cut there.
        if records and not is_followed and (value.wants_gradient or target.wants_gradient):
            updates.append((target, value, records))
        with grad_mode(records := is_followed):
            target, value = view.base, view.put(view.base, value)
    for update in reversed(updates):
        _update_with_views(*update)


def move_out(target: Tensor) -> Tensor:
    """Give `target` memory of its own. The result takes its place among its base and its views."""
    memory = target.snapshot()
    if target.viewing is not None and target.viewing.base.views:
        del target.viewing.base.views[id(target)]
        link(memory, target.viewing)
    for child in target.views.alive() if target.views else ():
        assert child.viewing
        link(child, child.viewing._replace(base=memory))
    target.viewing = target.views = None
    return memory


def _is_trained(tensor: Tensor) -> bool:
    return tensor.wants_gradient and current_mode().lift(tensor).is_leaf


def _update_with_views(target: Tensor, value: Tensor, records: bool) -> None:
    """Views can be nested deeper than Python's calls, so this keeps a stack of its own."""
    pending = _views_to_update(target, _become(target, value, records), records)
    while pending:
        target, value, records = pending.pop()
        pending += _views_to_update(target, _become(target, value, records), records)


def _views_to_update(target: Tensor, live: Tensor, records: bool) -> list[_Update]:
    updates = []
    for base in (target,) if live is target else (target, live):
        # A view that was traced belongs to its program, which reads the base at each call.
        for child in list(filter(current_mode().can_use, base.views.alive())) if base.views else ():
            assert child.viewing
            follows = records and child.viewing.passes_gradient and not _is_trained(child)
            with grad_mode(follows):
                updates.append((child, child.viewing.take(live), follows))
    return updates


def _become(target: Tensor, value: Tensor, records: bool) -> Tensor:
    """Returns the tensor that has changed: in a trace, the target's stand-in."""
    if records != STATE.records_gradients:
        with grad_mode(records):
            return _become(target, value, records)
    mode = current_mode()
    live, value = mode.lift(target), mode.lift(value)
    mode.assign(live, value)
    if records:
        live.edge, live._stop_gradient = value.edge, value.stop_gradient
    return live
