"""Expansions of ops that Paddle saves for functions which pirjax builds from simpler ops."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import partial

import numpy as np

from pirjax.compiler import dtypes
from pirjax.compiler.formats.expansions.registry import Emitter, constant_elements, expands, refuse
from pirjax.compiler.ir import Value


@expands("gumbel_softmax")
def gumbel_softmax(
    emit: Emitter, x: Value, *, temperature: float = 1, hard: bool = False, axis: int = -1
) -> Value:
    least = float(np.finfo(np.float32).tiny)
    draws = emit("uniform", shape=emit("shape64", x), dtype="float32", min=least, max=1.0)
    noise = emit("cast", emit("log", emit("scale", emit("log", draws), scale=-1)), dtype=x.dtype)
    logits = emit("scale", emit("subtract", x, noise), scale=1 / temperature)
    soft = emit("softmax", logits, axis=axis)
    if not hard or not x.shape:
        return soft
    ones = emit("full_like", x, value=1, dtype="int64")
    positions = emit("cumsum", ones, axis=axis, exclusive=True)
    is_chosen = emit("equal", positions, emit("argmax", soft, axis=axis, keepdims=True))
    zero = emit("subtract", soft, emit("share_data_", soft))
    return emit("add", emit("cast", is_chosen, dtype=x.dtype), zero)


@expands("dirichlet")
def dirichlet(emit: Emitter, alpha: Value) -> Value:
    draws = emit("standard_gamma", emit("share_data_", alpha))
    return emit("divide", draws, emit("sum", draws, axis=[-1], keepdim=True))


@expands("uniform_inplace", ignores="diag_step diag_val")
def uniform_like(
    emit: Emitter, x: Value, *, min: float = -1, max: float = 1, seed: int = 0, diag_num: int = 0
) -> Value:
    refuse(diag_num=diag_num)
    return emit("uniform", shape=emit("shape64", x), dtype=x.dtype, min=min, max=max, seed=seed)


@expands("gaussian_inplace")
def gaussian_like(
    emit: Emitter, x: Value, *, mean: float = 0, std: float = 1, seed: int = 0
) -> Value:
    return emit("gaussian", shape=emit("shape64", x), dtype=x.dtype, mean=mean, std=std, seed=seed)


@expands("fill")
def fill(emit: Emitter, x: Value, tensor: Value | None = None, *, value: float = 0) -> Value:
    return emit("full_like", x, value=tensor or value)


@expands("slogdet_v2", results="sign logdet")
def slogdet(emit: Emitter, x: Value) -> list[Value]:
    ((sign, logarithm),) = emit.all("unbind", emit("slogdet", x), axis=0)
    is_complex = x.dtype.kind == dtypes.Kind.COMPLEX
    return [sign, emit("real", logarithm) if is_complex else logarithm]


def _extremum(
    search: str,
    emit: Emitter,
    x: Value,
    dim_tensor: Value | None = None,
    *,
    dim: int = 0,
    keepdim: bool = False,
    flatten: bool = False,
) -> list[Value]:
    """The gradient goes to the one element that is chosen."""
    refuse(flatten=flatten)
    if dim_tensor:
        dim = int(constant_elements("dim", [dim_tensor])[0])
    if not x.shape:
        return [x, emit("full", shape=[], value=0, dtype=dtypes.int64)]
    indices = emit(search, x, axis=dim, keepdims=True)
    results = [emit("take_along_axis", x, indices, axis=dim), indices]
    return results if keepdim else [emit("squeeze", each, axis=[dim]) for each in results]


expands("max_with_index", results="values indices")(partial(_extremum, "argmax"))
expands("min_with_index", results="values indices")(partial(_extremum, "argmin"))


@expands("rint")
def rint(emit: Emitter, x: Value) -> Value:
    return emit("round", x)


@expands("variance")
def variance(emit: Emitter, x: Value, *, axis: Sequence[int] = (), keepdim: bool = False) -> Value:
    return emit("var", x, axis=axis, keepdim=keepdim, unbiased=False, correction=0)


@expands("l1_norm")
def l1_norm(emit: Emitter, x: Value) -> Value:
    return emit("sum", emit("abs", x))


@expands("identity_loss")
def identity_loss(emit: Emitter, x: Value, *, reduction: int = 1) -> Value:
    name = {0: "sum", 1: "mean", 2: "assign"}[reduction]
    return emit(name, x)


@expands("hinge_loss", results="loss")
def hinge_loss(emit: Emitter, logits: Value, labels: Value) -> Value:
    margins = emit("multiply", logits, emit("scale", labels, scale=2, bias=-1))
    return emit("relu", emit("scale", margins, scale=-1, bias=1))


@expands("margin_cross_entropy", results="softmax loss", ignores="return_softmax ring_id rank")
def margin_cross_entropy(
    emit: Emitter,
    logits: Value,
    label: Value,
    *,
    nranks: int = 1,
    margin1: float = 1,
    margin2: float = 0.5,
    margin3: float = 0,
    scale: float = 64,
) -> list[Value]:
    """The logits are cosines. The label's becomes cos(margin1 * angle + margin2) - margin3."""
    refuse(nranks=nranks != 1)
    column = emit("reshape", label, shape=[-1, 1])
    target = emit("take_along_axis", logits, column, axis=1)
    if (margin1, margin2) != (1, 0):
        target = emit("cos", emit("scale", emit("acos", target), scale=margin1, bias=margin2))
    target = emit("scale", target, bias=-margin3)
    logits = emit("put_along_axis", logits, column, target, axis=1)
    return emit.all("cross_entropy_with_softmax", emit.times(logits, scale), column)


@expands("stft")
def stft(
    emit: Emitter,
    x: Value,
    window: Value,
    *,
    n_fft: int,
    hop_length: int,
    normalized: bool,
    onesided: bool,
) -> Value:
    """From [batch, samples] to [batch, frequencies, frames]."""
    frames = emit("frame", x, frame_length=n_fft, hop_length=hop_length, axis=-1)
    frames = emit("multiply", frames, emit("unsqueeze", window, axis=[1]))
    frames = emit.times(frames, 1 / math.sqrt(n_fft) if normalized else 1)
    attrs = {"axes": [1], "normalization": "backward", "forward": True, "onesided": onesided}
    return emit("fft_r2c", frames, **attrs)


@expands("view_shape")
def view_shape(emit: Emitter, input: Value, *, dims: Sequence[int] = ()) -> Value:
    return emit("reshape", input, shape=dims)


@expands("share_data")
def detach(emit: Emitter, x: Value) -> Value:
    return emit("share_data_", x)


@expands("npu_identity", "onednn_to_paddle_layout", ignores="format dst_layout")
def identity(emit: Emitter, x: Value) -> Value:
    return x


@expands("depend", lists="dep")
def depend(emit: Emitter, x: Value, dep: Sequence[Value] = ()) -> Value:
    """x unchanged: the op only sets the order in which Paddle's executor runs others."""
    return x
