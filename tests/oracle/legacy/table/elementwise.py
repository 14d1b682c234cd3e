import numpy as np

from tests.oracle.legacy.case import (
    BOOL,
    FLOAT32,
    FLOAT64,
    INT32,
    INT64,
    case,
    f32,
    i32,
    i64,
    in_paddle2,
    real,
    unit,
)

X, Y, WIDE = real(2, 3), unit(2, 3), real(3, 8, low=-30, high=30)
CUBE, ROW = unit(2, 3, 3), real(3, low=1, high=2)
ODD = f32(1, np.nan, np.inf, -np.inf)
SIGNED, DIVISORS = i32(7, -7, 7, -7, 6), i32(2, 2, -2, -2, 3)

ON_FRACTIONS = """log log2 log10 log1p sqrt rsqrt reciprocal asin acos atanh erfinv lgamma digamma
    logit"""
ON_REALS = """exp expm1 square sign abs floor ceil round trunc sin cos tan atan sinh cosh tanh asinh
    erf stanh relu sigmoid logsigmoid silu swish hard_sigmoid gelu elu selu celu softsign tanh_shrink
    hard_shrink softshrink thresholded_relu leaky_relu softmax log_softmax scale pow assign share_data"""
ARITHMETIC = [
    f"elementwise_{name}" for name in ["add", "sub", "mul", "div", "pow", "max", "min", "mod"]
]
COMPARISONS = ["equal", "not_equal", "less_than", "less_equal", "greater_than", "greater_equal"]

