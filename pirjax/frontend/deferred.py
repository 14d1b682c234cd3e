"""What a tensor holds in place of its array while ops are recorded to run later."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from pirjax.compiler.symbolic import TensorMeta


class PendingOps(Protocol):
    """As much of `lazy.graph.Graph` as a deferred value needs."""

    def split(self, reason: str) -> None: ...


@dataclass(eq=False, slots=True, weakref_slot=True)
class Deferred:
    """The result of an op that may not have run yet, or an array that such an op can read."""

    meta: TensorMeta
    """It has the elements too, if they are integers that follow from sizes and constants."""
    owner: object
    """Stands for the call that made it."""
    device: Any = None
    """None for a number on the host, and wherever there is only one device."""
    array: Any = None
    graph: PendingOps | None = None
    """The ops that will compute it, until they have run."""
    slot: int = 0
    """Its number among the results of those ops."""
    history: tuple[int, int] | None = None
    """The gradient edge that it started with, as the node's time and the output's position."""
    is_constant: bool = False
    is_weight: bool = False
    error: Exception | None = None

    @property
    def is_known(self) -> bool:
        """Whether the elements depend on no tensor's."""
        return self.is_constant or self.meta.is_known

    def resolve(self) -> Any:
        """The elements, as a JAX or a NumPy array. The pending ops run if they must."""
        if self.meta.is_known:
            shape: Any = self.meta.shape
            return np.array(self.meta.data, self.meta.dtype.numpy).reshape(shape)
        if (graph := self.graph) is not None:
            graph.split("a tensor's elements are needed")
        if self.error is not None:
            raise self.error
        return self.array
