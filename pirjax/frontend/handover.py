"""How `.grad` passes into and out of each call of a traced function that reads or sets it."""

from __future__ import annotations

from dataclasses import dataclass, field

from pirjax.frontend.eager_gradients import EAGER_GRADIENTS
from pirjax.frontend.tensor import Tensor


@dataclass
class Handover:
    read: dict[Tensor, Tensor] = field(default_factory=dict)
    """For each tensor whose gradient the program reads, the weight that it reads it from."""
    dropped: list[Tensor] = field(default_factory=list)
    cleared: list[Tensor] = field(default_factory=list)
    replaced: list[Tensor] = field(default_factory=list)
    """Each gets one of the program's extra outputs as its gradient."""
    continued: list[Tensor | int] = field(default_factory=list)
    """Inputs, by position, and computed tensors. From each, a backward pass goes on outside."""

    def before_call(self) -> None:
        for tensor, weight in self.read.items():
            weight.hold(tensor._grad.payload, tensor._grad.meta)

    def after_call(self, inputs: list[Tensor], outputs: list[Tensor]) -> list[Tensor]:
        """Deliver the extra outputs, and return the function's own."""
        count = len(outputs) - len(self.replaced) - len(self.continued)
        extra = iter(outputs[count:])
        for tensor in self.dropped:
            EAGER_GRADIENTS.set(tensor, None)
        for tensor in self.cleared:
            EAGER_GRADIENTS.zero(tensor)
        for tensor in self.replaced:
            EAGER_GRADIENTS.replace(tensor, next(extra))
        if self.continued:
            starts = [inputs[item] if isinstance(item, int) else item for item in self.continued]
            EAGER_GRADIENTS.backward(list(zip(starts, extra)), retain_graph=False)
        return outputs[:count]
