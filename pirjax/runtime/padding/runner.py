"""Lowering ops for sizes that are known only when they run: counts of data, or inputs' sizes.

Such a size is padded to a bound, its capacity. Along its axis the entries that count come first,
and the rest may hold anything. An op that would look at the rest first sets it to a value that
cannot affect its result. An op for which there is no such value is refused, so a result is exact or
there is none.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import opdef_of, tensors_in
from pirjax.compiler.ops.context import jax_dtype
from pirjax.compiler.ops.infer import infer
from pirjax.compiler.ops.program import current_metas
from pirjax.compiler.ops.registry import is_replaced
from pirjax.compiler.symbolic import (
    Constraints,
    DimExpr,
    TensorMeta,
    VectorMeta,
    symbols_of,
)
from pirjax.errors import OutOfRangeError, ShapeError, TracingError
from pirjax.runtime.evaluate import blaming, evaluate, honour_no_grad
from pirjax.runtime.padding.elements import take_sizes
from pirjax.runtime.padding.ragged import Ragged, refuse
from pirjax.runtime.padding.rules import rule_for
from pirjax.runtime.padding.sizes import COMPILE_INSTEAD, Padding, PaddingError
from pirjax.runtime.padding.slices import SLICES
from pirjax.runtime.plan import Runner, Segment, is_dynamic, makes_symbols, unknown_sizes
from pirjax.runtime.values import Env, RuntimeValue

_SIZES = frozenset({"shape", "end", "max_len", "repeat_times", "out_size", "size_tensor"})
"""The operands read on the host for which a capacity can stand, since they size the result."""
_BOUNDS = frozenset({"starts", "ends"})
"""Those whose rules look at the true value."""


class PaddedRunner(Padding, Runner):
    """Lowers a plan with padding into the JAX function that is being traced."""

    def before_host_op(self, op: Operation) -> None:
        inside = list(op.walk())
        values = [*op.reads(), *(result for nested in inside for result in nested.outputs)]
        with blaming(op):
            if self.touches(values) or any(nested.has("sized") for nested in inside):
                raise TracingError(
                    "a size that depends on data cannot be padded in a tensor array, "
                    "or in a region whose own sizes depend on data",
                    hint=COMPILE_INSTEAD,
                )

    def run_segment(self, segment: Segment, env: Env) -> None:
        for op in segment.ops:
            if op.regions and is_dynamic(op):
                self.before_host_op(op)
            self.run_ops([op], env)
            self.after_binding(op, op.outputs, env)

    def after_binding(self, maker: Operation, values: Sequence[Value], env: Env) -> None:
        """Note the sizes that inference left open, but that have turned out to be known."""
        names = set(self._facts.makers.get(maker, ())) - self.counts.keys()
        for value in values if names else ():
            for inferred, actual in zip(tensors_in(value.meta), tensors_in(env[value].meta)):
                found = {str(a): b for a, b in zip(inferred.shape, actual.shape) if str(a) in names}
                self._sizes |= found
                self._capacities |= found

    def finish(self, values: Sequence[Value], results: Sequence[RuntimeValue]) -> list[Any]:
        """Check what ops demanded of the padded sizes, and zero the results' padding."""
        self.check_requirements(self._facts)
        return [
            self.filled(v.meta, result, lambda _: 0).array for v, result in zip(values, results)
        ]

    def true_sizes(self, values: Sequence[Value]) -> dict[str, Array]:
        """By its name, the length of each padded size that these values have."""
        metas = tensors_in(*(value.symbolic_shape for value in values))
        padded = filter(self.is_padded, (dim for meta in metas for dim in meta.shape))
        return {str(dim): self.length(dim) for dim in padded}

    def _from_sizes(self, op: Operation) -> list[RuntimeValue]:
        """A result that is made of padded sizes, such as a shape, must hold their true values."""
        meta: Any = op.outputs[0].meta if len(op.outputs) == 1 else None
        if not isinstance(meta, TensorMeta) or not meta.is_known or meta.dtype.is_inexact:
            return []
        is_of_padded = self.touches(op.inputs) and not self.touches(op.outputs)
        if not meta.data or not (is_of_padded or any(map(self.is_padded, meta.data))):
            return []
        items = jnp.stack([self._length(item) for item in meta.data])  # type: ignore[arg-type]
        return [RuntimeValue(meta.like(), items.astype(jax_dtype(meta.dtype)).reshape(meta.shape))]

    def run_op(self, op: Operation, operands: list[RuntimeValue]) -> list[RuntimeValue]:
        with blaming(op):
            if op.get_parent_block().parent is None or not self._mentions_padding(op):
                return self._from_sizes(op) or self._evaluate(op, operands)
            return self._in_region(op, operands)

    def _in_region(self, op: Operation, operands: list[RuntimeValue]) -> list[RuntimeValue]:
        """A region may never run, so inference has not recorded what its ops require."""
        opdef, facts = opdef_of(op), Constraints()
        try:
            metas = current_metas(op.inputs, self._facts)
            infer(opdef, facts, metas, opdef.convert_attrs(op.attributes))
            self.check_requirements(facts)
            return self._from_sizes(op) or self._evaluate(op, operands)
        except (ShapeError, OutOfRangeError):  # The true sizes may fit where the capacities do not.
            refuse(Ragged(self, op, operands))

    def _mentions_padding(self, op: Operation) -> bool:
        """Whether a padded size is among its operands' sizes or known elements."""
        metas = tensors_in(*(value.meta for value in op.inputs if value))
        return any(self.is_padded(x) for meta in metas for x in (*meta.shape, *(meta.data or ())))

    def _evaluate(self, op: Operation, operands: list[RuntimeValue]) -> list[RuntimeValue]:
        if opdef_of(op).forward and not makes_symbols(op) and self._mentions_padding(op):
            # Its forward op deals with the operands that are read on the host.
            return honour_no_grad(op, rule_for(opdef_of(op))(Ragged(self, op, operands)))
        rule = SLICES.get(opdef_of(op).origin.name)
        if rule and self._has_bounds_on_device(op, operands):
            return honour_no_grad(op, rule(Ragged(self, op, operands)))
        for position, (slot, value) in enumerate(zip(opdef_of(op).operands, op.inputs)):
            if slot.is_read_on_host and value:
                self._require_only_a_size(op, slot.name, value)
                operands[position] = self._at_capacity(value.meta, operands[position])
        for value in unknown_sizes(op):
            position = op.inputs.index(value)
            if not all(meta.is_known for meta in tensors_in(operands[position].meta)):
                operands[position] = take_sizes(self, op, position, operands[position])
        is_padded = self.touches([*op.inputs, *op.outputs]) or self._has_padded_bounds(op)
        results = (
            rule_for(opdef_of(op))(Ragged(self, op, operands))
            if is_padded
            else evaluate(self.state, op, operands)
        )
        if op.has("sized"):
            for name, count in zip(self._facts.makers[op], results[0].array.counts, strict=True):
                self.bind(name, count)
            results = [RuntimeValue(meta, padded and padded.array) for meta, padded in results]
        results = [self.resized(value.meta, result) for value, result in zip(op.outputs, results)]
        return honour_no_grad(op, results)

    def _has_bounds_on_device(self, op: Operation, operands: list[RuntimeValue]) -> bool:
        metas = tensors_in(*(operands[op.inputs.index(x)].meta for x in unknown_sizes(op)))
        is_plain = not op.has("gradient") and not is_replaced(opdef_of(op))
        return is_plain and not all(meta.is_known for meta in metas)

    def _has_padded_bounds(self, op: Operation) -> bool:
        given = (x for slot, x in zip(opdef_of(op).operands, op.inputs) if slot.name in _BOUNDS)
        metas = tensors_in(*(value.meta for value in given if value))
        return any(self.is_padded(item) for meta in metas for item in meta.data or ())

    def _require_only_a_size(self, op: Operation, slot: str, operand: Value) -> None:
        """A capacity can stand for a size of the result, but not for a position or a shift."""
        items = (item for meta in tensors_in(operand.meta) for item in meta.data or ())
        is_size = slot in _SIZES and self.touches(op.outputs)
        if (padded := list(filter(self.is_padded, items))) and not (is_size or slot in _BOUNDS):
            raise PaddingError(
                "it takes a size that depends on data as a number, which cannot be padded",
                symbols_of(*(dim for dim in padded if isinstance(dim, DimExpr))),
            )

    def _at_capacity(self, meta: Any, actual: RuntimeValue) -> RuntimeValue:
        """An operand that gives a result's shape says how large the padded result is."""
        known: Any = actual.meta
        if isinstance(meta, VectorMeta):
            items: Any = map(self._at_capacity, meta, map(RuntimeValue, known, actual.array))
            return RuntimeValue(VectorMeta(item.meta for item in items), actual.array)
        if meta.data is None or known.is_known:
            return actual
        return RuntimeValue(known._replace(data=meta.map_dims(self.capacity).data), actual.array)
