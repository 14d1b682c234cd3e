"""The fused ops of Paddle's passes for a GPU, and of its fused layers.

Few have a kernel for a CPU. For the others, the expected result is written out in NumPy.
"""

import numpy as np
from scipy.special import erf, expit, softmax

from tests.oracle.legacy.case import case, f32, i64, real, unit

X, Y = real(2, 3, 4), real(2, 3, 4, low=-3)
W, BIAS, GAIN, SHIFT = real(4, 4) / 2, real(4), 1 + unit(4), real(4, low=-1)
IMAGE, FILTER = real(2, 4, 3, 3), real(4, 4, 1, 1)
MASK = real(2, 2, 3, 3)
QKV, QKV_BIAS = real(4, 3, 4) / 2, real(3, 4)
EPSILON = 0.125
NO_QUANTIZER = {"quant_scale": -1.0, "quant_round_type": 0}
NO_QUANTIZER |= {"quant_max_bound": 0.0, "quant_min_bound": 0.0}
WINDOWS = {"strides": [1, 1], "paddings": [0, 0], "dilations": [1, 1], "padding_algorithm": "VALID"}


def expect(row, *arrays):
    return row.gives(*(np.float32(array) for array in arrays))


def relu(x):
    return np.maximum(x, 0)


def gelu(x):
    return x * (1 + erf(x / 2**0.5)) / 2


def standardized(x, axis=-1):
    return (x - x.mean(axis, keepdims=True)) / np.sqrt(x.var(axis, keepdims=True) + EPSILON)


def layer_norm(x):
    return standardized(x) * GAIN + SHIFT


def rms_norm(x):
    return x / np.sqrt((x * x).mean(-1, keepdims=True) + EPSILON) * GAIN


def attend(q, k, v, scale, bias=0):
    """Each is [batch, length, heads, size]."""
    weights = softmax(np.einsum("bihd,bjhd->bhij", q, k) * scale + bias, -1)
    return np.einsum("bhij,bjhd->bihd", weights, v)


def self_attention(x, scale, bias=0):
    qkv = (np.einsum("bie,etw->tbiw", x, QKV) + QKV_BIAS[:, None, None]).reshape(3, 2, 3, 2, 2)
    return attend(*qkv, scale, bias).reshape(2, 3, 4)


def convolutions():
    plain = np.einsum("nchw,oc->nohw", IMAGE, FILTER[..., 0, 0]) + BIAS[:, None, None]
    inputs = {"Input": IMAGE, "Filter": FILTER, "Bias": BIAS}
    for op in ("fused_conv2d_add_act Output", "conv2d_fusion Output"):
        yield expect(case(op, **inputs, ResidualData=-IMAGE), relu(plain - IMAGE))
    op = "fused_conv2d_add_act Output"
    yield expect(case(op, **inputs, activation="swish"), plain * expit(plain))
    last = {"Input": IMAGE.transpose(0, 2, 3, 1), "Filter": FILTER.transpose(0, 2, 3, 1)}
    yield expect(
        case(
            op,
            **inputs | last | WINDOWS,
            groups=1,
            data_format="NHWC",
            activation="leaky_relu",
            fuse_alpha=0.25,
            split_channels=[],
            exhaustive_search=True,
            workspace_size_MB=64,
        ),
        np.maximum(plain, plain / 4).transpose(0, 2, 3, 1),
    )
    for rank, x, layout in ((2, IMAGE, "NCHW"), (3, IMAGE[..., None], "NCDHW")):
        ones = [1] * rank
        windows = WINDOWS | {"strides": ones, "dilations": ones, "paddings": [0] * rank}
        row = case(
            f"depthwise_conv{rank}d_bias out",
            input=x,
            filter=GAIN.reshape(4, 1, *ones),
            bias=BIAS,
            groups=4,
            data_format=layout,
            **windows,
        )
        yield expect(row, x * GAIN.reshape(4, *ones) + BIAS.reshape(4, *ones))
    pool = {"strides": [2, 1], "paddings": [1, 0], "data_format": "NCHW", "adaptive": False}
    pool |= {"global_pooling": False}
    yield case("max_pool2d_v2 out saved_idx~", x=IMAGE, kernel_size=[2, 2], **pool).like(
        case("pool2d", X=IMAGE, ksize=[2, 2], pooling_type="max", **pool)
    )
    for source, target, perm in ((2, 1, (0, 2, 3, 1)), (1, 2, (0, 3, 1, 2))):
        row = case("transfer_layout", X=IMAGE, src_layout=source, dst_layout=target)
        yield expect(row, IMAGE.transpose(perm))


