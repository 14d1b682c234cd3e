"""The mode of default `to_static`, which is eager code with its ops put off."""

from __future__ import annotations

import dis
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache, partial
from itertools import pairwise
from types import CodeType, FrameType
from typing import Any, Self

import jax
import numpy as np

from pirjax.compiler.autodiff.grad_ops import flat
from pirjax.compiler.dtypes import DTypeLike, as_dtype
from pirjax.compiler.nests import map_listed
from pirjax.compiler.ops import OpDef, require
from pirjax.compiler.ops.elements import is_small, with_data
from pirjax.compiler.ops.infer import blame, infer, tensors_in
from pirjax.compiler.symbolic import TensorMeta, VectorMeta
from pirjax.errors import PirjaxError
from pirjax.frontend import eager
from pirjax.frontend.autodiff.eager import Gradient, record_op
from pirjax.frontend.call_site import is_ours, user_line, user_location
from pirjax.frontend.deferred import Deferred
from pirjax.frontend.interpreter import T, ops_are_intercepted
from pirjax.frontend.lazy.autodiff import LazyAutodiff
from pirjax.frontend.lazy.cache import ComputationCache
from pirjax.frontend.lazy.computation import OpCall
from pirjax.frontend.lazy.graph import Graph, history_of
from pirjax.frontend.modes.eager import EAGER, Eager
from pirjax.frontend.state import STATE, grad_mode
from pirjax.frontend.tensor import NDArray, Tensor, to_device, to_numpy
from pirjax.runtime import DeviceLike, chosen_device, find_device
from pirjax.runtime.devices import has_choice
from pirjax.runtime.solver import ActualSizes
from pirjax.runtime.values import RuntimeValue


class Lazy(Eager):
    """Tensors have their real shapes, views and tape. Only their elements are computed late."""

    records_ops = True

    def __init__(self, cache: ComputationCache) -> None:
        self.graph = Graph(cache)
        self.autodiff: LazyAutodiff = LazyAutodiff(self.graph)
        self.follows_tape = True
        """Whether differentiating the recorded steps gives what the tape would."""
        self._caller: FrameType | None = None

    def __enter__(self) -> Self:
        self._caller = sys._getframe(1)
        return super().__enter__()

    def __exit__(self, *exception: Any) -> None:
        super().__exit__()
        self._caller = None

    # Ops

    def apply(self, opdef: OpDef, operands: list[Any], attrs: dict[str, Any]) -> list[Any]:
        if not self.graph.steps:
            self.backward_scope = partial(backward_as_program, self.graph.cache)
        values = self._record(opdef, operands, attrs)
        results = self._run_now(opdef, operands, attrs) if values is None else values
        if STATE.records_gradients:
            record_op(opdef, operands, attrs, results)
            for result in flat(values or ()):
                result.deferred.history = history_of(result.edge)
        return results

    def _record(self, opdef: OpDef, tensors: list[Any], attrs: dict[str, Any]) -> list[Any] | None:
        """The op's results, or None if it must run now."""
        if not _can_wait(opdef):
            return None
        operands, attrs = eager.prepare(opdef, tensors, attrs)
        metas = tuple([operand.meta for operand in operands])
        try:
            call = OpCall.of(opdef, metas, attrs)
            known = _with_known_elements(call, operands)
        except PirjaxError as error:
            blame(error, opdef, metas, user_line())
            raise
        if self._is_in_try() and call.checks_data:
            return None
        arrays = [self._number(x) if type(x) is np.ndarray else x for _, x in operands]
        for position, (slot, given) in enumerate(zip(opdef.tensors, tensors)):
            if STATE.records_gradients and slot.has_gradient and arrays[position] is not None:
                arrays[position] = map_listed(self._with_gradient_as_on_tape, given)
        values = self.graph.add(call, arrays, user_location())
        for value, meta in zip(values, known):
            value.meta = meta
        remaining = (Tensor.holding(value, value.meta.like()) for value in values)
        return [
            [next(remaining) for _ in meta]
            if type(meta) is VectorMeta
            else meta and next(remaining)
            for meta in call.results
        ]

    def _run_now(self, opdef: OpDef, operands: list[Any], attrs: dict[str, Any]) -> list[Any]:
        in_try = ", in a `try` block," * _can_wait(opdef)
        self.graph.split(f"{opdef.short_name}{in_try} must see its operands' elements")
        with EAGER:
            return eager.run(opdef, operands, attrs)

    def _with_gradient_as_on_tape(self, tensor: Tensor) -> Deferred:
        """The tensor's value, through an op that stops gradients if the tensor is detached."""
        value, history = self.contents_of(tensor), history_of(tensor.gradient_edge())
        if history is None and value.history is not None:
            return self.pending("pd_op.share_data_", value)
        self.follows_tape &= history == value.history
        return value

    def pending(self, name: str, value: Deferred) -> Deferred:
        """The result of a new step that only passes a value on."""
        call = OpCall.of(opdef := require(name), (value.meta.like(),), opdef.convert_attrs({}))
        with grad_mode(True):
            return self.graph.add(call, [value], user_location())[0]

    def _is_in_try(self) -> bool:
        """Whether the user's code may catch an error of the present op."""
        frame: FrameType | None = sys._getframe(3)
        while frame is not None and frame is not self._caller:
            if frame.f_code.co_exceptiontable and not is_ours(frame) and _catches(frame.f_code):
                return True
            frame = frame.f_back
        return False

    def call(self, run_compiled: Callable[[], T], inline: Callable[[Any], T]) -> T:
        self.graph.split("it calls a program that is compiled by itself")
        return run_compiled()

    def checkpoint(
        self, function: Callable[..., T], args: Any, kwargs: dict[str, Any], repeats_draws: bool
    ) -> T:
        self.follows_tape = False  # The steps' own gradient would keep all activations at once.
        return super().checkpoint(function, args, kwargs, repeats_draws)

    # Tensors

    def contents_of(self, tensor: Tensor) -> Deferred:
        value = self._own_value(tensor)
        if value is not None and (value.graph is not None or not tensor.persistable):
            return value
        if isinstance(tensor, Gradient) and tensor.is_cleared:
            zeros = {"shape": tensor.meta.shape, "value": 0, "dtype": tensor.dtype}
            return self.contents_of(self.apply(require("pd_op.full"), [], zeros)[0])
        return self.graph.lift(self.lift(tensor))

    def _own_value(self, tensor: Tensor) -> Deferred | None:
        value = tensor.deferred
        return value if value is not None and value.owner is self.graph.owner else None

    def constant(self, data: Any, dtype: DTypeLike | None) -> Tensor:
        if isinstance(data, jax.Array):
            return super().constant(data, dtype)
        value = self._number(np.array(to_numpy(data, dtype)))
        value.device = find_device() if has_choice() else None
        if value.array.size != 1:
            value.array = to_device(value.array)
        return Tensor.holding(value, value.meta.like())

    def scalar(self, number: Any, dtype: DTypeLike) -> Tensor:
        value = self._number(np.array(to_numpy(number, dtype)))
        return Tensor.holding(value, value.meta.like())

    def _number(self, array: NDArray) -> Deferred:
        array.flags.writeable = False
        meta = TensorMeta(array.shape, as_dtype(array.dtype))
        if not meta.dtype.is_inexact and is_small(meta):
            meta = with_data(meta, array.ravel().tolist())
        return Deferred(meta, self.graph.owner, None, array, is_constant=True)

    def copy(self, data: Any, dtype: DTypeLike | None, place: DeviceLike) -> Tensor:
        tensor = self.detach(data) if isinstance(data, Tensor) else self.constant(data, dtype)
        target = chosen_device() if place is None else find_device(place)
        if tensor.deferred is None or target not in (None, find_device(tensor.deferred.device)):
            return super().copy(tensor, dtype, place)
        if dtype is None or as_dtype(dtype) is tensor.dtype:
            return tensor
        converted: Tensor = self.apply(require("pd_op.cast"), [tensor], {"dtype": dtype})[0]
        return converted

    def assign(self, target: Tensor, value: Tensor) -> None:
        if target.deferred is None or target.deferred.graph is not self.graph:
            self.graph.journal.before_write(target)
        super().assign(target, value)

    def before_read(self, tensor: Tensor, how: str) -> None:
        value = self._own_value(tensor)
        if value is None or not value.is_known:
            note = self.graph.split if value and value.graph else self.graph.prevent_replay
            note(f"{how} needs a tensor's elements")

    def before_freezing(self, tensor: Tensor, stop: bool) -> None:
        self.follows_tape &= self._own_value(tensor) is not None or stop == tensor.stop_gradient

    def prevent_replay(self, reason: str) -> None:
        self.graph.prevent_replay(reason)

    def forbid_side_effect(self, what: str) -> None:
        self.graph.prevent_replay(f"{what} changes Python's state")


