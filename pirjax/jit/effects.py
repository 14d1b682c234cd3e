"""What traced Python does besides computing its result, and doing that again at each call."""

from __future__ import annotations

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pirjax.dispatch import STATE, Tensor, Trace, TracedTensor, as_tensor
from pirjax.jit import structure
from pirjax.ops import Builder, Program
from pirjax.symbolic import TensorMeta


class Effects:
    """The tensors that these effects need are the program's last outputs."""

    def __init__(self) -> None:
        self.kept: list[TracedTensor] = []
        """Stand-ins that Python still refers to. The first call turns them into real tensors."""
        self._edited: dict[int, Any] = {}
        """The new items of lists, dicts and dataclasses, by their position among the arguments'."""
        self._stop_gradients: dict[Tensor, bool] = {}
        self._count = 0

    @contextmanager
    def watching(self, arguments: Any) -> Iterator[None]:
        """Note what the traced block does to its arguments, and which tensors it freezes."""
        trace = STATE.trace
        assert trace is not None
        before = [(node, dict(items)) for node, items in structure.containers(arguments)]
        try:
            yield
        finally:
            for tensor, stop in trace.refrozen.items():
                self._stop_gradients[tensor], tensor._stop_gradient = tensor.stop_gradient, stop
        for position, (node, old) in enumerate(before):
            new = structure.children(node) or {}
            if list(new) != list(old) or any(new[key] is not old[key] for key in old):
                self._edited[position] = structure.map_leaves(
                    lambda leaf: trace.lift(as_tensor(leaf)).payload, new
                )

    def add_outputs(self, program: Program, kept: list[TracedTensor]) -> None:
        self.kept = kept
        values = [value for _, value in structure.leaves(self._edited)]
        values += [tensor.payload for tensor in kept]
        self._count = len(values)
        builder = Builder(program.global_block())
        for position, value in enumerate(values):
            builder.output(f"effect_{position}", value)

    def before_call(self) -> None:
        for tensor in self._stop_gradients:  # The program itself cuts those uses that were frozen.
            tensor.stop_gradient = False

    def after_call(self, arguments: Any, outputs: list[Tensor]) -> list[Tensor]:
        """Repeat the effects, and return the other outputs."""
        count = len(outputs) - self._count
        extra = iter(outputs[count:])
        for tensor, stop in self._stop_gradients.items():
            tensor.stop_gradient = stop
        if self._edited:
            nodes = [node for node, _ in structure.containers(arguments)]
            for position, items in structure.fill(self._edited, extra).items():
                structure.refill(nodes[position], items)
        for stand_in, tensor in zip(self.kept, extra):
            stand_in.__class__, stand_in.__dict__ = Tensor, dict(vars(tensor))  # type: ignore[assignment]
        return outputs[:count]


def kept_tensors(trace: Trace) -> list[TracedTensor]:
    """End a trace. Returns those of its tensors that the traced code has stored somewhere."""
    trace.release()
    if trace.living:
        gc.collect()
    top = trace.program.global_block()
    tensors = [t for t in trace.living.values() if isinstance(t.meta, TensorMeta)]
    return [tensor for tensor in tensors if tensor.payload.block is top]