def products():
    row = case(
        "gemm_epilogue out",
        input=X,
        w=W,
        bias=BIAS,
        in_num_col_dims=2,
        activation_type="gelu",
        padding_weights=False,
    )
    yield expect(row, gelu(X @ W + BIAS))
    row = case("fused_gemm_epilogue", X=X, Y=W, Bias=BIAS, trans_y=True, activation="relu")
    yield expect(row, relu(X @ W.T + BIAS))
    z = W.T @ W + BIAS
    row = case("fused_gemm_epilogue", X=W, Y=W, Bias=BIAS, trans_x=True, activation="gelu")
    yield row.like(case("gelu", X=z, approximate=True))


def elementwise():
    for op in ("fused_elemwise_activation", "fused_elemwise_add_activation"):
        for functors in (
            ["relu", "elementwise_add"],
            ["elementwise_add", "scale"],
            ["elementwise_mul", "tanh"],
            ["gelu", "elementwise_add"],
        ):
            yield case(
                f"{op} Out IntermediateOut",
                X=X,
                Y=real(3),
                functor_list=functors,
                axis=1,
                scale=0.5,
                save_intermediate_out=True,
            )
    op, inputs = "fused_dropout_add out seed_offset~", {"x": X, "y": Y, "is_test": True}
    yield expect(case(op, **inputs, p=0.25, mode="upscale_in_train", seed=1, fix_seed=True), X + Y)
    row = case(
        op, **inputs, seed_tensor=np.int32([1]), PTensor=f32(0.25), mode="downgrade_in_infer"
    )
    yield expect(row, 0.75 * X + Y)
    gate, value = np.split(X + BIAS, 2, -1)
    for method, out in (
        ("gelu", gelu(X + BIAS)),
        ("geglu", gelu(gate) * value),
        ("swiglu", gate * expit(gate) * value),
    ):
        attrs = {"act_method": method, "compute_dtype": "default", **NO_QUANTIZER}
        yield expect(case("fused_bias_act out", x=X, bias=BIAS, **attrs), out)
    attrs = {"trans_axis": [0, 2, 1], "flatten_axis": 1, "concat_axis": 1}
    yield expect(
        case("fusion_transpose_flatten_concat", X=[X, Y], **attrs),
        np.hstack([x.transpose(0, 2, 1).reshape(2, 12) for x in (X, Y)]),
    )


