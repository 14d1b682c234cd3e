import numpy as np

from tests.oracle.legacy.case import (
    FLOAT32,
    FLOAT64,
    INT32,
    INT64,
    Named,
    case,
    f32,
    i32,
    known,
    real,
    unit,
)

X, CUBE, SQUARE, ROW = real(2, 3), real(2, 3, 4), real(3, 3), real(3)
TOP_K, TOP_K2 = "top_k Out Indices", "top_k_v2 Out Indices"

CASES = [
    case("reduce_sum", X=CUBE, dim=[]),
    case("reduce_sum", X=CUBE, dim=Named(known(1, 2))),
    case("reduce_sum", X=CUBE, dim=Named([known(0), known(2)])),
    case("reduce_sum", X=CUBE, in_dtype=FLOAT32, out_dtype=FLOAT64),
    case("reduce_sum", X=np.int32(CUBE * 3)),
    case("reduce_sum", X=np.int32(CUBE * 3), in_dtype=INT32, out_dtype=INT64),
    case("reduce_sum", X=CUBE > 0),
    case("logsumexp", X=CUBE),
    case("logsumexp", X=CUBE, axis=[1, 2], keepdim=True),
    case("logsumexp", X=CUBE, axis=[0], reduce_all=True).in_paddle2(),
    *(case(op, X=CUBE) for op in ("mean", "p_norm", "squared_l2_norm", "l1_norm", "cumsum")),
    case("p_norm", X=CUBE, porder=3.0, axis=1, keepdim=True, epsilon=0.1),
    case("p_norm", X=CUBE, asvector=True),
    case("norm Out Norm", X=CUBE, axis=1),
    case("norm Out Norm~", X=CUBE, axis=-1, epsilon=0.5, is_test=True),
    case("dist", X=X, Y=ROW),
    case("dist", X=X, Y=ROW, p=1.0),
    case("cumsum", X=CUBE, axis=1, exclusive=True, reverse=True),
    case("cumsum", X=CUBE, flatten=True),
    case("cumsum", X=CUBE, axis=Named(known(1))),
    case("cumsum", X=i32(1, 2, 3)),
    case("cumprod", X=CUBE, dim=1),
    case("cumprod", X=CUBE, dim=1, exclusive=True, reverse=True),
    case("argsort Out Indices", X=CUBE),
    case("argsort Out Indices", X=CUBE, axis=1, descending=True, stable=True),
    case("kthvalue Out Indices", X=CUBE),
    case("kthvalue Out Indices", X=CUBE, k=2, axis=1, keepdim=True),
    case("searchsorted", SortedSequence=f32(1, 2, 3), Values=f32(2, 0)),
    case("searchsorted", SortedSequence=f32(1, 2, 3), Values=f32(2, 0), right=True, out_int32=True),
    *(case(op, X=CUBE) for op in (TOP_K, TOP_K2)),
    *(case(op, X=CUBE, k=2) for op in (TOP_K, TOP_K2)),
    *(case(op, X=CUBE, K=i32(3), k=2) for op in (TOP_K, TOP_K2)),
    case(TOP_K2, X=CUBE, k=2, axis=1, largest=False, sorted=True),
    case("bmm", X=CUBE, Y=real(2, 4, 2)),
    case("dot", X=X, Y=unit(2, 3)),
    case("mv", X=X, Vec=ROW),
    case("addmm", Input=unit(2, 3), X=X, Y=SQUARE),
    case("addmm", Input=unit(2, 3), X=X, Y=SQUARE, Alpha=2.0, Beta=0.5),
    case("diag_v2", X=SQUARE),
    case("diag_v2", X=ROW, offset=1, padding_value=7.0),
    case("matmul_v2", X=CUBE, Y=real(4)),
    case("matmul_v2", X=CUBE, Y=X, trans_x=True, trans_y=True),
    case("matmul", X=X, Y=SQUARE),
    case("matmul", X=CUBE, Y=X, transpose_X=True, transpose_Y=True, alpha=0.5),
    case("matmul", X=X, Y=ROW),
    case("matmul", X=ROW, Y=CUBE),
    case("matmul", X=ROW, Y=ROW).in_paddle2(),
    case("mul", X=CUBE, Y=real(12, 2)),
    case("mul", X=CUBE, Y=real(4, 2, 3), x_num_col_dims=2),
    case("mul", X=CUBE, Y=real(3, 4, 2), y_num_col_dims=2),
    case("mul", X=CUBE, Y=real(6, 2, 2, 2), y_num_col_dims=2),
    case("fc", Input=CUBE, W=real(12, 3)),
    case("fc", Input=CUBE, W=real(4, 3), Bias=ROW, in_num_col_dims=2, activation_type="relu"),
    case("fc", Input=X, W=SQUARE, Bias=real(1, 3)),
    case("einsum Out InnerCache*2~ XShape*2~", Operands=[X, CUBE], equation="ij,ijk->ik"),
    *(case(op, Input=CUBE) for op in ("trace", "diagonal")),
    *(case(op, Input=CUBE, offset=1, axis1=1, axis2=2) for op in ("trace", "diagonal")),
    case("inverse Output", Input=SQUARE),
    case("cos_sim Out XNorm~ YNorm~", X=f32((3, 4), (1, 0)), Y=f32((0, 2))).gives(f32([0.8], [0])),
]
for name in ("sum", "mean", "prod", "max", "min", "amax", "amin", "all", "any", ""):
    op = f"reduce_{name}" if name else "frobenius_norm"
    x = {"all": CUBE > -1.5, "any": CUBE > 1.5}.get(name, CUBE)
    whole = case(op, X=x, dim=[0], reduce_all=True)
    if name in ("amax", "amin"):  # These two have come to ignore `reduce_all`.
        whole = whole.like(case(op, X=x, dim=[0, 1, 2]))
    CASES += [
        case(op, X=x),
        case(op, X=x, dim=[-1, 1], keep_dim=True),
        whole,
    ]
for op in ("arg_max", "arg_min"):
    CASES += [
        case(op, X=CUBE, axis=1),
        case(op, X=CUBE, axis=-1, keepdims=True, dtype=INT32),
        case(op, X=CUBE, axis=0, flatten=True),
        case(op, X=CUBE, axis=Named(known(1))),
        case(op, X=CUBE, axis=1, dtype=-1).in_paddle2(),
    ]
