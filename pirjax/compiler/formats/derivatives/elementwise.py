"""Derives an elementwise op's gradients from its lowering, and writes them as Paddle's ops.

JAX differentiates the lowering for one element. Each primitive of the result is elementwise too, so
the op that it maps to serves tensors of any shape, and a kink keeps the gradient that it has here.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, partial
from typing import Any

import jax
import numpy as np

from pirjax.compiler import dtypes
from pirjax.compiler.autodiff.grad_ops import differentiable
from pirjax.compiler.formats.derivatives.shapes import expanded_like, summed_like
from pirjax.compiler.formats.expansions import Emitter
from pirjax.compiler.formats.expansions.registry import constant_elements
from pirjax.compiler.ir import Value
from pirjax.compiler.ops import Context, LoweringState, OpDef, require
from pirjax.compiler.ops.context import Options
from pirjax.compiler.ops.lower import lower
from pirjax.compiler.ops.registry import PORTABLE
from pirjax.compiler.symbolic import Constraints, TensorMeta
from pirjax.errors import UnsupportedError

Lazy = Callable[[], Value]
"""Adds the ops for a value at its first call, so that unused primitives need no translation."""

_SAME_NAME = """abs acos acosh asin asinh atan atan2 atanh ceil cos cosh digamma erf exp expm1 floor
    lgamma log log1p rsqrt sign sin sinh sqrt square tan tanh"""
_OPS = {name: name for name in _SAME_NAME.split()} | {
    "add": "add",
    "add_any": "add",
    "and": "bitwise_and",
    "bessel_i0e": "i0e",
    "bessel_i1e": "i1e",
    "div": "divide",
    "eq": "equal",
    "erf_inv": "erfinv",
    "ge": "greater_equal",
    "gt": "greater_than",
    "is_finite": "isfinite",
    "le": "less_equal",
    "logistic": "sigmoid",
    "lt": "less_than",
    "max": "maximum",
    "min": "minimum",
    "mul": "multiply",
    "ne": "not_equal",
    "not": "bitwise_not",
    "or": "bitwise_or",
    "pow": "elementwise_pow",
    "stop_gradient": "share_data_",
    "sub": "subtract",
    "xor": "bitwise_xor",
}
"""Paddle's op for each of JAX's primitives."""
_COMPOSED: dict[str, Callable[..., Value]] = {
    **dict.fromkeys(["copy", "reshape"], lambda emit, x, **_: x),
    "convert_element_type": lambda emit, x, new_dtype, **_: emit.cast(x, _dtype(new_dtype)),
    "erfc": lambda emit, x: emit("scale", emit("erf", x), scale=-1, bias=1),
    "integer_pow": lambda emit, x, y: x if y == 1 else emit("pow", x, y=y),
    "neg": lambda emit, x: emit.times(x, -1),
    "one_minus_square": lambda emit, x: emit("scale", emit("square", x), scale=-1, bias=1),
    "polygamma": lambda emit, n, x: emit("polygamma", x, n=int(*constant_elements("n", [n]))),
    "rem": lambda emit, x, y: emit(
        "subtract", x, emit("multiply", y, emit("trunc", emit("divide", x, y)))
    ),
    "select_n": lambda emit, which, no, yes: emit("where", which, yes, no),
}


def elementwise_gradients(
    emit: Emitter,
    seed: Value,
    opdef: OpDef,
    operands: Sequence[Value],
    attrs: Mapping[str, Any],
    wanted: Sequence[int],
) -> list[Value | None]:
    grad = require(opdef.name + "_grad")
    numbers = [
        emit("reshape", attrs[slot.name], shape=[]) for slot in opdef.operands[len(operands) :]
    ]
    values = [*operands, seed, *numbers]
    metas = [TensorMeta((), value.dtype) for value in values]
    ctx = Context(LoweringState(Constraints(), Options(PORTABLE)), ())
    fixed = grad.convert_attrs({**attrs, "wrt": wanted})
    with jax.enable_x64(True):
        traced = jax.make_jaxpr(lambda *arrays: lower(grad, ctx, metas, arrays, fixed))(
            *(jax.ShapeDtypeStruct((), value.dtype.numpy) for value in values)
        )
    try:
        found = _translated(emit, traced, [partial(lambda x: x, value) for value in values])
        gradients = {i: expanded_like(emit, lazy(), seed) for i, lazy in zip(sorted(wanted), found)}
    except UnsupportedError:
        raise UnsupportedError(grad.name) from None
    return [
        summed_like(emit, gradients[i], x) if i in gradients else None
        for i, x in enumerate(differentiable(opdef.tensors, operands))
    ]


def _translated(emit: Emitter, closed: Any, arguments: Sequence[Lazy]) -> list[Lazy]:
    """The results of a jaxpr on scalars."""
    jaxpr = getattr(closed, "jaxpr", closed)
    env: dict[Any, Lazy] = dict(zip(jaxpr.invars, arguments))
    for variable, number in zip(jaxpr.constvars, getattr(closed, "consts", ())):
        env[variable] = partial(_literal, emit, number, variable.aval)

    def read(atom: Any) -> Lazy:
        is_literal = hasattr(atom, "val")  # Importing `jax.extend` for the class takes 20 ms.
        return partial(_literal, emit, atom.val, atom.aval) if is_literal else env[atom]

    for eqn in jaxpr.eqns:
        inputs = list(map(read, eqn.invars))
        if callee := eqn.params.get("jaxpr") or eqn.params.get("call_jaxpr"):
            env.update(zip(eqn.outvars, _translated(emit, callee, inputs)))
        else:
            env.update(dict.fromkeys(eqn.outvars, cache(partial(_primitive, emit, eqn, inputs))))
    return list(map(read, jaxpr.outvars))


def _primitive(emit: Emitter, eqn: Any, inputs: Sequence[Lazy]) -> Value:
    name, values = eqn.primitive.name, [lazy() for lazy in inputs]
    if name in _COMPOSED:
        return _COMPOSED[name](emit, *values, **eqn.params)
    if name not in _OPS:
        raise UnsupportedError(name)
    return emit(_OPS[name], *values)


def _literal(emit: Emitter, number: Any, aval: Any) -> Value:
    if aval.shape:
        raise UnsupportedError("a table of constants")
    return emit("full", shape=[], value=np.asarray(number).item(), dtype=_dtype(aval.dtype))


def _dtype(dtype: Any) -> dtypes.DType:
    return dtypes.BY_LABEL[np.dtype(dtype).name]