def normalizations():
    affine = {"Scale": GAIN, "Bias": SHIFT, "epsilon": EPSILON}
    yield expect(case("skip_layernorm", X=X, Y=Y, **affine, begin_norm_axis=2), layer_norm(X + Y))
    ids = i64(0, 3, 1, 2, 2, 0).reshape(2, 3)
    for axis in ((), (2,)):
        given = [np.expand_dims(each, axis) for each in (ids, 3 - ids)]
        row = case("fused_embedding_eltwise_layernorm", Ids=given, Embs=[W, -W.T], **affine)
        yield expect(row, layer_norm(W[ids] - W.T[3 - ids]))
    row = case(
        "fused_fc_elementwise_layernorm",
        X=X,
        W=W,
        Y=Y,
        Bias0=BIAS,
        Scale=GAIN,
        Bias1=SHIFT,
        x_num_col_dims=2,
        activation_type="relu",
        epsilon=EPSILON,
        begin_norm_axis=2,
    )
    yield expect(row, layer_norm(relu(X @ W + BIAS) + Y))
    summed = {"x": X, "bias": BIAS, "residual": Y, "epsilon": EPSILON, "begin_norm_axis": 2}
    summed |= NO_QUANTIZER
    weights, op = {"norm_weight": GAIN, "norm_bias": SHIFT}, "fused_bias_residual_layernorm out"
    total = X + BIAS + Y / 2
    row = case(f"{op} residual_out", **summed, **weights, residual_alpha=0.5)
    yield expect(row, layer_norm(total), total)
    yield expect(case(op, **summed, residual_alpha=0.5), total)
    for op in ("fused_rms_norm_quant", "rms_norm"):
        row = case(f"{op} out residual_out", **summed, **weights)
        yield expect(row, rms_norm(X + BIAS + Y) + SHIFT, X + BIAS + Y)
    for op in ("fused_rms_norm_ext", "fast_rms_norm"):
        yield expect(case(f"{op} y invvar~", x=X, scale=GAIN, epsilon=EPSILON), rms_norm(X))
    yield expect(case("fast_ln y", x=X, scale=GAIN, bias=SHIFT, epsilon=EPSILON), layer_norm(X))
    row = case(
        "fused_bias_dropout_residual_layer_norm Y",
        X=X,
        Residual=Y,
        Bias=BIAS,
        LnScale=GAIN,
        LnBias=SHIFT,
        dropout_rate=0.25,
        is_test=True,
        dropout_fix_seed=False,
        dropout_seed=0,
        dropout_implementation="downgrade_in_infer",
        ln_epsilon=EPSILON,
    )
    yield expect(row, layer_norm(Y + 0.75 * (X + BIAS)))
    x, outputs = X[None], "Y MeanOut VarianceOut~"
    inputs = {"X": x, **affine, "Mean": BIAS, "Variance": unit(4), "momentum": 0.75}
    out, mean = standardized(x, (0, 1, 2)) * GAIN + SHIFT, 0.75 * BIAS + X.mean((0, 1)) / 4
    yield expect(case(f"fused_batch_norm_act {outputs}", **inputs), relu(out), mean)
    row = case(f"fused_bn_add_activation {outputs}", **inputs, Z=Y[None], act_type="relu")
    yield expect(row, relu(out + Y), mean)
    out = standardized((x + Y).reshape(1, 6, 2, 2), (1, 3)).reshape(x.shape) * GAIN + SHIFT
    row = case(
        "add_group_norm_silu y residual_out",
        x=x,
        residual=Y[None],
        scale=GAIN,
        bias=SHIFT,
        epsilon=EPSILON,
        groups=2,
        data_format="NHWC",
        activation="silu",
    )
    yield expect(row, out * expit(out), x + Y)


def attention():
    row = case(
        "multihead_matmul",
        Input=X,
        W=QKV,
        Bias=QKV_BIAS,
        BiasQK=MASK[:, :1, :1],
        transpose_Q=False,
        transpose_K=True,
        transpose_V=False,
        alpha=0.5,
        head_number=2,
    )
    yield expect(row, self_attention(X, 0.5, MASK[:, :1, :1]))
    q, k, v = qkv = real(3, 2, 3, 2, 2)
    row = case("self_dp_attention", X=qkv.transpose(1, 2, 0, 3, 4), alpha=0.5, head_number=2)
    yield expect(row, attend(q, k, v, 0.5))
    future = np.triu(np.full((3, 3), -np.inf), 1)
    row = case(
        "flash_attn out",
        q=q,
        k=k,
        v=v,
        fixed_seed_offset=i64(1, 2),
        attn_mask=MASK,
        dropout=0.5,
        causal=True,
        return_softmax=False,
        is_test=True,
        rng_name="",
    )
    yield expect(row, attend(q, k, v, 2**-0.5, MASK + future))
    row = case(
        "memory_efficient_attention output",
        query=q,
        key=k,
        value=v,
        bias=MASK,
        max_seqlen_q=-1,
        max_seqlen_k=-1,
        causal=True,
        dropout_p=0.0,
        scale=0.5,
        is_test=True,
    )
    yield expect(row, attend(q, k, v, 0.5, MASK + future))
    yield case("fused_softmax_mask", X=MASK, Mask=-MASK[::-1, :1])
    yield expect(case("fused_softmax_mask_upper_triangle", X=MASK), softmax(MASK + future, -1))


