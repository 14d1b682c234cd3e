"""Paddle's attention ops, against NumPy. Only its GPU builds can put them in a program."""

import numpy as np
import pytest

import pirjax
from pirjax.errors import MissingOpsError
from tests.helpers import check, normal

Q, K, V = normal(2, 2, 4, 2), normal(2, 3, 4, 2, seed=1), normal(2, 3, 4, 2, seed=2)
BIAS = normal(2, 4, 2, 3, seed=3)


def run(folder, name, inputs, operands, attrs, fetched=0):
    """Load a program of one op, whose `operands` are positions in `inputs`, or None."""
    types = {i: "tensor<-1x{}x{}x{}xf32>".format(*x.shape[1:]) for i, x in enumerate(inputs)}
    lines = [
        f'(%{i}) = "pd_op.data" () {{name:"x{i}",shape:{[-1, *x.shape[1:]]},dtype:float32}}'
        f" : () -> {types[i]}"
        for i, x in enumerate(inputs)
    ]
    names = ", ".join("<<NULL VALUE>>" if i is None else f"%{i}" for i in operands)
    taken, out = ", ".join(types.get(i, "<<NULL TYPE>>") for i in operands), types[0]
    lines += [
        f'(%10, %11) = "pd_op.{name}" ({names}) {{{attrs},is_test:true}} : ({taken}) -> {out}, {out}',
        f'(%12) = "pd_op.fetch" (%1{fetched}) {{name:"y",col:0}} : ({out}) -> {out}',
    ]
    (folder / "model.pir").write_text("\n".join(["{", *lines, "}"]))
    return pirjax.jit.load(folder / "model.pir")(*inputs).numpy()


def attend(k, v, bias, scale=2**-0.5):
    weights = np.exp(np.einsum("bihd,bjhd->bhij", Q, k) * scale + bias)
    return np.float32(np.einsum("bhij,bjhd->bihd", weights / weights.sum(-1, keepdims=True), v))


def future(diagonal):
    return np.triu(np.full((2, 3), -np.inf), diagonal)


def test_flash_attention_shares_heads_and_aligns_the_ends(tmp_path):
    inputs, heads = [Q, K[:, :, :2], V[:, :, :2]], [0, 0, 1, 1]
    out = run(tmp_path, "flash_attn", inputs, [0, 1, 2, None, None], "causal:true,dropout:0.5")
    check(out, attend(K[:, :, heads], V[:, :, heads], future(2)))


def test_efficient_attention_adds_a_bias_and_aligns_the_starts(tmp_path):
    operands, attrs = [0, 1, 2, 3, *[None] * 4], "causal:true,dropout_p:0.0,scale:0.25"
    out = run(tmp_path, "memory_efficient_attention", [Q, K, V, BIAS], operands, attrs)
    check(out, attend(K, V, BIAS + future(1), 0.25))


def test_the_op_stays_unknown_if_another_result_is_used(tmp_path):
    with pytest.raises(MissingOpsError, match="flash_attn"):
        run(tmp_path, "flash_attn", [Q], [0, 0, 0, None, None], "causal:false,dropout:0.0", 1)
