"""Attention and the other parts of a transformer that Paddle saves as one op for a GPU."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from pirjax.compiler import dtypes
from pirjax.compiler.formats.expansions.activations import activate
from pirjax.compiler.formats.expansions.normalization import layer_norm
from pirjax.compiler.formats.expansions.registry import Emitter, expands, refuse
from pirjax.compiler.ir import Value
from pirjax.errors import UnsupportedError

_Step = Callable[[Value], Value]
_UPSCALE, _DOWNGRADE = "upscale_in_train", "downgrade_in_infer"
_SWAP_HEADS = [0, 2, 1, 3]


def _require_fixed(*sizes: int) -> None:
    if min(sizes) < 1:
        raise UnsupportedError("the number and the size of the heads must be fixed")


def _attention(
    emit: Emitter,
    operands: Sequence[Value],
    bias: Value | None,
    scale: float = -1,
    future: _Step | None = None,
    dropout: _Step | None = None,
) -> Value:
    """Over [batch, length, heads, size], in float32. `future` keeps the scores to be hidden."""
    heads, (shared, size) = operands[0].shape[2], operands[1].shape[2:]
    _require_fixed(heads, shared, size)
    q, k, v = (emit("transpose", emit.cast(x, dtypes.float32), perm=_SWAP_HEADS) for x in operands)
    if heads != shared:
        k, v = (emit("repeat_interleave", x, repeats=heads // shared, axis=1) for x in (k, v))
    q = emit.times(q, size**-0.5 if scale < 0 else scale)
    scores = emit.plus(emit("matmul", q, k, transpose_y=True), bias)
    if future:
        scores = emit("add", scores, future(emit("full_like", scores, value=-np.inf)))
    weights = emit("softmax", scores)
    out = emit("matmul", dropout(weights) if dropout else weights, v)
    return emit.cast(emit("transpose", out, perm=_SWAP_HEADS), operands[0].dtype)


def _packed_attention(
    emit: Emitter,
    qkv: Value,
    heads: int,
    bias: Value | None,
    scale: float = -1,
    dropout: _Step | None = None,
) -> Value:
    """From [batch, length, 3 * width] to [batch, length, width]."""
    shape = [0, 0, 3, heads, qkv.shape[-1] // (3 * heads)]
    (operands,) = emit.all("unbind", emit("reshape", qkv, shape=shape), axis=2)
    out = _attention(emit, operands, bias, scale, dropout=dropout)
    return emit("flatten", out, start_axis=2, stop_axis=3)


@expands("flash_attn", ignores="return_softmax rng_name")
def flash_attention(
    emit: Emitter,
    q: Value,
    k: Value,
    v: Value,
    fixed_seed_offset: Value | None = None,
    attn_mask: Value | None = None,
    *,
    dropout: float = 0,
    causal: bool = False,
    is_test: bool = False,
) -> Value:
    def future(x: Value) -> Value:  # The last query is level with the last key.
        return emit("flip", emit("tril", x, diagonal=-1), axis=[2, 3])

    drop = partial(emit.dropout, p=dropout, is_test=is_test, mode=_UPSCALE, seed=None)
    return _attention(emit, (q, k, v), attn_mask, -1, future if causal else None, drop)


@expands("memory_efficient_attention", results="output", ignores="max_seqlen_q max_seqlen_k")
def efficient_attention(
    emit: Emitter,
    query: Value,
    key: Value,
    value: Value,
    bias: Value | None = None,
    cu_seqlens_q: Value | None = None,
    cu_seqlens_k: Value | None = None,
    causal_diagonal: Value | None = None,
    seqlen_k: Value | None = None,
    max_seqlen_q_tensor: Value | None = None,
    max_seqlen_k_tensor: Value | None = None,
    *,
    causal: bool = False,
    dropout_p: float = 0,
    scale: float = -1,
    is_test: bool = False,
) -> Value:
    refuse(
        cu_seqlens=cu_seqlens_q or cu_seqlens_k, causal_diagonal=causal_diagonal, seqlen_k=seqlen_k
    )
    future = partial(emit, "triu", diagonal=1) if causal else None
    drop = partial(emit.dropout, p=dropout_p, is_test=is_test, mode=_UPSCALE, seed=None)
    return _attention(emit, (query, key, value), bias, scale, future, drop)


@expands("multihead_matmul")
def multihead_matmul(
    emit: Emitter,
    input: Value,
    w: Value,
    bias: Value,
    bias_qk: Value | None = None,
    *,
    transpose_q: bool = False,
    transpose_k: bool = True,
    transpose_v: bool = False,
    alpha: float = 1,
    head_number: int = 1,
) -> Value:
    """`w` is [width, 3, width], for the queries, the keys and the values."""
    if (transpose_q, transpose_k, transpose_v) != (False, True, False):
        raise UnsupportedError("the keys, and only they, must be transposed")
    qkv = emit("matmul", input, emit("reshape", w, shape=[0, -1]))
    qkv = emit.plus(qkv, emit("reshape", bias, shape=[-1]))
    return _packed_attention(emit, qkv, head_number, bias_qk, alpha)


@expands("self_dp_attention", ignores="head_number")
def self_attention(emit: Emitter, x: Value, *, alpha: float = 1) -> Value:
    """x is [batch, length, 3, heads, size]."""
    return _attention(emit, emit.all("unbind", x, axis=2)[0], None, alpha)


@expands("fused_softmax_mask")
def masked_softmax(emit: Emitter, x: Value, mask: Value) -> Value:
    return emit("softmax", emit.plus(x, mask))


@expands("fused_softmax_mask_upper_triangle")
def causal_softmax(emit: Emitter, x: Value) -> Value:
    return masked_softmax(emit, x, emit("triu", emit("full_like", x, value=-np.inf), diagonal=1))


_ATTENTION_RESULTS = """ln_mean ln_variance ln_out qkv_out qkv_bias_out transpose_out_2 qk_out
    qktv_out softmax_out attn_dropout_mask_out attn_dropout_out src_mask_out fmha_out out_linear_out
    dropout_mask_out ln_2_mean ln_2_variance bias_dropout_residual_out cache_kv_out y"""


@expands("fused_attention", results=_ATTENTION_RESULTS)
def attention_block(
    emit: Emitter,
    x: Value,
    ln_scale: Value | None = None,
    ln_bias: Value | None = None,
    qkv_w: Value | None = None,
    qkv_bias: Value | None = None,
    cache_kv: Value | None = None,
    src_mask: Value | None = None,
    out_linear_w: Value | None = None,
    out_linear_bias: Value | None = None,
    ln_2_scale: Value | None = None,
    ln_2_bias: Value | None = None,
    *,
    num_heads: int = -1,
    transpose_qkv_wb: bool = False,
    pre_layer_norm: bool = False,
    epsilon: float = 1e-5,
    is_test: bool = False,
    attn_dropout_rate: float = 0.5,
    attn_dropout_fix_seed: bool = False,
    attn_dropout_seed: int = 0,
    attn_dropout_implementation: str = _UPSCALE,
    dropout_rate: float = 0.5,
    dropout_fix_seed: bool = False,
    dropout_seed: int = 0,
    dropout_implementation: str = _DOWNGRADE,
    ln_epsilon: float = 1e-5,
    add_residual: bool = True,
    ring_id: int = -1,
) -> list[Value | None]:
    """`qkv_w` is [3, heads, size, width], or with `transpose_qkv_wb` [width, 3 * width]."""
    refuse(cache_kv=cache_kv, ring_id=ring_id != -1)
    hidden = layer_norm(emit, x, ln_scale, ln_bias, epsilon=epsilon) if pre_layer_norm else x
    if qkv_w and not transpose_qkv_wb:
        num_heads, qkv_w = qkv_w.shape[1], emit("flatten", qkv_w, start_axis=0, stop_axis=2)
    qkv = emit("matmul", hidden, qkv_w, transpose_y=not transpose_qkv_wb)
    qkv = emit.plus(qkv, qkv_bias and emit("reshape", qkv_bias, shape=[-1]))
    drop = partial(
        emit.dropout,
        p=attn_dropout_rate,
        is_test=is_test,
        mode=attn_dropout_implementation,
        seed=attn_dropout_seed if attn_dropout_fix_seed else None,
    )
    out = _packed_attention(emit, qkv, num_heads, src_mask, dropout=drop)
    out = emit.plus(emit("matmul", out, out_linear_w), out_linear_bias)
    seed = dropout_seed if dropout_fix_seed else None
    out = emit.dropout(out, dropout_rate, is_test, dropout_implementation, seed)
    out = emit.plus(out, x if add_residual else None)
    if not pre_layer_norm:
        out = layer_norm(emit, out, ln_2_scale, ln_2_bias, epsilon=ln_epsilon)
    return [out if name == "y" else None for name in _ATTENTION_RESULTS.split()]


@expands("fused_feedforward")
def feedforward_block(
    emit: Emitter,
    x: Value,
    dropout1_seed: Value | None = None,
    dropout2_seed: Value | None = None,
    linear1_weight: Value | None = None,
    linear1_bias: Value | None = None,
    linear2_weight: Value | None = None,
    linear2_bias: Value | None = None,
    ln1_scale: Value | None = None,
    ln1_bias: Value | None = None,
    ln2_scale: Value | None = None,
    ln2_bias: Value | None = None,
    *,
    pre_layer_norm: bool = False,
    ln1_epsilon: float = 1e-5,
    ln2_epsilon: float = 1e-5,
    act_method: str = "gelu",
    is_test: bool = False,
    dropout1_prob: float = 0.5,
    dropout2_prob: float = 0.5,
    dropout1_implementation: str = _DOWNGRADE,
    dropout2_implementation: str = _DOWNGRADE,
    dropout1_fix_seed: bool = False,
    dropout2_fix_seed: bool = False,
    dropout1_seed_val: int = 0,
    dropout2_seed_val: int = 0,
    add_residual: bool = True,
    ring_id: int = -1,
) -> Value:
    refuse(dropout1_seed=dropout1_seed, dropout2_seed=dropout2_seed, ring_id=ring_id != -1)
    out = layer_norm(emit, x, ln1_scale, ln1_bias, epsilon=ln1_epsilon) if pre_layer_norm else x
    out = activate(emit, emit.plus(emit("matmul", out, linear1_weight), linear1_bias), act_method)
    seed = dropout1_seed_val if dropout1_fix_seed else None
    out = emit.dropout(out, dropout1_prob, is_test, dropout1_implementation, seed)
    out = emit.plus(emit("matmul", out, linear2_weight), linear2_bias)
    seed = dropout2_seed_val if dropout2_fix_seed else None
    out = emit.dropout(out, dropout2_prob, is_test, dropout2_implementation, seed)
    out = emit.plus(out, x if add_residual else None)
    if pre_layer_norm:
        return out
    return layer_norm(emit, out, ln2_scale, ln2_bias, epsilon=ln2_epsilon)


@expands("fused_rotary_position_embedding", results="out_q out_k out_v")
def rotary_embedding(
    emit: Emitter,
    q: Value,
    k: Value | None = None,
    v: Value | None = None,
    sin: Value | None = None,
    cos: Value | None = None,
    position_ids: Value | None = None,
    *,
    use_neox_rotary_style: bool = True,
    time_major: bool = False,
    rotary_emb_base: float = 10000,
) -> list[Value | None]:
    """In Paddle, `use_neox_rotary_style` pairs neighbours; otherwise the two halves are paired."""
    size, time = q.shape[-1], 0 if time_major else 1
    _require_fixed(size)
    if sin and sin.shape[-1] != size:
        raise UnsupportedError("sin and cos must be as wide as a head")
    if position_ids is None:
        ones = emit("full_like", q, value=1, dtype=dtypes.int64)
        ones = emit("max", ones, axis=[1 - time, 2, 3])
        position_ids = emit("unsqueeze", emit("cumsum", ones, axis=0, exclusive=True), axis=[0])
    if time_major:
        position_ids = emit("transpose", position_ids, perm=[1, 0])
    positions = emit("unsqueeze", position_ids, axis=[2])
    if sin and cos:
        tables = (emit("reshape", table, shape=[-1, size]) for table in (sin, cos))
        sines, cosines = (emit("embedding", positions, table) for table in tables)
    else:
        rates = [rotary_emb_base ** (-(i - i % 2) / size) for i in range(size)]
        rate = emit("assign_value", shape=[size], dtype=dtypes.float32, values=rates)
        steps = emit.cast(emit("unsqueeze", positions, axis=[3]), dtypes.float32)
        angles = emit("multiply", steps, rate)
        sines, cosines = emit("sin", angles), emit("cos", angles)

    def rotated(x: Value) -> Value:
        shape, axis = ([size // 2, 2], 4) if use_neox_rotary_style else ([2, size // 2], 3)
        ((a, b),) = emit.all("unbind", emit("reshape", x, shape=[0, 0, 0, *shape]), axis=axis)
        turned = emit("stack", [emit.times(b, -1), a], axis=axis)
        turned = emit("flatten", turned, start_axis=3, stop_axis=4)
        straight = emit("multiply", x, emit.cast(cosines, x.dtype))
        return emit("add", straight, emit("multiply", turned, emit.cast(sines, x.dtype)))

    return [x and rotated(x) for x in (q, k, v)]