def blocks():
    shared = {"X": X, "SrcMask": MASK, "OutLinearW": W, "OutLinearBias": BIAS, "is_test": True}
    row = case(
        "fused_attention Y",
        **shared,
        QKVW=QKV.transpose(1, 2, 0).reshape(3, 2, 2, 4),
        QKVBias=QKV_BIAS.reshape(3, 2, 2),
        Ln2Scale=GAIN,
        Ln2Bias=SHIFT,
        ln_epsilon=EPSILON,
        dropout_rate=0.25,
    )
    yield expect(row, layer_norm(X + 0.75 * (self_attention(X, 2**-0.5, MASK) @ W + BIAS)))
    row = case(
        "fused_attention Y",
        **shared,
        QKVW=QKV.reshape(4, 12),
        QKVBias=QKV_BIAS.ravel(),
        transpose_qkv_wb=True,
        LnScale=GAIN,
        LnBias=SHIFT,
        epsilon=EPSILON,
        pre_layer_norm=True,
        num_heads=2,
        dropout_rate=0.0,
        add_residual=False,
    )
    yield expect(row, self_attention(layer_norm(X), 2**-0.5, MASK) @ W + BIAS)
    shared = {"X": X, "Linear1Weight": W, "Linear1Bias": BIAS, "Linear2Weight": W.T}
    shared |= {"is_test": True, "dropout1_rate": 0.25, "dropout2_rate": 0.5, "dropout1_seed": 3}
    row = case("fused_feedforward", **shared, Ln2Scale=GAIN, Ln2Bias=SHIFT, ln2_epsilon=EPSILON)
    yield expect(row, layer_norm(X + 0.75 * gelu(X @ W + BIAS) @ W.T / 2))
    before = {"Ln1Scale": GAIN, "Ln1Bias": SHIFT, "ln1_epsilon": EPSILON, "pre_layer_norm": True}
    row = case("fused_feedforward", **shared, **before, act_method="relu")
    yield expect(row, X + 0.75 * relu(layer_norm(X) @ W + BIAS) @ W.T / 2)


def rotations():
    """A pair of features is a complex number, which turns by its position times its rate."""
    op, q = "fused_rotary_position_embedding out_q", real(2, 3, 2, 4)
    angles = np.arange(3)[:, None, None] * np.array([1, 0.1])
    turned = (q[..., ::2] + 1j * q[..., 1::2]) * np.exp(1j * angles)
    out = np.stack([turned.real, turned.imag], -1).reshape(q.shape)
    yield expect(
        case(f"{op} out_k out_v", q=q, k=-q, v=2 * q, rotary_emb_base=100.0), out, -out, 2 * out
    )
    row = case(op, q=q.swapaxes(0, 1), time_major=True, rotary_emb_base=100.0)
    yield expect(row, out.swapaxes(0, 1))
    positions, table = i64(2, 0, 1, 1, 1, 0).reshape(2, 3), np.float32(np.tile(angles, 2))[None]
    turned = (q[..., :2] + 1j * q[..., 2:]) * np.exp(1j * angles[positions])
    tables = {"sin": np.sin(table), "cos": np.cos(table), "position_ids": positions}
    row = case(op, q=q, **tables, use_neox_rotary_style=False)
    yield expect(row, np.concatenate([turned.real, turned.imag], -1))


CASES = [
    row
    for family in (
        convolutions,
        products,
        elementwise,
        normalizations,
        attention,
        blocks,
        rotations,
    )
    for row in family()
]
