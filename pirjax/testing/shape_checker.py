"""Comparing the inferred shapes and elements of a whole program with those of a real run."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from pirjax.compiler.ir import Operation, Value, locate
from pirjax.compiler.ops import Program, tensors_in
from pirjax.compiler.symbolic import TensorMeta, format_shape, substitute
from pirjax.frontend.calls.instrumented import InstrumentedCall
from pirjax.runtime import default_options
from pirjax.runtime.signature import solve_for
from pirjax.runtime.values import Env


def check_shapes(program: Program, /, *args: Any, **kwargs: Any) -> int:
    """Run the program on these inputs, and compare each value with its `symbolic_shape`.

    Every op's lowering runs, those in regions once for each time that they are reached. Raises
    AssertionError at the first value that differs, and returns how many were compared. The
    program's writes are dropped.

    Args:
        program: A `Program`, with a value for each of its weights.
        *args: Its inputs by position, as tensors or arrays.
        **kwargs: Its inputs by name.
    """
    call = InstrumentedCall(program, args, kwargs, default_options()._replace(trusts_rules=False))
    checker = _Checker(dict(call.sizes))
    call.run(checker.see)
    return checker.compared


@dataclass
class _Checker:
    sizes: dict[str, int]
    compared: int = 0

    def see(self, maker: Operation, values: Sequence[Value], env: Env) -> None:
        for name in maker.get_parent_block().program.constraints.makers.get(maker, ()):
            self.sizes.pop(name, None)  # The op has chosen these sizes anew.
        for value in values:
            for inferred, array in zip(tensors_in(value.meta), jax.tree.leaves(env[value].array)):
                self.compared += 1
                if problem := self._difference(inferred, array):
                    lines = f"{inferred} was inferred, but {problem}", *locate(maker)
                    raise AssertionError("\n  ".join(lines))

    def _difference(self, inferred: TensorMeta, array: Any) -> str | None:
        for dim, size in zip(inferred.shape, array.shape):
            self.sizes.update(solve_for(substitute(dim, self.sizes), size))
        expected = inferred.map_dims(lambda dim: substitute(dim, self.sizes))
        if (expected.shape, expected.dtype.numpy) != (array.shape, array.dtype):
            shapes = format_shape(array.shape), format_shape(expected.shape)
            return f"the value is {shapes[0]} {array.dtype}, not {shapes[1]}"
        if expected.data is not None:
            elements = np.asarray(array).ravel().tolist()
            if any(want is not None and want != got for want, got in zip(expected.data, elements)):
                return (
                    f"the elements are {format_shape(elements)}, not {format_shape(expected.data)}"
                )
        return None
