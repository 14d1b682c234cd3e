"""Calls whose activations the tape does not keep: the backward pass runs them a second time.

The first pass records its nodes as always, but with an empty slot for each tensor that they save.
The second pass saves the same tensors in the same order, and so fills the slots.
"""

from __future__ import annotations

import random
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from pirjax.compiler.autodiff.graph import Backward, Gradients, Node
from pirjax.compiler.nests import leaves, map_leaves
from pirjax.compiler.ops import require
from pirjax.compiler.symbolic import TensorMeta
from pirjax.errors import GradientError
from pirjax.frontend.autodiff import tape
from pirjax.frontend.call_site import user_line
from pirjax.frontend.generator import GENERATOR, GeneratorState
from pirjax.frontend.interpreter import current_mode, interpret
from pirjax.frontend.policy import PolicyScope, current_policy
from pirjax.frontend.state import grad_mode
from pirjax.frontend.tensor import Tensor


@dataclass(eq=False)
class _Slot:
    meta: TensorMeta
    tensor: Tensor | None = None


class Checkpoint:
    """One call of a function. It keeps the arguments, and the settings that ops depend on."""

    def __init__(self, function: Callable[..., Any], repeats_draws: bool) -> None:
        self._function, self._repeats_draws = function, repeats_draws
        self._policy, self._line = current_policy(), user_line()
        self._slots: list[weakref.ref[_Slot]] = []
        """Only the nodes hold them, so each tensor is freed with its node."""
        self._arguments: Any = None
        """None once the second pass has run."""
        self._draws: list[GeneratorState] = []
        self._host_generators = _host_generators() if repeats_draws else None

    def first_pass(self, args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
        self._arguments = _map_distinct(_saved, (args, kwargs))
        start = Node().time
        with tape.saving_with(self._new_slot, self._contents), GENERATOR.noting(self._draws):
            result = self._function(*args, **kwargs)
        edges = (y.edge for y in leaves(result) if isinstance(y, Tensor))
        for node in {edge.node for edge in edges if edge and edge.node.time > start}:
            if node.backward is not None:
                node.backward = partial(self._enter_backward, node.backward)
        return result

    def _new_slot(self, tensor: Tensor) -> _Slot:
        self._slots.append(weakref.ref(slot := _Slot(tensor.meta)))
        return slot

    def _contents(self, slot: _Slot) -> Tensor:
        if slot.tensor is None:  # The gradient has come by way of a tensor that was not returned.
            self._second_pass(None)
        assert slot.tensor is not None
        return slot.tensor

    def _enter_backward(self, backward: Backward, gradients: Gradients, wanted: Any) -> Gradients:
        if self._arguments is not None and self._slots:
            self._second_pass(next(g for g in gradients if g is not None))
        return backward(gradients, wanted)

    def _second_pass(self, gradient: Tensor | None) -> None:
        arguments = _map_distinct(tape.restore, self._arguments)
        if gradient is not None and current_mode().records_ops:
            arguments = _map_distinct(partial(_after, gradient), arguments)
        args, kwargs = arguments
        found: list[Tensor] = []

        def keep(tensor: Tensor) -> Tensor:
            found.append(tensor)
            return tensor

        with ExitStack() as scopes:
            scopes.enter_context(grad_mode(True))
            scopes.enter_context(PolicyScope(self._policy))
            scopes.enter_context(tape.saving_with(keep, Tensor.snapshot))
            if self._repeats_draws:
                scopes.enter_context(GENERATOR.repeating(self._draws))
                scopes.enter_context(_rewound(self._host_generators))
            self._function(*args, **kwargs)
        self._fill(found)

    def _fill(self, tensors: list[Tensor]) -> None:
        pairs = [(slot, x) for ref, x in zip(self._slots, tensors) if (slot := ref())]
        if len(tensors) != len(self._slots) or any(slot.meta != x.meta for slot, x in pairs):
            raise GradientError(
                "a recomputed function has run other ops the second time than the first",
                hint="until the backward pass, leave its layers' modes and its variables alone",
            ).within(self._line)
        for slot, tensor in pairs:
            slot.tensor = Tensor.holding(tensor.contents, tensor.meta)
        self._arguments = None


def _map_distinct(function: Callable[[Any], Any], nest: Any) -> Any:
    """`map_leaves`, in which a tensor that is given twice stays one tensor."""
    distinct = {id(leaf): leaf for leaf in leaves(nest)}
    mapped = {key: function(leaf) for key, leaf in distinct.items()}
    return map_leaves(lambda leaf: mapped[id(leaf)], nest)


def _is_activation(leaf: Any) -> bool:
    """A weight is passed as it is, since the function may use its attributes or write to it."""
    return isinstance(leaf, Tensor) and not leaf.persistable


def _saved(leaf: Any) -> Any:
    return tape.save(leaf) if _is_activation(leaf) else leaf


def _after(gradient: Tensor, leaf: Any) -> Any:
    """The argument behind a barrier, so that the compiler neither merges nor hoists the pass."""
    if not (_is_activation(leaf) and leaf.dtype.is_inexact):
        return leaf
    with grad_mode(False):
        (copy,) = interpret(require("builtin.barrier"), [leaf, gradient], {})
    copy.edge, copy._stop_gradient = leaf.edge, leaf._stop_gradient
    return copy


def _host_generators() -> Any:
    return random.getstate(), np.random.get_state()


@contextmanager
def _rewound(states: Any) -> Iterator[None]:
    """Python's and NumPy's generators are as they once were, and afterwards as they are now."""

    def restore(python: Any, numpy: Any) -> None:
        random.setstate(python)
        np.random.set_state(numpy)

    present = _host_generators()
    restore(*states)
    try:
        yield
    finally:
        restore(*present)
