import numpy as np

from tests.oracle.legacy.case import case, f32, i32, real, unit

X, STEPS = real(2, 3, 4), (real(2, 3, 4) * 60).round()
TIES = f32(-200, -128, -2.5, -0.5, 0.49999997, 0.5, 1.5, 2.5, 200)
STORED = {"InScale": f32(1.5), "is_test": True}
LINEAR = {"Scale": f32(1.5), "ZeroPoint": i32(0), "quant_axis": -1}
BY_CHANNEL = {"Scale": f32(1.5, 0.5, 2), "ZeroPoint": i32(0, 0, 0), "quant_axis": 1}

CASES = [
    case("moving_average_abs_max_scale Out OutScale~", X=X, is_test=True),
    case(
        "fake_channel_wise_quantize_abs_max Out OutScale=OutScale~",
        X=X,
        OutScale=f32(1, 3),
        is_test=True,
    ),
    case("fake_dequantize_max_abs", X=STEPS, Scale=f32(1.5), max_range=127.0),
    case("dequantize_abs_max", X=np.int8(STEPS), Scale=f32(1.5), max_range=127.0),
    case("fake_channel_wise_dequantize_max_abs", X=STEPS, Scales=[unit(2)]),
    case(
        "fake_channel_wise_dequantize_max_abs",
        X=STEPS,
        Scales=[unit(3)],
        quant_axis=1,
        quant_bits=[4],
    ),
    case(
        "fake_channel_wise_dequantize_max_abs", X=STEPS, Scales=[unit(3), f32(2)], quant_bits=[8, 4]
    ),
    case(
        "fake_channel_wise_dequantize_max_abs",
        X=STEPS,
        Scales=[unit(4), f32(2)],
        quant_bits=[8, 4],
        quant_axis=1,
        x_num_col_dims=2,
    ),
    case("quantize_linear Y", X=TIES, **LINEAR | {"Scale": f32(127)}),
    case("quantize_linear Y", X=TIES, **LINEAR | {"Scale": f32(127)}, round_type=1),
    case("dequantize_linear Y", X=np.int8(STEPS), **BY_CHANNEL, round_type=1, is_test=True),
]
for op, x in (("quantize_linear Y", X), ("dequantize_linear Y", STEPS)):
    CASES += [
        case(op, X=x, **LINEAR),
        case(op, X=x, **BY_CHANNEL),
        case(op, X=x, Scale=unit(2), ZeroPoint=i32(0, 0), bit_length=4).in_paddle2(),
        case(op, X=x, **LINEAR, bit_length=4, qmin=-8, qmax=7),
        case(op, X=x, **LINEAR, only_observer=True),
    ]
for kind in ("quantize", "quantize_dequantize"):
    whole, by_channel = (
        f"fake_{kind}_abs_max Out OutScale",
        f"fake_channel_wise_{kind}_abs_max Out OutScale",
    )
    CASES += [
        case(whole, X=X),
        case(whole, X=0 * X),
        case(whole, X=X, bit_length=4, round_type=0),
        case(by_channel, X=X),
        case(by_channel, X=X, quant_axis=1, bit_length=4, round_type=0),
    ]
for kind in ("range", "moving_average", "dequantize_moving_average"):
    op = f"fake_quantize_{kind}_abs_max Out OutScale~"
    CASES += [case(op, X=X, **STORED), case(op, X=X, **STORED, bit_length=4, round_type=0)]
