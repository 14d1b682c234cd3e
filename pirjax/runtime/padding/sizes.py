"""The padded sizes in one JAX function: their capacities, their true values and their masks."""

from __future__ import annotations

import logging
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import reduce
from typing import Any, TypeVar

import jax.numpy as jnp
from jax import Array, lax

from pirjax.compiler.dtypes import Kind
from pirjax.compiler.ir import Value
from pirjax.compiler.ops import Context, LoweringState, Program, tensors_in
from pirjax.compiler.ops.context import index_dtype
from pirjax.compiler.symbolic import (
    Constraints,
    Dim,
    DimExpr,
    Meta,
    Ratio,
    TensorMeta,
    VectorMeta,
    symbols_of,
)
from pirjax.compiler.symbolic.functions import compute
from pirjax.errors import ArgumentError, PirjaxError, ShapeError, TracingError
from pirjax.runtime.interpreter import Lowerer
from pirjax.runtime.values import RuntimeValue

_LOG = logging.getLogger("pirjax")
COMPILE_INSTEAD = "jit.compile runs any program exactly, by reading such sizes on the host"
Fill = Callable[[Any], Any]
"""From an element type to the value that the padding gets."""
Axes = Iterable[int]
T = TypeVar("T", bound="Padding")


def zero(dtype: Any) -> int:
    return 0


def one(dtype: Any) -> int:
    return 1


def minus_infinity(dtype: Any) -> float:
    return -math.inf


class PaddingError(TracingError):
    """An op has no exact way to run with these symbols padded."""

    def __init__(self, message: str, symbols: frozenset[str] = frozenset()) -> None:
        super().__init__(message, hint=COMPILE_INSTEAD)
        self.symbols = symbols


def refused_symbols(error: PirjaxError) -> frozenset[str]:
    """The sizes that an op cannot be padded along, as far as its error says."""
    _LOG.debug("pirjax: these sizes are not padded: %s", error)
    return getattr(error, "symbols", frozenset())


class RowsAreMixed(TracingError):
    """The size that was taken to be `independent` is not."""


class Padding(Lowerer):
    """What the rules can ask about padded sizes.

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
        super().__init__(state)
        self.input_sizes, self._bounds = sizes, bounds
        self._capacities = dict(sizes)
        self._sizes = dict(sizes)
        self._lengths: dict[Dim, Array] = {}

    def nested(self: T, state: LoweringState, counts: dict[str, Array] | None = None) -> T:
        inner = copy(self)
        inner.state, inner.counts, inner._lengths = state, dict(counts or self.counts), {}
        return inner

    def for_gradients(self: T) -> T:
        inner = self.nested(replace(self.state, failures=[], status=None))
        inner.is_differentiable = True
        return inner

    def passed(self, target: Value, actual: RuntimeValue) -> RuntimeValue:
        """Zeros in the padding keep a gradient that is given there from going anywhere."""
        fitted = self.resized(target.meta, actual)
        return self.sanitized(target.meta, fitted, zero) if self.is_differentiable else fitted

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
        self.check_bound(name, count)

    def check_bound(self, name: str, count: Array) -> None:
        if name in self._bounds:
            bound = self._bounds[name]
            self.check(
                count <= bound, count, ShapeError, f"{name} is {{}}, over its bound of {bound}"
            )

    def check_requirements(self, facts: Constraints) -> None:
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

    # Values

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

    def touches(self, values: Sequence[Value | None]) -> bool:
        metas = tensors_in(*(value.meta for value in values if value))
        return any(self.is_padded(dim) for meta in metas for dim in meta.shape)

    def resized(self, meta: Any, actual: Any) -> RuntimeValue:
        """Pad or cut a result to the capacities. Its elements are then no longer known."""
        if isinstance(meta, VectorMeta):
            items: Any = list(map(self.resized, meta, map(RuntimeValue, *actual)))
            return RuntimeValue(VectorMeta(x.meta for x in items), [x.array for x in items])
        if not isinstance(meta, TensorMeta) or not any(map(self._has_capacity, meta.shape)):
            return RuntimeValue(*actual)
        array = actual.array
        sizes = zip(meta.shape, array.shape)
        shape = [self.capacity(dim) if self._has_capacity(dim) else n for dim, n in sizes]
        if tuple(shape) != array.shape:
            growth = [(0, new - old, 0) for new, old in zip(shape, array.shape)]
            array = lax.pad(array, jnp.zeros((), array.dtype), growth)
        return RuntimeValue(meta.like(shape), array)

    def _has_capacity(self, dim: Dim) -> bool:
        """A count that has turned out to equal a fixed size has one too."""
        return self.is_padded(dim) or not self.counts.keys().isdisjoint(symbols_of(dim))