class _LazyBackward(Lazy):
    def __exit__(self, *exception: Any) -> None:
        super().__exit__()
        if exception[0] is None:
            self.graph.run()


def backward_as_program(cache: ComputationCache) -> AbstractContextManager[object]:
    """The backward steps of ops that ran as one program run as one program too."""
    return nullcontext() if ops_are_intercepted() else _LazyBackward(cache)


@lru_cache(4096)
def _can_wait(opdef: OpDef) -> bool:
    """Whether an op has results whose shapes are known before it runs."""
    if "collective" in opdef.traits:  # An op that waits is dropped if its results are not used.
        return False
    has_shapes = opdef.origin.traits.isdisjoint({"sized", "array", "structural", "variadic"})
    return bool(opdef.results) and has_shapes and not any(x.holds_counts for x in opdef.tensors)


def _with_known_elements(call: OpCall, operands: list[RuntimeValue]) -> list[TensorMeta]:
    """The results' metas where integers follow from known ones, so that a shape splits nothing."""
    first = next(tensors_in(*call.results), None)
    if first is None or first.dtype.is_inexact or not is_small(first):
        return []
    metas = tuple(map(_known, operands))
    if metas == call.operands:
        return []
    results = tensors_in(*infer(call.opdef, ActualSizes(), metas, call.attrs))
    return [meta.like() if meta.dtype.is_inexact else meta for meta in results]


def _known(operand: RuntimeValue) -> Any:
    meta, array = operand
    if isinstance(meta, VectorMeta):
        return VectorMeta(map(_known, map(RuntimeValue, meta, array)))
    if isinstance(array, np.ndarray) and isinstance(meta, TensorMeta):
        return with_data(meta, [array.item()])
    return array.meta if isinstance(array, Deferred) else meta


@lru_cache(4096)
def _catches(code: CodeType) -> bool:
    """Whether the code has a handler other than that of a `with` block, or suppresses errors."""
    steps = pairwise(instruction.opname for instruction in dis.get_instructions(code))
    handlers = (second for first, second in steps if first == "PUSH_EXC_INFO")
    return "suppress" in code.co_names or any(x != "WITH_EXCEPT_START" for x in handlers)
