"""Lowering ops for sizes that are known only when they run: counts of data, or inputs' sizes.

Such a size is padded to a bound, its capacity. Along its axis the entries that count come first,
and the rest may hold anything. An op that would look at the rest first sets it to a value that
cannot affect its result. An op for which there is no such value is refused, so a result is exact or
there is none.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import reduce
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.dtypes import Kind
from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import Context, LoweringState, Program, opdef_of, tensors_in
from pirjax.compiler.ops.context import index_dtype, jax_dtype
from pirjax.compiler.ops.infer import infer
from pirjax.compiler.ops.registry import is_replaced
from pirjax.compiler.symbolic import (
    Constraints,
    Dim,
    DimExpr,
    Meta,
    Ratio,
    TensorMeta,
    VectorMeta,
    symbol,
    symbols_of,
)
from pirjax.compiler.symbolic.functions import compute
from pirjax.errors import ArgumentError, ShapeError, TracingError
from pirjax.runtime.evaluate import blaming, evaluate, honour_no_grad, operands_of
from pirjax.runtime.interpreter import interpret
from pirjax.runtime.padding.ragged import COMPILE_INSTEAD, Axes, Fill, PaddingError, Ragged
from pirjax.runtime.padding.rules import rule_for
from pirjax.runtime.padding.slices import SLICES
from pirjax.runtime.plan import Runner, Segment, makes_symbols, unknown_sizes
from pirjax.runtime.values import Env, RuntimeValue

_SIZES = frozenset({"shape", "end", "repeat_times", "out_size", "size_tensor"})
"""The operands read on the host for which a capacity can stand, since they size the result."""
_BOUNDS = frozenset({"starts", "ends"})
"""Those whose rules look at the true value."""


class RowsAreMixed(TracingError):
    """The size that was taken to be `independent` is not."""


class PaddedRunner(Runner):
    """Lowers a plan with padding into the JAX function that is being traced.

    `sizes` are those of the inputs' symbols, and `bounds` the user's limits on the others.
    """

    is_differentiable = True
    """Whether the padding is kept finite everywhere, as it must be to give no gradient."""
    independent: str | None = None
    """A padded size whose rows are all valid. No op may mix them, or ask how many there are."""

    def __init__(
        self,
        program: Program,
        state: LoweringState,
        sizes: Mapping[str, Any],
        bounds: Mapping[str, int],
    ) -> None:
        self._facts = program.constraints
        if unknown := bounds.keys() - self._facts.ceilings.keys():
            known = ", ".join(self._facts.ceilings) or "none"
            raise ArgumentError(
                f"{min(unknown)} is not a size that depends on data; those are: {known}"
            )
        self.state = state
        self.input_sizes, self._bounds = sizes, bounds
        self._capacities = dict(sizes)
        self._sizes = dict(sizes)
        self.counts: dict[str, Array] = {}
        self._lengths: dict[Dim, Array] = {}

    # Sizes

    def assume(self, name: str, capacity: int, count: Array) -> None:
        """The operands come with this size padded."""
        self._capacities[name], self.counts[name] = capacity, count
        self._lengths.clear()

    def is_padded(self, dim: Any) -> bool:
        dim = dim.numerator if isinstance(dim, Ratio) else dim
        return isinstance(dim, DimExpr) and not self.counts.keys().isdisjoint(
            symbols_of(self._facts.simplify(dim))
        )

    def length(self, dim: Dim) -> Array:
        if self._is_independent(dim):
            raise RowsAreMixed(f"the rows along {dim} depend on each other")
        return self._length(dim)

    def _length(self, dim: Dim) -> Array:
        if dim not in self._lengths:
            known = {name: jnp.asarray(size, index_dtype()) for name, size in self._sizes.items()}
            values = known | self.counts
            arithmetic = jnp.minimum, jnp.maximum, lambda a, b: jnp.where(a == 1, b, a)
            simple = dim if symbols_of(dim) <= values.keys() else self._facts.simplify(dim)
            self._lengths[dim] = jnp.asarray(compute(simple, values, *arithmetic), index_dtype())
        return self._lengths[dim]

    def _is_independent(self, dim: Dim) -> bool:
        return self.independent in symbols_of(self._facts.simplify(dim))

    def capacity(self, dim: Dim) -> Any:
        dims = self.state.dims
        return compute(self._facts.simplify(dim), self._capacities, dims.min, dims.max)

    def check(self, ok: Array, culprit: Array, error: Any, message: str) -> None:
        Context(self.state, ()).check(ok, culprit, error, message)

    def filled(
        self, meta: Meta | None, actual: RuntimeValue, fill: Fill, axes: Axes | None = None
    ) -> RuntimeValue:
        """Set the padding of a value to `fill(dtype)`, along some axes or along all."""
        if isinstance(meta, VectorMeta):
            items = map(RuntimeValue, actual.meta, actual.array)  # type: ignore[arg-type]
            arrays = [self.filled(m, item, fill, axes).array for m, item in zip(meta, items)]
            return RuntimeValue(actual.meta, arrays)
        if not isinstance(meta, TensorMeta) or not meta.rank:
            return actual
        array, masks = actual.array, []
        for axis in range(meta.rank) if axes is None else [axis % meta.rank for axis in axes]:
            if self.is_padded(dim := meta.shape[axis]):
                line = [size if i == axis else 1 for i, size in enumerate(array.shape)]
                masks.append(lax.broadcasted_iota(index_dtype(), line, axis) < self.length(dim))
        if not masks:
            return actual
        padding = jnp.asarray(fill(array.dtype), array.dtype)
        return RuntimeValue(actual.meta, jnp.where(reduce(jnp.logical_and, masks), array, padding))

    def sanitized(self, meta: Meta | None, actual: RuntimeValue, fill: Fill) -> RuntimeValue:
        """`filled`, where stray values could do harm: in gradients, or in an op's checks."""
        if isinstance(meta, VectorMeta):
            items = map(RuntimeValue, actual.meta, actual.array)  # type: ignore[arg-type]
            arrays = [self.sanitized(m, item, fill).array for m, item in zip(meta, items)]
            return RuntimeValue(actual.meta, arrays)
        if not isinstance(meta, TensorMeta) or meta.dtype.kind is Kind.BOOL:
            return actual
        if meta.dtype.is_inexact and not self.is_differentiable:
            return actual
        axes = [axis for axis, dim in enumerate(meta.shape) if not self._is_independent(dim)]
        return self.filled(meta, actual, fill, axes)

    def _touches_padding(self, values: Sequence[Value | None]) -> bool:
        metas = tensors_in(*(value.meta for value in values if value))
        return any(self.is_padded(dim) for meta in metas for dim in meta.shape)

    # Running

    def before_host_op(self, op: Operation) -> None:
        inside = list(op.walk())
        values = [*op.reads(), *(result for nested in inside for result in nested.outputs)]
        with blaming(op):
            if self._touches_padding(values) or any(nested.has("sized") for nested in inside):
                raise TracingError(
                    "a size that depends on data cannot be padded in a region or a tensor array",
                    hint=COMPILE_INSTEAD,
                )

    def run_segment(self, segment: Segment, env: Env) -> None:
        for op in segment.ops:
            if op.regions:
                self.before_host_op(op)
                interpret(self.state, [op], env)
                continue
            with blaming(op):
                results = self._from_sizes(op) or self.run_op(op, operands_of(op, env))
            env.update(zip(op.outputs, results))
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
        self._check_requirements(self._facts)
        return [
            self.filled(v.meta, result, lambda _: 0).array for v, result in zip(values, results)
        ]

    def true_sizes(self, values: Sequence[Value]) -> dict[str, Array]:
        """By its name, the length of each padded size that these values have."""
        metas = tensors_in(*(value.symbolic_shape for value in values))
        padded = filter(self.is_padded, (dim for meta in metas for dim in meta.shape))
        return {str(dim): self.length(dim) for dim in padded}

    def _check_requirements(self, facts: Constraints) -> None:
        for fact in facts.requirements:
            needs = symbols_of(fact.left, fact.right)
            if needs & self.counts.keys() and needs <= {*self.counts, *self._sizes}:
                left, right = self.length(fact.left), self.length(fact.right)
                holds = {
                    "==": left == right,
                    ">=": left >= right,
                    "multiple of": left % right == 0,
                    "broadcasts with": (left == right) | (left == 1) | (right == 1),
                }[fact.relation]
                self.check(holds, left, ShapeError, fact.rule.format("{}", fact.right))

    def _from_sizes(self, op: Operation) -> list[RuntimeValue]:
        """A result that is made of padded sizes, such as a shape, must hold their true values."""
        meta: Any = op.outputs[0].meta if len(op.outputs) == 1 else None
        if not isinstance(meta, TensorMeta) or not meta.is_known or meta.dtype.is_inexact:
            return []
        is_of_padded = self._touches_padding(op.inputs) and not self._touches_padding(op.outputs)
        if not meta.data or not (is_of_padded or any(map(self.is_padded, meta.data))):
            return []
        items = jnp.stack([self._length(item) for item in meta.data])  # type: ignore[arg-type]
        return [RuntimeValue(meta.like(), items.astype(jax_dtype(meta.dtype)).reshape(meta.shape))]

    def for_gradients(self) -> PaddedRunner:
        """A runner for an op that is being differentiated, and has already checked its data."""
        inner = copy(self)
        inner.state = replace(self.state, failures=[], status=None)
        inner.is_differentiable, inner._lengths = True, dict(self._lengths)
        return inner

    def run_op(self, op: Operation, operands: list[RuntimeValue]) -> list[RuntimeValue]:
        if opdef_of(op).forward and not makes_symbols(op):  # Its forward op reads the sizes.
            metas = tensors_in(*(value.meta for value in op.inputs if value))
            if any(self.is_padded(x) for meta in metas for x in (*meta.shape, *(meta.data or ()))):
                return honour_no_grad(op, rule_for(op)(Ragged(self, op, operands)))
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
                operands[position] = self._take_sizes(op, position, operands[position])
        is_padded = self._touches_padding([*op.inputs, *op.outputs]) or self._has_padded_bounds(op)
        results = (
            rule_for(op)(Ragged(self, op, operands))
            if is_padded
            else evaluate(self.state, op, operands)
        )
        if op.has("sized"):
            for name, count in zip(self._facts.makers[op], results[0].array.counts, strict=True):
                self.bind(name, count)
            results = [RuntimeValue(meta, padded and padded.array) for meta, padded in results]
        results = [self._resized(value.meta, result) for value, result in zip(op.outputs, results)]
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
        is_size = slot in _SIZES and self._touches_padding(op.outputs)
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

    def _take_sizes(self, op: Operation, position: int, operand: RuntimeValue) -> RuntimeValue:
        """Bind the sizes that `op` takes from this operand's elements, and put in their bounds.

        The op's own rule says how the sizes follow, when it is given a symbol for each element.
        """
        names, opdef = self._facts.makers[op], opdef_of(op)
        metas: list[Any] = [value and value.meta for value in op.inputs]
        given = metas[position]
        elements = (
            list(given.data or [None] * operand.array.size) if isinstance(given, TensorMeta) else []
        )
        unknown = [index for index, item in enumerate(elements) if item is None]
        if len(unknown) != len(names) or given.dtype.is_inexact:
            raise TracingError("its sizes cannot be padded", hint=COMPILE_INSTEAD)
        for index, name in zip(unknown, names):
            elements[index], self.counts[f"{name}_given"] = (
                symbol(f"{name}_given"),
                operand.array.ravel()[index],
            )
        metas[position], facts = given._replace(data=tuple(elements)), Constraints()
        exact = tensors_in(*infer(opdef, facts, metas, opdef.convert_attrs(op.attributes)))
        inferred = tensors_in(*(result.meta for result in op.outputs))
        sizes = {
            str(a): b for pair in zip(inferred, exact) for a, b in zip(pair[0].shape, pair[1].shape)
        }
        is_one_to_one = all(
            name in sizes
            and symbols_of(sizes[name]).isdisjoint(f"{n}_given" for n in names if n != name)
            for name in names
        )
        if facts.ceilings or not is_one_to_one:
            raise TracingError("its sizes cannot be padded", hint=COMPILE_INSTEAD)
        self._check_requirements(facts)
        data = list(operand.meta.data or [None] * len(elements))  # type: ignore[union-attr]
        for index, name in zip(unknown, names):
            self.bind(name, self.length(sizes[name]))
            element, data[index] = self.counts.pop(f"{name}_given"), self._capacities[name]
            self.check(
                element >= 0, element, ShapeError, f"the tensor that gives {name} is {{}}, below 0"
            )
            self._check_bound(name, element)
        return RuntimeValue(operand.meta._replace(data=tuple(data)), operand.array)  # type: ignore[union-attr]

    def bind(self, name: str, count: Array) -> None:
        limit = self._facts.solved.get(name, self._bounds.get(name, self._facts.ceilings[name]))
        if limit is None:
            raise TracingError(
                f"the size {name} comes from a tensor's elements, so it needs a bound",
                hint=f'pass bounds={{"{name}": n}}, where n is the largest size to allow',
            )
        if not symbols_of(self._facts.simplify(limit)) <= self._capacities.keys():
            raise TracingError(
                f"the size {name} is tied to {limit}, which is found later", hint=COMPILE_INSTEAD
            )
        self.assume(name, self.capacity(limit), count)
        self._check_bound(name, count)

    def _check_bound(self, name: str, count: Array) -> None:
        if name in self._bounds:
            bound = self._bounds[name]
            self.check(
                count <= bound, count, ShapeError, f"{name} is {{}}, over its bound of {bound}"
            )

    def _resized(self, meta: Any, actual: Any) -> RuntimeValue:
        """Pad or cut a result to the capacities. Its elements are then no longer known."""
        if isinstance(meta, VectorMeta):
            items: Any = list(map(self._resized, meta, map(RuntimeValue, *actual)))
            return RuntimeValue(VectorMeta(x.meta for x in items), [x.array for x in items])
        if not isinstance(meta, TensorMeta) or self.counts.keys().isdisjoint(
            symbols_of(*meta.shape)
        ):
            return RuntimeValue(*actual)
        array = actual.array
        sizes = zip(meta.shape, array.shape)
        shape = [
            self.capacity(dim) if symbols_of(dim) & self.counts.keys() else n for dim, n in sizes
        ]
        if tuple(shape) != array.shape:
            growth = [(0, new - old, 0) for new, old in zip(shape, array.shape)]
            array = lax.pad(array, jnp.zeros((), array.dtype), growth)
        return RuntimeValue(meta.like(shape), array)
