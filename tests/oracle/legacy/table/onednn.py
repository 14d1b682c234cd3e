"""What Paddle's passes for a CPU write: fused ops, and those of oneDNN on 8-bit integers."""

import numpy as np

from tests.oracle.legacy.case import Lod, case, f32, real, unit

ON = {"use_mkldnn": True}
INT8 = {**ON, "mkldnn_data_type": "int8"}
X, Y, CUBE, IMAGE = real(3, 4), real(3, 4, low=-3), real(2, 3, 4), real(2, 4, 5, 5)
FILTER, BIAS = real(4, 4, 3, 3, low=-1, high=1) / 4, real(4)
CONV = {"Input": IMAGE, "Filter": FILTER, "Bias": BIAS, "paddings": [1, 1], "is_test": True, **ON}
ACTIVATIONS = [
    *((name, 0.0, 0.0) for name in ("relu", "abs", "tanh", "sigmoid", "mish")),
    *((name, 0.0, 0.0) for name in ("gelu", "gelu_erf", "gelu_tanh")),
    ("leaky_relu", 0.25, 0.0),
    ("relu6", 0.0, 6.0),
    ("clip", -0.5, 1.0),
    ("hard_sigmoid", 0.25, 0.5),
    ("hard_swish", 1 / 6, 0.5),
    ("swish", 1.5, 0.0),
]


def post_op(name, alpha=0.0, beta=0.0):
    return {"fuse_activation": name, "fuse_alpha": alpha, "fuse_beta": beta}


def signed(*shape):
    return np.int8(real(*shape) * 50)


def unsigned(*shape):
    return np.uint8(unit(*shape) * 200)


def even_weights(*shape):
    """With the scales below, levels are small and even, so a CPU without VNNI is exact too."""
    return (real(*shape) * 3).round() / 8


