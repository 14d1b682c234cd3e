"""The default mode, in which each op runs when it is called."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from pirjax.compiler.dtypes import DTypeLike, as_dtype
from pirjax.compiler.ops import OpDef
from pirjax.compiler.symbolic import TensorMeta
from pirjax.frontend import eager
from pirjax.frontend.autodiff.checkpoint import Checkpoint
from pirjax.frontend.autodiff.eager import EAGER_AUTODIFF, record_op
from pirjax.frontend.interpreter import Autodiff, Mode, T
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor import NDArray, Tensor, to_numpy
from pirjax.frontend.traced_tensor import TracedTensor, leaked
from pirjax.runtime.buffers import Buffer


class Eager(Mode):
    autodiff: Autodiff = EAGER_AUTODIFF

    def apply(self, opdef: OpDef, operands: list[Any], attrs: dict[str, Any]) -> list[Any]:
        results = eager.run(opdef, operands, attrs)
        if STATE.records_gradients:
            record_op(opdef, operands, attrs, results)
        return results

    def checkpoint(
        self, function: Callable[..., T], args: Any, kwargs: dict[str, Any], repeats_draws: bool
    ) -> T:
        result: T = Checkpoint(function, repeats_draws).first_pass(args, kwargs)
        return result

    def constant(self, data: Any, dtype: DTypeLike | None) -> Tensor:
        return Tensor(data, dtype)

    def scalar(self, number: Any, dtype: DTypeLike) -> Tensor:
        """It stays on the host until its op runs."""
        if type(number) in (int, float, bool):
            array, meta = _scalar(number, repr(number), dtype)
            return Tensor.holding(Buffer(array), meta)
        return Tensor.holding(Buffer(np.array(to_numpy(number, dtype))))

    def contents_of(self, tensor: Tensor) -> Any:
        if (buffer := tensor._buffer) is not None:
            return buffer
        return tensor.payload if isinstance(tensor, TracedTensor) else eager.buffer_of(tensor)

    def can_use(self, tensor: Tensor) -> bool:
        return not isinstance(tensor, TracedTensor)

    def lift(self, tensor: Tensor) -> Tensor:
        if isinstance(tensor, TracedTensor):
            raise leaked(tensor)
        return tensor


@lru_cache(1024)
def _scalar(number: float, text: str, dtype: DTypeLike) -> tuple[NDArray, TensorMeta]:
    """The number's text tells 0.0 from -0.0, and 1 from True."""
    array = to_numpy(number, dtype)
    return array, TensorMeta((), as_dtype(array.dtype))


EAGER = type(STATE).mode = Eager()
"""Each thread starts in it. pirjax sets up weights and other state under `with EAGER:`."""
