"""The mode of `to_static(full_graph=True)`, whose program serves many calls."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from pirjax.compiler.ir import Value
from pirjax.compiler.symbolic import TensorMeta
from pirjax.frontend.autodiff.transfer import ToStaticAutodiff
from pirjax.frontend.call_site import user_location
from pirjax.frontend.explanation import Reason
from pirjax.frontend.modes.function import FunctionTrace
from pirjax.frontend.tensor import NDArray, Tensor
from pirjax.frontend.traced_tensor import needs_value


class ToStaticTrace(FunctionTrace):
    """Notes what the function depends on, for later calls to check."""

    def __init__(self) -> None:
        self.guards: dict[int, tuple[Callable[[], Any], Reason]] = {}
        """Functions of Python state. The program is valid only while they return the same."""
        self.original_flags: dict[Tensor, bool] = {}
        """The first `stop_gradient` of each eager tensor for which the function has changed it."""
        self._uncut: dict[Value, Value] = {}
        """For the value of a weight that has been frozen, the one that passes gradients."""
        super().__init__()

    @cached_property
    def autodiff(self) -> ToStaticAutodiff:  # type: ignore[override]
        return ToStaticAutodiff(self, self.guard, self.original_flags)

    def before_read(self, tensor: Tensor, how: str) -> None:
        """The tensor may have other elements at the next call."""
        raise needs_value(how)

    def elements_of(self, tensor: Tensor) -> NDArray | None:
        """Those that follow from constants and fixed sizes."""
        meta: TensorMeta = tensor.payload.symbolic_shape
        if meta.data is None or not all(isinstance(item, (int, float)) for item in meta.data):
            return None
        return np.array(meta.data, meta.dtype.numpy).reshape(tensor.shape)

    def _freeze_weight(self, tensor: Tensor, stop: bool) -> None:
        """The program cuts the gradient of the uses between freezing and unfreezing."""
        if self.regions:
            return super()._freeze_weight(tensor, stop)
        self.original_flags.setdefault(tensor, tensor.stop_gradient)
        traced = self.lift(tensor) if stop else self.lifted.get(tensor)
        if traced is not None and stop:
            passing, traced.stop_gradient = traced.payload, True
            self._uncut[traced.payload] = passing
        elif traced is not None and traced.payload in self._uncut:
            traced.hold(self._uncut[traced.payload])
            traced._stop_gradient = False
        else:
            super()._freeze_weight(tensor, stop)
        return None

    def keeps_until_end(self, owner: object) -> bool:
        """After the call the attribute would not have the value that eager code leaves."""
        return False

    def can_unroll(self, condition: Any, count: Any) -> bool:
        """A count that depends on sizes makes `to_static` trace again for each of them."""
        return condition is True

    def guard(self, key: object, state: Callable[[], Any]) -> bool:
        if is_new := id(key) not in self.guards:
            what = "a tensor's gradient" if key is state else f"a `{type(key).__name__}`"
            self.guards[id(key)] = state, Reason(f"{what} has changed", user_location())
        return is_new

    def note_mutation(self, key: object) -> None:
        if id(key) in self.guards:
            reason = Reason(f"it changes a `{type(key).__name__}`", user_location())
            self.guards[id(object)] = object, reason  # Each call gives a new one, so it fails.
