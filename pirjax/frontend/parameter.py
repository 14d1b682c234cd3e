"""`Parameter`, the kind of tensor that layers own and optimizers update."""

from __future__ import annotations

import copy
import functools
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from pirjax.compiler.symbolic import TensorMeta
from pirjax.frontend.names import unique_name
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor import Tensor, settings_of, to_device
from pirjax.runtime import DeviceLike


class Parameter(Tensor):
    """A tensor that a layer owns and training updates.

    Args:
        data: The first elements: a tensor, an array or nested lists. By default it is empty.
        requires_grad: If False, it is frozen: it gets no gradient and is not updated.
        place: Where it is stored. None means the current device.
    """

    persistable = True
    _stop_gradient = False
    regularizer: Any = None
    need_clip = True
    is_distributed = False
    do_model_average: bool | None = None
    _fill: Callable[[Parameter], object]
    _UNNAMED = "_eager_param_base"
    """The prefix of generated names. It must be Paddle's, since optimizers' files go by them."""

    def __init__(
        self,
        data: Any = (),
        requires_grad: bool = True,
        *,
        name: str | None = None,
        place: DeviceLike = None,
    ) -> None:
        elements = data.read("Parameter()") if isinstance(data, Tensor) else data
        self.hold(to_device(() if data is None else elements, place=place))
        self.name, self._stop_gradient = name or unique_name(self._UNNAMED), not requires_grad

    @classmethod
    def pending(cls, meta: TensorMeta, fill: Callable[[Parameter], object]) -> Self:
        """A parameter without elements. `fill` gives them, when they are first needed."""
        parameter = cls.__new__(cls)
        parameter.name, parameter.meta, parameter._fill = unique_name(cls._UNNAMED), meta, fill
        return parameter

    def initialize(self) -> None:
        """Give a pending parameter its elements now."""
        if (fill := vars(self).pop("_fill", None)) is not None:
            fill(self)

    def _is_initialized(self) -> bool:
        return any(x is not None for x in (self._buffer, self.exclusive, self.deferred))

    def _reveal_payload(self) -> Any:
        self.initialize()
        if self._is_initialized():
            return super()._reveal_payload()
        return to_device(np.zeros(self.shape, self.dtype.numpy))  # `fill` itself is reading it.

    @functools.cached_property
    def optimize_attr(self) -> dict[str, float]:
        return {"learning_rate": 1.0}

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """The copy gets a name of its own, since an optimizer keeps its state by name."""
        STATE.mode.before_read(self, "a copy")
        clone = memo[id(self)] = self.holding(self.payload, self.meta)
        state = settings_of(self)
        vars(clone).update(copy.deepcopy(state, memo), _name=self.name + unique_name("_deepcopy"))
        clone.sharding = self.sharding
        return clone

    @property
    def trainable(self) -> bool:
        return not self.stop_gradient

    @trainable.setter
    def trainable(self, trainable: bool) -> None:
        self.stop_gradient = not trainable

    def __repr__(self) -> str:
        return f"Parameter containing:\n{super().__repr__()}"
