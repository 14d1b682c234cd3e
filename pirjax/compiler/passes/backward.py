"""Adding the grad ops for a run of ops."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from typing import Any

from pirjax.compiler.ir import ArrayType, Block, Operation, Region, Value, locate
from pirjax.compiler.ops import Builder
from pirjax.compiler.ops.program import draws, opdef_of
from pirjax.compiler.ops.regions import body_of, yielded
from pirjax.compiler.ops.registry import backward_of
from pirjax.compiler.passes.activity import active_operands, active_values
from pirjax.errors import TracingError

_OUTSIDE = "differentiate the compiled program instead"


class Sweep:
    """Walks back through `ops`, and adds what computes the gradients of `sources`.

    `seeds` pairs values with their gradients. Nothing passes through a `blocked` value.
    """

    def __init__(
        self,
        builder: Builder,
        ops: Sequence[Operation],
        seeds: Iterable[tuple[Value, Value]],
        sources: Iterable[Value],
        blocked: Collection[Value] = (),
    ) -> None:
        self._builder, self._active = builder, active_values(ops, sources, blocked)
        self.gradients: dict[Value, Any] = {}
        """For each value that was reached. A list of tensors has a Python list of gradients."""
        self.crossed: list[Operation] = []
        for value, seed in seeds:
            self._accumulate(value, seed)
        for op in reversed(ops):
            if any(v in self.gradients for v in op.outputs) and active_operands(op, self._active):
                self._step(op)
                self.crossed.append(op)

    def gradient_or_zeros(self, value: Value) -> Value:
        return self.gradients.get(value) or self._builder.one("pd_op.full_like", value, value=0)

    def _step(self, op: Operation) -> None:
        if op.op_name == "builtin.combine":
            for item, gradient in zip(op.inputs, self.gradients[op.result(0)]):
                self._accumulate(item, gradient)
        elif op.op_name == "builtin.split":
            self._accumulate(op.inputs[0], list(map(self.gradient_or_zeros, op.outputs)))
        elif op.has("output"):
            self._accumulate(op.inputs[0], self.gradients[op.result(0)])
        elif op.has("custom_gradient"):
            self._apply_custom_gradient(op)
        elif op.regions:
            self._apply_region_grad(op)
        elif op.has("structural"):
            message = f"{op.op_name} has no grad op"
            raise TracingError(message, hint=_OUTSIDE).within(*locate(op))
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
        given = forward.convert_attrs(op.attributes) | operands
        attrs: dict[str, Any] = {a.name: given[a.name] for a in grad.attrs if a.name in given}
        targets = [operands[name.removesuffix("_grad")] for name in grad.result_names]
        if grad.forward:
            active = active_operands(op, self._active)
            attrs[grad.attrs[-1].name] = [i for i, value in enumerate(targets) if value in active]
        tensors = [pools[role][position] for role, position in sources]
        for target, gradient in zip(targets, self._builder.emit(grad.name, *tensors, **attrs)):
            self._accumulate(target, gradient)

    def _apply_custom_gradient(self, op: Operation) -> None:
        (block,) = op.blocks()
        values = dict(zip(block.arguments, map(self.gradient_or_zeros, op.outputs)))
        for nested in body_of(block):
            self._builder.copy_inferred(nested, values)
        for target, gradient in zip(op.inputs[len(op.outputs) :], yielded(block)):
            self._accumulate(target, values.get(gradient, gradient))

    def _apply_region_grad(self, op: Operation) -> None:
        """The grad op of a branch or a loop holds a copy of it, as a function of what it reads."""
        if any(isinstance(value.ir_type, ArrayType) for value in (*op.reads(), *op.outputs)):
            message = f"{op.op_name} has no grad op where it takes or gives a tensor array"
            raise TracingError(message, hint=_OUTSIDE).within(*locate(op))
        if draws([op]):
            message = f"the gradient of {op.op_name} would draw its random numbers anew"
            raise TracingError(message, hint=_OUTSIDE).within(*locate(op))
        builder = self._builder
        active = active_operands(op, self._active)
        targets = [value for value in op.reads() if value in active]
        seeded = [result for result in op.outputs if result in self.gradients]
        block = Block(builder.program, [value.ir_type for value in targets])
        values = dict(zip(targets, block.arguments))
        builder.program.infer_shapes()
        with builder.at(block):
            builder.copy(op, values)
            builder.create("cf.yield", [values[result] for result in seeded])
        builder.program.note_inferred()
        operands = [*targets, *(self.gradients[result] for result in seeded)]
        types = [value.ir_type for value in targets]
        grad = builder.create_typed("cf.region_grad", operands, {}, types, [Region(block)])
        for target, gradient in zip(targets, grad.outputs):
            self._accumulate(target, builder.split(gradient) if target.is_combine() else gradient)

    def _accumulate(self, value: Value | None, gradient: Any) -> None:
        if value in self._active and gradient is not None:
            earlier = self.gradients.get(value)
            self.gradients[value] = gradient if earlier is None else self._add(earlier, gradient)

    def _add(self, a: Any, b: Any) -> Any:
        if isinstance(a, list):
            return list(map(self._add, a, b))
        return self._builder.one("pd_op.add", a, b)