SCALES = {"Scale_in": 53.0, "Scale_out": 23.0, "Scale_weights": [16.0, 32.0, 48.0, 64.0], **INT8}
QUANTIZED = CONV | {"Input": signed(2, 4, 5, 5), "Filter": even_weights(4, 4, 3, 3), **SCALES}
RESIDUAL = {"fuse_residual_connection": True, "Scale_in_eltwise": 31.0}
FC = {"Input": X, "W": real(4, 5), "Bias": real(5), **ON}
INT8_FC = {"Input": unsigned(3, 5), "W": even_weights(5, 4), "Bias": BIAS, **SCALES}
HEADS = {"fused_reshape_X": [0, 0, 2, 2], "fused_transpose_X": [0, 2, 1, 3]}
HEADS |= {"fused_reshape_Y": [0, 0, 2, 2], "fused_transpose_Y": [0, 2, 1, 3]}
MERGE = {"fused_transpose_Out": [0, 2, 1, 3], "fused_reshape_Out": [0, 0, 6]}
PRODUCT = {"X": signed(2, 3, 4), "Y": signed(2, 4, 3) // 4 * 2, **INT8}
PRODUCT |= {"Scale_x": 53.0, "Scale_y": 19.0, "Scale_out": 11.0}
SUM = {"X": signed(3, 4), "Y": signed(4, 3).T, **INT8}
TRANSPOSE = "fused_transpose Out XShape~"
ROWS = Lod(real(6, 3), [2, 1, 3])
GRU = "fusion_gru Hidden ReorderedH0~ XX~ BatchedInput~ BatchedOut~"
GRU_INPUTS = {"X": ROWS, "WeightX": real(3, 6), "WeightH": real(2, 6)}
LSTM = """fusion_lstm Hidden Cell XX~ BatchedInput~ BatchedHidden~ BatchedCell~ ReorderedH0~
    ReorderedC0~ CheckedCell~"""
LSTM_INPUTS = {"X": ROWS, "WeightX": real(3, 8), "WeightH": real(2, 8)}
PRIORS = {"min_sizes": [2.0], "aspect_ratios": [1.0], "variances": [0.1] * 4}
UP = {"Input": IMAGE, "Filter": FILTER, "Bias": BIAS, "is_test": True, **ON}


def as_fused(signature, successor, /, **arguments):
    """Paddle 2.4 and earlier kept the op's name when they fused more into it."""
    outputs = signature.partition(" ")[2]
    return case(signature, **arguments).like(case(f"{successor} {outputs}", **arguments))


CASES = [
    case(
        "quantize Output", Input=X, Scale=70.0, is_negative_input=True, output_format="NCHW", **ON
    ),
    case("quantize Output", Input=f32(-1, 0.5, 1.5, 2.5, 300), bfloat16=False, **ON),
    case("quantize Output", Input=X, Scale=70.0, Shift=128.0, is_negative_input=True, **ON),
    case("dequantize Output", Input=signed(3, 4), Scale=70.0, **ON),
    case("dequantize Output", Input=unsigned(3, 4), Scale=70.0, Shift=128.0, **ON),
    *(
        case("requantize Output", Input=x, Scale_in=31.0, Scale_out=47.0, **shifts, **ON)
        for x, shifts in (
            (signed(3, 4), {"Shift_in": 0.0, "Shift_out": 0.0}),
            (signed(3, 4), {"Shift_in": 0.0, "Shift_out": 128.0}),
            (unsigned(3, 4), {"Shift_in": 20.0, "Shift_out": 60.0}),
        )
    ),
    # Convolutions
    *(case("fused_conv2d Output", **CONV, **post_op(*each)) for each in ACTIVATIONS),
    case(
        "fused_conv2d Output",
        **CONV | {"Filter": FILTER[:, :2]},
        groups=2,
        strides=[2, 1],
        dilations=[1, 1],
        padding_algorithm="SAME",
        data_format="NCHW",
    ),
    case("fused_conv2d Output", **CONV, ResidualData=-IMAGE, **RESIDUAL, **post_op("relu")),
    case("fused_conv2d Output", **QUANTIZED),
    case("fused_conv2d Output", **QUANTIZED | {"Scale_weights": [32.0]}, force_fp32_output=True),
    case("fused_conv2d Output", **QUANTIZED, **post_op("relu6", 0.0, 6.0)),
    case("fused_conv2d Output", **QUANTIZED, ResidualData=-signed(2, 4, 5, 5), **RESIDUAL),
    *(
        case("fused_conv2d Output", **QUANTIZED, ResidualData=x, **RESIDUAL, **post_op("relu"))
        for x in (-signed(2, 4, 5, 5), unsigned(2, 4, 5, 5))
    ),
    as_fused("conv2d Output", "fused_conv2d", **CONV, **post_op("relu")),
    as_fused("conv2d Output", "fused_conv2d", **QUANTIZED, **post_op("relu")),
    as_fused(
        "conv2d Output", "fused_conv2d", **QUANTIZED, ResidualData=-signed(2, 4, 5, 5), **RESIDUAL
    ),
    as_fused(
        "depthwise_conv2d Output",
        "fused_conv2d",
        **QUANTIZED | {"Input": unsigned(2, 4, 5, 5), "Filter": even_weights(4, 1, 3, 3)},
        groups=4,
        **post_op("relu"),
    ),
    *(
        case("conv2d Output", **CONV, **old).like(case("fused_conv2d Output", **CONV, **new))
        for old, new in (
            ({"fuse_relu": True}, post_op("relu")),
            ({"fuse_brelu": True, "fuse_brelu_threshold": 1.0}, post_op("clip", 0.0, 1.0)),
            (post_op("relu6", 1.0), post_op("clip", 0.0, 1.0)),
            (post_op("hard_swish"), post_op("hard_swish", 1 / 6, 0.5)),
        )
    ),
    case("conv2d Output", **CONV, fuse_relu_before_depthwise_conv=True).like(
        case("fused_conv2d Output", **CONV | {"Input": np.maximum(IMAGE, 0)})
    ),
    case(
        "fused_conv3d Output",
        Input=real(1, 2, 3, 3, 3),
        Filter=real(2, 2, 2, 2, 2),
        Bias=real(2),
        ResidualData=real(1, 2, 2, 2, 2),
        strides=[1, 1, 1],
        dilations=[1, 1, 1],
        paddings=[0, 0, 0],
        padding_algorithm="EXPLICIT",
        groups=1,
        data_format="NCHW",
        fuse_residual_connection=True,
        **post_op("relu"),
        **ON,
    ),
    case("conv2d_transpose Output", **UP | {"Filter": FILTER[..., :1, :1]}, **post_op("relu")).like(
        case(
            "fused_conv2d Output",
            **UP | {"Filter": FILTER[..., :1, :1].swapaxes(0, 1)},
            **post_op("relu"),
        )
    ),
    case(
        "conv2d_transpose_bias Output",
        **UP,
        strides=[2, 2],
        paddings=[1, 0],
        output_padding=[],
        output_size=[],
        padding_algorithm="EXPLICIT",
        groups=1,
        dilations=[1, 1],
        data_format="NCHW",
    ),
    *(
        case("pool2d", X=x, ksize=[3, 3], paddings=[1, 1], pooling_type=kind, is_test=True, **INT8)
        for x, kind in ((signed(1, 2, 4, 4), "max"), (unsigned(1, 2, 4, 4), "avg"))
    ),
    case(
        "nearest_interp_v2",
        X=signed(1, 2, 2, 2),
        out_h=4,
        out_w=4,
        interp_method="nearest",
        align_corners=False,
        **INT8,
    ),
    case(
        "batch_norm Y MeanOut=Mean~ VarianceOut=Variance~ SavedMean~ SavedVariance~",
        X=IMAGE,
        Scale=real(4, low=-1),
        Bias=BIAS,
        Mean=real(4, low=-3),
        Variance=unit(4),
        is_test=True,
        fuse_with_relu=True,
        **ON,
    ),
    case(
        "prior_box Boxes Variances",
        Input=signed(1, 2, 2, 2),
        Image=IMAGE,
        **PRIORS,
    ).like(case("prior_box Boxes Variances", Input=real(1, 2, 2, 2), Image=IMAGE, **PRIORS)),
    # Products
    case("fc", **FC, **post_op("gelu"), fused_output_scale=0.5),
    case("fc", Input=X, W=np.pad(real(4, 5), (0, 4)), padding_weights=True).like(
        case("fc", Input=X, W=real(4, 5))
    ),
    case("fc", **INT8_FC),
    case("fc", **INT8_FC, activation_type="relu"),
    case("fc", **INT8_FC | {"Input": signed(3, 5)}, force_fp32_output=True),
    case(
        "mul",
        X=unsigned(3, 5),
        Y=even_weights(5, 4),
        scale_x=53.0,
        scale_y=[32.0],
        scale_out=23.0,
        **ON,
    ),
    case("fused_matmul", X=CUBE, Y=-CUBE, **HEADS, trans_y=True, matmul_alpha=0.5, **ON),
    case(
        "fused_matmul", X=real(1, 2, 4, 3), Y=real(1, 2, 4, 3, low=-1), trans_x=True, **MERGE, **ON
    ),
    case(
        "fused_matmul",
        X=CUBE,
        Y=real(2, 4, 3),
        ResidualData=real(2, 3, 3),
        Scale_in_eltwise=0.0,
        fused_output_scale=3.0,
        **post_op("clip", -1.0, 2.0),
        **ON,
    ),
    case("fused_matmul", **PRODUCT),
    case("fused_matmul", **PRODUCT, **post_op("relu")),
    case("fused_matmul", **PRODUCT, force_fp32_output=True),
    as_fused("matmul", "fused_matmul", **PRODUCT),
    as_fused("matmul_v2", "fused_matmul", X=CUBE, Y=-CUBE, **HEADS, trans_y=True, **ON),
    case("matmul", X=CUBE, Y=-CUBE, **HEADS, transpose_Y=True, alpha=0.5, **ON).like(
        case("fused_matmul", X=CUBE, Y=-CUBE, **HEADS, trans_y=True, matmul_alpha=0.5, **ON)
    ),
    case(
        "fusion_repeated_fc_relu Out ReluOut~",
        X=X,
        W=[real(4, 5), real(5, 2)],
        Bias=[real(1, 5), real(1, 2)],
    ),
    case("fusion_squared_mat_sub Out SquaredX SquaredY SquaredXY", X=X, Y=Y.T, scalar=0.5),
    # Elementwise
    *(
        case(
            f"fused_elementwise_{name}",
            X=CUBE,
            Y=1 + unit(4),
            axis=-1,
            **post_op("clip", -1.0, 2.0),
            fused_output_scale=2.0,
            fused_unsqueeze2_axes=[1],
            scale_x=2.0,
            scale_y=4.0,
            scale_out=1.5,
            **ON,
        )
        for name in ("add", "sub", "mul", "div")
    ),
    case("fused_elementwise_add", **SUM, scale_x=31.0, scale_y=43.0, scale_out=47.0),
    case("elementwise_add", **SUM),
    case("elementwise_mul", **SUM, Scale_x=31.0, Scale_y=43.0, Scale_out=47.0).like(
        case("fused_elementwise_mul", **SUM, scale_x=31.0, scale_y=43.0, scale_out=47.0)
    ),
    case("fused_elementwise_sub", X=CUBE, Y=real(3), axis=1).like(
        case("elementwise_sub", X=CUBE, Y=real(3), axis=1)
    ),
    as_fused("elementwise_add", "fused_elementwise_add", X=X, Y=Y, **post_op("relu"), **ON),
    case("fused_softplus", X=X, beta=2.0, threshold=20.0, **post_op("clip", 0.25, 1.0), **ON),
    as_fused("softplus", "fused_softplus", X=X, **post_op("tanh"), **ON),
    case(TRANSPOSE, X=real(2, 1, 3), axis=[1, 0], fused_squeeze2_axes=[1], **ON).gives(
        real(2, 1, 3)[:, 0].T
    ),
    case(TRANSPOSE, X=CUBE, axis=[0, 2, 1], fused_unsqueeze2_axes=[1], **ON),
    case(TRANSPOSE, X=CUBE, axis=[0, 2, 1], fused_reshape2_shape=[0, 12]).gives(
        CUBE.swapaxes(1, 2).reshape(2, 12)
    ),
    case(TRANSPOSE, X=X, axis=[1, 0], scale=50.0, shift=9.0, output_data_type="uint8", **ON),
    case(
        TRANSPOSE,
        X=unsigned(3, 4),
        axis=[1, 0],
        scale=0.5,
        shift=9.0,
        output_data_type="fp32",
        **ON,
    ),
    as_fused(
        "transpose2 Out XShape~",
        "fused_transpose",
        X=CUBE,
        axis=[0, 2, 1],
        fused_unsqueeze2_axes=[1],
        **ON,
    ),
    # Sequences
    case(GRU, **GRU_INPUTS),
    case(
        GRU,
        **GRU_INPUTS,
        H0=real(3, 2),
        Bias=real(1, 6),
        activation="relu",
        gate_activation="sigmoid",
        is_reverse=True,
        use_seq=False,
    ),
    case(GRU, **GRU_INPUTS, origin_mode=True, **ON),
    case(LSTM, **LSTM_INPUTS, Bias=real(1, 14)),
    case(
        LSTM,
        **LSTM_INPUTS,
        Bias=real(1, 8),
        H0=real(3, 2),
        C0=unit(3, 2),
        use_peepholes=False,
        is_reverse=True,
        use_seq=False,
        gate_activation="sigmoid",
        cell_activation="relu",
        candidate_activation="identity",
    ),
    case(
        "fusion_seqconv_eltadd_relu Out ColMat~",
        X=ROWS,
        Filter=real(9, 2),
        Bias=real(1, 2),
        contextLength=3,
        contextStart=-1,
    ),
    case("fusion_seqpool_concat", X=[ROWS, Lod(unit(4, 3), [1, 2, 1])], pooltype="SQRT", axis=1),
]
