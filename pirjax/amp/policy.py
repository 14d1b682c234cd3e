"""The interpreter behind `auto_cast`, which casts each op's operands by the op's class."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pirjax.amp import amp_lists
from pirjax.compiler.dtypes import DType, bfloat16, float16, float32
from pirjax.compiler.nests import leaves
from pirjax.compiler.ops import OpDef
from pirjax.frontend import Tensor
from pirjax.frontend.interpreter import call_op
from pirjax.frontend.policy import Policy

_CASTABLE = float16, bfloat16, float32


@dataclass(frozen=True)
class AutoCast(Policy):
    dtype: DType
    white: frozenset[str]
    black: frozenset[str]
    others: DType | None
    """The type of the ops in neither list. With None, it is float32 if any operand's is."""

    def apply(self, opdef: OpDef, operands: list[Any], attrs: dict[str, Any]) -> list[Any]:
        if amp_lists.is_never_cast(opdef):
            return super().apply(opdef, operands, attrs)
        name = opdef.short_name if opdef.name.startswith("pd_op.") else opdef.name
        slots = opdef.tensors[:1] if name in amp_lists.NORMS else opdef.tensors
        chosen = [None if slot.is_read_on_host else x for slot, x in zip(slots, operands)]
        dtype = float32 if amp_lists.needs_float32(opdef) else self._dtype_of(name, chosen)
        cast = [old if x is None else _cast(x, dtype) for old, x in zip(operands, chosen)]
        return super().apply(opdef, cast + operands[len(cast) :], attrs)

    def cast(self, name: str, operands: list[Any]) -> list[Any]:
        return _cast(operands, self._dtype_of(name, operands))  # type: ignore[no-any-return]

    def before_write(self, target: Tensor, value: Tensor) -> Tensor:
        """A tensor keeps its type, whichever one the policy has computed its new elements in."""
        return _cast(value, target.dtype) if target.dtype in _CASTABLE else value

    def _dtype_of(self, name: str, operands: list[Any]) -> DType:
        if name in self.white:
            return self.dtype
        if name in self.black:
            return float32
        if self.others is not None:
            return self.others
        is_wide = any(isinstance(x, Tensor) and x.dtype is float32 for x in leaves(operands))
        return float32 if is_wide else self.dtype


@lru_cache(256)
def policy_for(
    level: str, dtype: DType, white: frozenset[str], black: frozenset[str], use_promote: bool
) -> AutoCast:
    """`white` and `black` are the user's lists, which overrule the level's."""
    named = amp_lists.ops_named
    white, black = named(white), named(black)
    return AutoCast(
        dtype,
        (named(amp_lists.white_list()[dtype.label][level]) | white) - black,
        (named(amp_lists.black_list()[dtype.label][level]) - white) | black,
        {"OD": float32, "O1": None, "O2": None if use_promote else dtype}[level],
    )


def _cast(given: Any, dtype: DType) -> Any:
    if isinstance(given, list):
        return [_cast(item, dtype) for item in given]
    must_cast = isinstance(given, Tensor) and given.dtype is not dtype and given.dtype in _CASTABLE
    return call_op("cast", given, dtype=dtype) if must_cast else given
