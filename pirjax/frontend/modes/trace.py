"""What the modes that build a program have in common."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property, partial
from typing import Any

from pirjax.compiler.autodiff.rematerialize import CHECKPOINT
from pirjax.compiler.dtypes import DTypeLike, as_dtype
from pirjax.compiler.ir import Block
from pirjax.compiler.nests import listed, map_listed
from pirjax.compiler.ops import OpDef, require
from pirjax.errors import TracingError
from pirjax.frontend.autodiff.traced import TracedAutodiff, annotate_op
from pirjax.frontend.call_site import user_line
from pirjax.frontend.convert import TENSORS, as_tensor
from pirjax.frontend.interpreter import LoopBody, Mode, T, call_op
from pirjax.frontend.policy import NO_POLICY
from pirjax.frontend.state import STATE
from pirjax.frontend.tensor import Tensor, to_numpy
from pirjax.frontend.traced_tensor import TracedTensor
from pirjax.frontend.tracing import control_flow, regions
from pirjax.frontend.tracing.recorder import Recorder

_LARGEST_LITERAL = 256
"""A constant with more elements becomes a weight, so that the program's text stays readable."""


class Trace(Recorder, Mode):
    """Adds each op to a program, and gives traced tensors for its results."""

    has_values, records_ops = False, True

    @cached_property
    def autodiff(self) -> TracedAutodiff:  # type: ignore[override]
        return TracedAutodiff(self)

    def apply(self, opdef: OpDef, operands: list[Any], attrs: dict[str, Any]) -> list[Any]:
        if opdef.name == "pd_op.full" and _has_tensors(attrs.get("shape"), attrs.get("value")):
            return [self._full_with_tensors(**attrs)]
        operands = map_listed(self.lift, operands)
        attrs = attrs | {
            attr.name: map_listed(partial(self._lift_attr, attr.mutable), attrs[attr.name])
            for attr in opdef.attrs
            if attr.mutable and attr.name in attrs
        }
        results = self.emit(opdef, operands, attrs)
        annotate_op(opdef, operands, results)
        return results

    def _full_with_tensors(
        self, shape: Any, value: Any, dtype: DTypeLike = "float32", place: object = None
    ) -> Tensor:
        """Paddle's function takes tensors, although its op has only attributes."""
        number = as_tensor(value) if _has_tensors(value) else self.scalar(value, dtype)
        return call_op("full_with_tensor", number, shape=shape, dtype=dtype)

    def _lift_attr(self, mutability: str, given: Any) -> Any:
        if not isinstance(given, TENSORS):
            return given
        tensor = as_tensor(given)
        if mutability == "static" and not isinstance(tensor, TracedTensor):
            return tensor.tolist()
        return self.lift(tensor)

    @property
    def block(self) -> Block:
        return self.builder.block

    def constant(self, data: Any, dtype: DTypeLike | None) -> Tensor:
        array = to_numpy(data, dtype)
        if array.size > _LARGEST_LITERAL:
            # A snapshot, so that a write to it does not carry over into the next call.
            return self.lift(Tensor(array)).snapshot()
        attrs = {"shape": array.shape, "dtype": as_dtype(array.dtype)}
        if array.size == 1:
            name, attrs["value"] = "pd_op.full", array.item()
        else:
            name, attrs["values"] = "pd_op.assign_value", array.ravel().tolist()
        tensor: Tensor = self.emit(require(name), [], attrs)[0]
        return tensor

    def full(self, shape: Any, number: Any, dtype: DTypeLike) -> Tensor:
        return call_op("full", shape=shape, value=number, dtype=dtype)

    def create_array(self, dtype: DTypeLike) -> Any:
        return call_op("create_array", dtype=dtype)

    def detach(self, tensor: Tensor) -> Tensor:
        return call_op("share_data_", tensor)

    def assign(self, target: Tensor, value: Tensor) -> None:
        replaced, keeps_shape = target.payload, target.meta.like() == value.meta.like()
        self.rebind(self.lift(target), value.payload)
        if target.wants_gradient and keeps_shape and not STATE.records_gradients:
            target.hold(self.builder.one("builtin.overwrite", value.payload, replaced))

    def before_freezing(self, tensor: Tensor, stop: bool) -> None:
        if not isinstance(tensor, TracedTensor):
            if stop != tensor.stop_gradient:
                self._freeze_weight(tensor, stop)
        elif self.owns(tensor) and stop:
            self._cut_gradient(tensor)
        elif self.owns(tensor) and tensor.stop_gradient:
            self.keep_gradient(tensor)

    def _cut_gradient(self, tensor: TracedTensor) -> None:
        tensor.hold(self.builder.one("pd_op.share_data_", tensor.payload))

    def _freeze_weight(self, tensor: Tensor, stop: bool) -> None:
        if tensor in self.lifted:
            message = f"a program cannot change stop_gradient of {tensor.name} once it has used it"
            raise TracingError(message, hint="use .detach()").within(user_line())

    def calling_layer(self, layer: Any) -> AbstractContextManager[object]:
        return self.layers.calling(layer)

    def cond(self, pred: Any, true_fn: Callable[[], T], false_fn: Callable[[], T]) -> T:
        if isinstance(pred, bool):
            return super().cond(pred, true_fn, false_fn)
        result: T = control_flow.trace_cond(self, pred, true_fn, false_fn)
        return result

    def while_loop(
        self, cond: Callable[..., Any], body: Callable[..., list[Any]], variables: list[Any]
    ) -> list[Any]:
        return control_flow.trace_while_loop(self, cond, body, variables)

    def loop(self, condition: Tensor, start: Sequence[Tensor], body: LoopBody) -> list[Tensor]:
        return regions.trace_while(self, condition, start, body)

    def call(self, run_compiled: Callable[[], T], inline: Callable[[Any], T]) -> T:
        with NO_POLICY:  # The program has its types, as when it is called in eager code.
            return inline(self)

    def checkpoint(
        self, function: Callable[..., T], args: Any, kwargs: dict[str, Any], repeats_draws: bool
    ) -> T:
        """The ops are marked, for a backward pass to copy. It keeps their random numbers."""
        block, earlier = self.block, set(self.block.ops)
        result = function(*args, **kwargs)
        number = block.num_ops()
        for op in block.ops:
            if op not in earlier and not op.has("structural"):
                op.attributes[CHECKPOINT] = number
        return result

    def can_unroll(self, condition: Any, count: Any) -> bool:
        return condition is True and isinstance(count, int)


def _has_tensors(*arguments: Any) -> bool:
    return any(isinstance(item, TENSORS) for given in arguments for item in listed(given))
