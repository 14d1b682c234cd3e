"""Under `to_static`, an eager tensor's `.grad` passes into and out of each call of the program."""

from __future__ import annotations

from collections.abc import Callable, Container
from dataclasses import dataclass, field
from typing import Any

from pirjax.compiler.ir import Value
from pirjax.frontend.autodiff.eager import EAGER_AUTODIFF, has_gradient
from pirjax.frontend.autodiff.traced import TracedAutodiff, has_hooks
from pirjax.frontend.interpreter import Seeds
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor
from pirjax.frontend.tracing.recorder import Recorder


@dataclass
class GradientTransfer:
    """What each call does to the `.grad` of eager tensors."""

    read: dict[Tensor, Tensor] = field(default_factory=dict)
    """For each tensor whose gradient the program reads, the weight that it reads it from."""
    dropped: list[Tensor] = field(default_factory=list)
    cleared: list[Tensor] = field(default_factory=list)
    replaced: list[Tensor] = field(default_factory=list)
    """Each gets one of the program's extra outputs as its gradient."""
    backward_roots: list[Tensor | int] = field(default_factory=list)
    """Tensors made before the call, and inputs by position. Their gradients, which are the last
    extra outputs, continue on the eager tape."""

    def before_call(self) -> None:
        for tensor, weight in self.read.items():
            weight.hold(tensor._grad.payload, tensor._grad.meta)

    def after_call(self, inputs: list[Tensor], outputs: list[Tensor]) -> list[Tensor]:
        """Deliver the extra outputs, and return the function's own."""
        count = len(outputs) - len(self.replaced) - len(self.backward_roots)
        extra = iter(outputs[count:])
        for tensor in self.dropped:
            EAGER_AUTODIFF.set(tensor, None)
        for tensor in self.cleared:
            EAGER_AUTODIFF.zero(tensor)
        for tensor in self.replaced:
            EAGER_AUTODIFF.replace(tensor, next(extra))
        if self.backward_roots:
            roots = [inputs[x] if isinstance(x, int) else x for x in self.backward_roots]
            EAGER_AUTODIFF.backward(list(zip(roots, extra)), retain_graph=False)
        return outputs[:count]


class ToStaticAutodiff(TracedAutodiff):
    """Works out the `transfer`. `refrozen` has the weights whose `stop_gradient` has changed."""

    def __init__(
        self, trace: Recorder, guard: Callable[[Any, Any], object], refrozen: Container[Tensor]
    ) -> None:
        super().__init__(trace)
        self.transfer, self._add_guard, self._refrozen = GradientTransfer(), guard, refrozen
        self._at_entry: dict[Tensor, Value | None] = {}

    def get(self, tensor: Tensor) -> Tensor | None:
        if tensor not in self._gradients:
            self._gradients[tensor] = gradient = self._so_far(tensor)
            is_absent = gradient is None and _outlives_call(tensor)
            if is_absent and self._guard(lambda: tensor._grad is not None):
                self.zero(tensor)
            self._at_entry[tensor] = _value(self._gradients[tensor])
        return self._gradients[tensor]

    def backward(self, seeds: Seeds, retain_graph: bool) -> None:
        weights = list(self._trace.lifted)
        self._guard(lambda: [(x.stop_gradient, has_hooks(x), x.reducer) for x in weights])
        super().backward(seeds, retain_graph)

    def finish(self) -> list[Tensor]:
        super().finish()
        replaced: dict[Tensor, Tensor] = {}
        roots: dict[Tensor | int, Tensor] = {}
        positions: dict[Tensor, int] = {x: i for i, x in enumerate(self._trace.inputs)}
        for tensor, gradient in self._gradients.items():
            if tensor in self._at_entry and _value(gradient) is self._at_entry[tensor]:
                continue
            if not _outlives_call(tensor):
                is_outer = tensor in positions or not isinstance(tensor, TracedTensor)
                if is_outer and gradient is not None:
                    roots[positions.get(tensor, tensor)] = gradient
            elif gradient is None:
                self.transfer.dropped.append(tensor)
            elif gradient.payload in self._zeros:
                self.transfer.cleared.append(tensor)
            else:
                replaced[tensor] = gradient
        self.transfer.replaced, self.transfer.backward_roots = list(replaced), list(roots)
        return [*replaced.values(), *roots.values()]

    def _receives(self, traced: Tensor, owner: Tensor) -> bool:
        """Freezing a weight does not cut its earlier uses."""
        return not traced.stop_gradient or owner in self._refrozen

    def _so_far(self, tensor: Tensor) -> Tensor | None:
        if tensor in self._gradients:
            return self._gradients[tensor]
        if not (_outlives_call(tensor) and self._guard(lambda: has_gradient(tensor))):
            return None
        weight = self.transfer.read[tensor] = Tensor.holding(tensor._grad.payload)
        weight.name = f"{tensor.name}@GRAD"
        return TracedTensor.holding(self._trace.lift(weight).payload)

    def _guard(self, state: Callable[[], Any]) -> Any:
        self._add_guard(state, state)
        return state()


def _outlives_call(tensor: Tensor) -> bool:
    """Whether the tensor's `.grad` does."""
    return not isinstance(tensor, TracedTensor) and tensor.is_leaf


def _value(gradient: Tensor | None) -> Value | None:
    return None if gradient is None else gradient.payload
