"""Running one eager op on operands that are padded to capacities."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeAlias

import jax
import jax.numpy as jnp
import numpy as np

from pirjax.compiler.ir import Value
from pirjax.compiler.ops import Builder, OpDef, Program, registry, tensors_in
from pirjax.compiler.ops.infer import Metas, infer
from pirjax.compiler.symbolic import Meta, VectorMeta
from pirjax.errors import PirjaxError
from pirjax.runtime.cache import BoundedCache
from pirjax.runtime.compiler import Compiler
from pirjax.runtime.disk_cache import CacheKey
from pirjax.runtime.kernel import Backend
from pirjax.runtime.padding.capacities import Capacities, Choice, Sizes
from pirjax.runtime.padding.kernels import PaddedKernel, first_to_work, meta_at
from pirjax.runtime.padding.rules import has_rule
from pirjax.runtime.padding.runner import PaddedRunner
from pirjax.runtime.padding.sizes import PaddingError
from pirjax.runtime.padding.variation import Variation, abstracted
from pirjax.runtime.plan import unknown_sizes
from pirjax.runtime.solver import ActualSizes
from pirjax.runtime.values import RuntimeValue, resized

PaddedCall: TypeAlias = Callable[[list[Any], Any], list[RuntimeValue] | None]
"""From the arrays and the random key to the results, or to None if exact code must run."""


class PaddedOps:
    """Decides which eager calls get code for a range of sizes, and keeps that code."""

    def __init__(self, compiler: Compiler, kind: type[PaddedKernel], capacity: int) -> None:
        self._compiler, self._kind = compiler, kind
        self._variations = BoundedCache[Variation[PaddedOp | None]](capacity)

    def find(self, opdef: OpDef, metas: Metas, attrs: Mapping[str, Any]) -> PaddedCall | None:
        """Note a call with new sizes. If such sizes have been seen to vary, give its code."""
        # An eager slice takes its starts as an array, in a form that no program has.
        if not has_rule(opdef) or "ranged" in opdef.origin.traits:
            return None
        symbolic, sizes = abstracted(metas)
        make = partial(self._padded_op, opdef, symbolic, attrs)
        key = opdef, symbolic, repr(attrs), registry.revision
        padded = self._variations.get(key, partial(Variation, make)).find(sizes)
        return partial(padded.run, sizes, metas) if padded else None

    def _padded_op(
        self, opdef: OpDef, symbolic: Metas, attrs: Mapping[str, Any], fixed: Sizes, first: Sizes
    ) -> PaddedOp | None:
        metas = [meta_at(meta, fixed) for meta in symbolic]
        try:
            padded = PaddedOp(opdef, metas, attrs, self._compiler, self._kind)
        except PirjaxError:
            return None
        padded.capacities.expect(first)
        return padded


class PaddedOp:
    """An op as a program of its own, whose operands have these symbolic `metas`.

    Raises a `PirjaxError` if the op's shape rule needs the sizes themselves.
    """

    def __init__(
        self,
        opdef: OpDef,
        metas: Metas,
        attrs: Mapping[str, Any],
        compiler: Compiler,
        kind: type[PaddedKernel],
    ) -> None:
        self._opdef, self._metas, self._attrs = opdef, metas, attrs
        self._compiler, self._kind, self._program = compiler, kind, Program()
        builder = Builder(self._program.global_block())
        operands = [_input(builder, f"x{i}", x) if x else None for i, x in enumerate(metas)]
        self._op = builder.create_typed(opdef.name, operands, attrs, [None] * len(opdef.results))
        self._counts = self._program.constraints.makers.get(self._op, [])
        if any(unknown_sizes(self._op)) or (self._counts and not self._op.has("sized")):
            raise PaddingError("its results' sizes do not follow from its operands' sizes")
        self.capacities = Capacities(self._program, [self._op], {})

    def run(self, sizes: Sizes, metas: Metas, arrays: list[Any], key: Any) -> list[Any] | None:
        """The results for operands of these `metas`, or None if exact code must run."""
        inferred = infer(self._opdef, ActualSizes(), metas, self._attrs)

        arrays = jax.tree.map(_for_numpy, arrays)

        def attempt(choice: Choice) -> list[RuntimeValue] | None:
            kernel = self._compiler.kernel((self, choice), partial(self._kernel, choice))
            (counts, *padded), is_ok = kernel.run(sizes, arrays, key)
            if not is_ok:
                return None
            exact = inferred
            if counts is not None:
                dims = ActualSizes(iter(np.asarray(counts).tolist()))
                exact = infer(self._opdef, dims, metas, self._attrs)
            padded = jax.tree.map(_for_numpy, padded)
            return list(map(RuntimeValue, exact, map(resized, padded, exact)))

        is_valid = self.capacities.is_valid(sizes)
        return first_to_work(self.capacities, sizes, attempt) if is_valid else None

    def _kernel(self, choice: Choice) -> PaddedKernel:
        def body(runner: PaddedRunner, operands: list[RuntimeValue]) -> list[RuntimeValue]:
            results = runner.run_op(self._op, operands)
            counts = [runner.counts[name] for name in self._counts]
            return [RuntimeValue(None, jnp.stack(counts) if counts else None), *results]

        key = CacheKey(f"{self._opdef.name} {self._metas!r} {self._attrs!r}").extended
        metas = {i: meta_at(meta, dict(choice.capacities)) for i, meta in enumerate(self._metas)}
        kernel = self._kind(self._compiler, self._program, choice, body, key, metas)
        kernel.may_be_quick = True
        return kernel


def _for_numpy(array: Any) -> Any:
    """NumPy pads and cuts what lies on a CPU, and either tier takes its arrays."""
    if type(array) is np.ndarray:
        return array
    array = Backend.current.accept(array)
    is_on_cpu = isinstance(array, jax.Array) and all(x.platform == "cpu" for x in array.devices())
    return np.asarray(array) if is_on_cpu else array


def _input(builder: Builder, name: str, meta: Meta) -> Value:
    if isinstance(meta, VectorMeta):
        return builder.combine([_input(builder, f"{name}_{i}", x) for i, x in enumerate(meta)])
    (tensor,) = tensors_in(meta)
    value = builder.input(name, tensor.shape, tensor.dtype)
    value.meta = tensor
    return value