CASES = [
    *(case(op, X=Y) for op in ON_FRACTIONS.split()),
    *(case(op, X=X) for op in ON_REALS.split()),
    *(case(op, X=WIDE) for op in ("relu6", "hard_swish", "brelu", "softplus", "mish")),
    *(case(op, X=ODD) for op in ("isnan_v2", "isinf_v2", "isfinite_v2")),
    case("acosh", X=Y + 1),
    case("round", X=X, decimals=1),
    case("round", X=f32(0.5, 1.5, 2.5, -2.5)),
    case("logit", X=Y, eps=0.3),
    case("stanh", X=X, scale_a=0.3, scale_b=2.0),
    case("hard_sigmoid", X=X, slope=0.4, offset=0.3),
    case("gelu", X=X, approximate=True),
    *(case(op, X=X, alpha=0.3) for op in ("elu", "celu", "leaky_relu")),
    case("selu", X=X, scale=1.5, alpha=0.3),
    case("softplus", X=X, beta=2.0, threshold=1.0),
    *(case(op, X=X, threshold=0.9) for op in ("hard_shrink", "mish")),
    case("thresholded_relu", X=X, threshold=0.2, value=3.0),
    case("softshrink", X=X, **{"lambda": 0.9}),
    case("brelu", X=X, t_min=-1.0, t_max=0.5),
    *(case(op, X=CUBE, axis=1) for op in ("softmax", "log_softmax")),
    *in_paddle2(case("soft_relu", X=WIDE * 2), case("soft_relu", X=X, threshold=1.0)),
    # Paddle 2.5 made constants of these attributes.
    case("relu6", X=X, threshold=1.0).like(case("brelu", X=X, t_max=1.0)),
    case("swish", X=X, beta=2.0).gives(X / (1 + np.exp(-2 * X))),
    case("hard_swish", X=X, threshold=2.0, scale=4.0, offset=1.0).gives(X * (X + 1).clip(0, 2) / 4),
    case("pow", X=Y, factor=2.5),
    case("pow", X=i32(2, 3), factor=2.0),
    case("pow", X=Y, FactorTensor=f32(3), factor=2.0),
    case("scale", X=X, scale=2.0, bias=0.5, bias_after_scale=False),
    case("scale", X=X, ScaleTensor=f32(3), scale=2.0, bias=0.5),
    case("scale", X=SIGNED, scale=2.5, bias=1.5),
    case("clip", X=X, min=-1.0, max=0.5),
    case("clip", X=X, Min=f32(0), Max=f32(1), min=-1.0, max=0.5),
    case("clip", X=SIGNED, min=0.0, max=float(2**31 - 2**7)),
    *(case("cast", X=X, in_dtype=FLOAT32, out_dtype=t) for t in (BOOL, INT32, INT64, FLOAT64)),
    case("transfer_dtype", X=X, in_dtype=FLOAT32, out_dtype=INT32).like(
        case("cast", X=X, in_dtype=FLOAT32, out_dtype=INT32)
    ),
    case("increment", X=f32(2)),
    case("increment", X=i64(2), step=3.0),
    *(
        case(op, X=X, dst_place_type=0).like(case("assign", X=X))
        for op in ("memcpy", "memcpy_d2h", "memcpy_h2d")
    ),
    case("print", In=X, first_n=1, message="x", summarize=1),
    case("logical_not", X=X > 0),
    case("bitwise_not", X=SIGNED),
    *(case(f"logical_{op}", X=X > 0, Y=ROW > 1.5) for op in ("and", "or", "xor")),
    *(case(f"bitwise_{op}", X=SIGNED, Y=DIVISORS) for op in ("and", "or", "xor")),
    *(case(op, X=CUBE, Y=ROW) for op in (*ARITHMETIC, "grad_add")),
    *(case(op, X=CUBE, Y=ROW, axis=1) for op in ARITHMETIC),
    *(case(op, X=ROW, Y=CUBE, axis=1) for op in ARITHMETIC),
    case("elementwise_add", X=CUBE, Y=X, axis=0),
    case("elementwise_add", X=X, Y=Y, axis=0),
    case("elementwise_add", X=CUBE, Y=real(), axis=1),
    case("elementwise_add", X=CUBE, Y=real(1), axis=0),
    case("elementwise_mul", X=CUBE, Y=ROW[:, None], axis=2).like(
        case("elementwise_mul", X=CUBE, Y=ROW)
    ),
    *(case(f"elementwise_{op}", X=X, Y=Y.round()) for op in ("fmax", "fmin")),
    case("elementwise_heaviside", X=X.round(), Y=ROW),
    *(case(f"elementwise_{op}", X=SIGNED, Y=DIVISORS) for op in ("div", "mod", "floordiv")),
    case("elementwise_floordiv", X=np.int32(CUBE * 20), Y=i32(2, 3, 4), axis=1),
    case("elementwise_pow", X=i64(2, -3), Y=i64(3, 2)),
    # Early versions cast Y to X's type. Both of today's refuse.
    *(
        case(op, X=x_type(SIGNED), Y=y_type(DIVISORS)).like(
            case(op, X=x_type(SIGNED), Y=x_type(DIVISORS))
        )
        for op in ("elementwise_mul", "less_than")
        for x_type, y_type in ((np.int32, np.int64), (np.int64, np.int32))
    ),
    case("elementwise_add", X=X, Y=np.float64(Y), op_device=""),
    case("elementwise_add", X=np.float64(X), Y=Y, op_device=""),
    case("minus", X=X, Y=Y).in_paddle2(),
    *(case(op, X=(CUBE * 2).round(), Y=ROW.round()) for op in COMPARISONS),
    *(case(op, X=(CUBE * 2).round(), Y=f32(0, 1, 2), axis=1).in_paddle2() for op in COMPARISONS),
    case("atan2", X1=X, X2=Y),
    case("where", Condition=X > 0, X=X, Y=Y),
    case("lerp", X=X, Y=Y, Weight=ROW),
    case("equal_all", X=SIGNED, Y=DIVISORS),
    case("sum", X=[X, Y, X]),
    case("clip_by_norm", X=X, max_norm=1.0),
    case("clip_by_norm", X=X, max_norm=100.0),
]
for op in ("isclose", "allclose"):
    CASES += [
        case(op, Input=X, Other=X + Y * 2e-5),
        case(op, Input=X, Other=X + Y, rtol="0.1", atol="0.4"),
        case(op, Input=X, Other=X + Y, Rtol=np.float64([0.3]), Atol=np.float64([0.95])),
        case(op, Input=ODD, Other=ODD, equal_nan=True),
    ]
