"""Adding the grad ops for a run of ops."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from pirjax.errors import GradientError
from pirjax.ir import Operation, Value, locate
from pirjax.ops import Builder
from pirjax.ops.program import opdef_of
from pirjax.ops.registry import backward_of
from pirjax.passes.activity import active_values


def differentiate(
    builder: Builder,
    ops: Sequence[Operation],
    seeds: Mapping[Value, Value],
    sources: Sequence[Value],
) -> list[Value]:
    """The gradients of `sources`, given those of some results of `ops`; zeros if there is none."""
    sweep = _Sweep(builder, active_values(ops, sources), seeds)
    for op in reversed(ops):
        if any(result in sweep.gradients and result not in sources for result in op.outputs):
            sweep.step(op)
    return [sweep.gradient_or_zeros(source) for source in sources]


class _Sweep:
    def __init__(self, builder: Builder, active: set[Value], seeds: Mapping[Value, Value]) -> None:
        self._builder, self._active = builder, active
        self.gradients: dict[Value, Any] = {v: seed for v, seed in seeds.items() if v in active}
        """A list of tensors has a Python list of gradients."""

    def gradient_or_zeros(self, value: Value) -> Value:
        return self.gradients.get(value) or self._builder.one("pd_op.full_like", value, value=0)

    def step(self, op: Operation) -> None:
        if op.op_name == "builtin.combine":
            for item, gradient in zip(op.inputs, self.gradients[op.result(0)]):
                self._accumulate(item, gradient)
        elif op.op_name == "builtin.split":
            self._accumulate(op.inputs[0], list(map(self.gradient_or_zeros, op.outputs)))
        elif op.has("structural"):
            raise GradientError(f"{op.op_name} has no grad op").within(*locate(op))
        else:
            self._apply_grad_op(op)

    def _apply_grad_op(self, op: Operation) -> None:
        forward = opdef_of(op)
        grad, sources = backward_of(forward)
        operands = dict(zip(forward.operand_names, op.inputs))
        pools: dict[str, Sequence[Any]] = {
            "operand": op.inputs,
            "result": op.outputs,
            "cotangent": [self.gradients.get(result) for result in op.outputs],
        }
        attrs = {a.name: (op.attributes | operands)[a.name] for a in forward.attrs}
        attrs = {a.name: attrs[a.name] for a in grad.attrs if a.name in attrs}
        targets = [operands[name.removesuffix("_grad")] for name in grad.result_names]
        if grad.forward:
            attrs[grad.attrs[-1].name] = [i for i, v in enumerate(targets) if v in self._active]
        tensors = [pools[role][position] for role, position in sources]
        for target, gradient in zip(targets, self._builder.emit(grad.name, *tensors, **attrs)):
            self._accumulate(target, gradient)

    def _accumulate(self, value: Value | None, gradient: Any) -> None:
        if value in self._active and gradient is not None:
            earlier = self.gradients.get(value)
            self.gradients[value] = gradient if earlier is None else self._add(earlier, gradient)

    def _add(self, a: Any, b: Any) -> Any:
        if isinstance(a, list):
            return list(map(self._add, a, b))
        return self._builder.one("pd_op.add", a, b)
