"""`OpCase`, one test of an op: its inputs, its attributes and the expected results."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property
from typing import Any

import jax
import numpy as np

from pirjax import jit
from pirjax.compiler.ops import OpDef, Program, compat, require
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, apply


@dataclass
class OpCase:
    """An op, what to call it with, and what it should give.

    Args:
        op: The op's name. Without a dialect, it is in `pd_op`.
        inputs: The operands, by position or by name. Each is an array, a list of arrays, None, or
            `(array, lod)`.
        attrs: The attributes by name. Those left out take their defaults.
        want: The results, or a NumPy function from the operands to them. Several are a tuple, or a
            dict by name; those left out are not compared.
        label: Tells this case from the op's others in test ids and messages.
        holds: For a random op, in place of `want`: takes the results, and says whether they pass.
        want_grads: Where finite differences do not apply, as at a kink: the gradients of the
            results' sum, by operand name.
    """

    op: str
    inputs: Sequence[Any] | Mapping[str, Any] = ()
    attrs: Mapping[str, Any] = field(default_factory=dict)
    want: Any = None
    _: KW_ONLY
    label: str = ""
    holds: Callable[..., bool] | None = None
    want_grads: Mapping[str, Any] | None = None

    def __str__(self) -> str:
        return f"{self.op}-{self.label}" if self.label else self.op

    @cached_property
    def opdef(self) -> OpDef:
        return require(self.op if "." in self.op else f"pd_op.{self.op}")

    @cached_property
    def operands(self) -> list[Any]:
        """The tensor operands in the op's order, with LoD turned into an operand of lengths."""
        names = [slot.name for slot in self.opdef.tensors]
        if isinstance(self.inputs, Mapping):
            given = {compat.operand_named(self.opdef, key): x for key, x in self.inputs.items()}
        else:
            given = dict(zip(names, self.inputs))
        for name, (array, lod) in [(k, x) for k, x in given.items() if isinstance(x, tuple)]:
            given[name] = array
            if (lengths := compat.lengths_operand(self.opdef, name)) and len(lod):
                if given.get(lengths) is not None and list(given[lengths]) != list(lod[-1]):
                    raise ArgumentError(f"the LoD of {name} disagrees with {lengths}")
                given[lengths] = np.asarray(lod[-1], np.int32)
        return [given.get(name) for name in names]

    def expected(self, operands: Sequence[Any]) -> dict[int, Any]:
        """The reference's results, by position."""
        want = self.want(*operands) if callable(self.want) else self.want
        if isinstance(want, Mapping):
            position = self.opdef.result_names.index
            return {position(compat.result_named(self.opdef, key)): x for key, x in want.items()}
        return dict(enumerate(want if isinstance(want, tuple) else [want]))

    def call(self, *operands: Any) -> list[Any]:
        """Apply the op to tensors, eagerly or in a trace."""
        return apply(self.opdef, list(operands), dict(self.attrs))

    def trace(self, operands: Sequence[Any]) -> Program:
        """A program that takes one list of operands, given as example arrays or specs."""
        return jit.trace(lambda operands: self.call(*operands), list(operands))


def as_tensors(operands: Sequence[Any]) -> list[Any]:
    return list(jax.tree.map(Tensor, list(operands)))


def as_arrays(results: Sequence[Any]) -> list[Any]:
    return list(jax.tree.map(np.asarray, list(results)))
