"""Passing an eager op's attributes as arguments, so that a loop which varies one compiles once.

A lowering lists the attributes that it can take in this way. The IR does not change, and a program
keeps them as constants.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from jax import Array, lax

from pirjax.compiler.ops import LoweringState, OpDef, without_data
from pirjax.compiler.ops.infer import Metas, infer, unpack
from pirjax.compiler.ops.registry import LOWERINGS, find_lowering
from pirjax.runtime.evaluate import apply
from pirjax.runtime.solver import ActualSizes
from pirjax.runtime.values import RuntimeValue


class Signature(NamedTuple):
    """What an op's code depends on, once its dynamic attributes have become arguments.

    Attributes:
        metas: The operands' metas, less the elements of those that carry a dynamic attribute.
        text: The other attributes, and what else tells two kernels of the op apart.
    """

    metas: Metas
    text: str


def split_attrs(
    opdef: OpDef, metas: Metas, attrs: Mapping[str, Any], platform: str
) -> tuple[Signature, dict[str, np.ndarray[Any, Any]]]:
    """The call's signature, and its dynamic attributes by name.

    The shape rule runs here, because a kernel that is shared has checked only its first values.
    """
    tests = find_lowering(opdef, platform).dynamic if opdef.origin.name in LOWERINGS else {}
    if not tests:
        return Signature(tuple(metas), repr(attrs)), {}
    results = infer(opdef, ActualSizes(), metas, attrs)
    _, values = unpack(opdef, metas, attrs)
    dynamic = {
        name: np.array(values[name])
        for name, test in tests.items()
        if np.array(values[name]).dtype in (np.int64, np.float64) and test(values[name])
    }
    types = {name: (array.dtype.name, array.shape) for name, array in dynamic.items()}
    kept = (without_data(m) if n in dynamic else m for n, m in zip(opdef.operand_names, metas))
    return Signature(tuple(kept), repr(({**attrs, **types}, results))), dynamic


def apply_with_dynamic(
    opdef: OpDef,
    metas: Metas,
    attrs: Mapping[str, Any],
    names: Sequence[str],
    state: LoweringState,
    arguments: Sequence[RuntimeValue],
) -> list[RuntimeValue]:
    """`apply`, for arguments that are the operands and then the attributes of these `names`.

    `metas` and `attrs` are for the shape rule, and come from any call with the same signature.
    """
    arrays = [argument.array for argument in arguments]
    state.dynamic_attrs = dict(zip(names, map(_as_attr, arrays[len(metas) :]), strict=True))
    return apply(opdef, attrs, state, list(map(RuntimeValue, metas, arrays)))


def _as_attr(array: Array) -> Any:
    """A weakly typed scalar, which promotes as a Python number does, or a tuple of them."""
    if array.ndim:
        return tuple(map(_as_attr, array))
    return lax.full_like(0.0 if array.dtype.kind == "f" else 0, array)
