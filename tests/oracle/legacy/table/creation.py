import numpy as np

from tests.compiler.formats.descs import Typed
from tests.oracle.legacy.case import (
    BOOL,
    FLOAT32,
    FLOAT64,
    INT32,
    INT64,
    Lod,
    Named,
    Scalars,
    case,
    each_i32,
    f32,
    i32,
    i64,
    real,
    unit,
)

X, DROPOUT, ANY = real(2, 3), "dropout Out Mask~", (-np.inf, np.inf)
SHAPES = [
    {"shape": [2, 3]},
    {"shape": [2, 3], "ShapeTensorList": each_i32(4, 1)},
    {"ShapeTensor": i32(3, 2), "ShapeTensorList": each_i32(4, 1)},
]
BATCH = {"Input": X, "shape": [4, -1], "input_dim_idx": 1, "output_dim_idx": 1}

CASES = [
    case("fill_constant"),
    case("fill_constant", shape=[1], place_type=0),
    *(case("fill_constant", value=1.5, **shape) for shape in SHAPES),
    case("fill_constant", shape=[2], value=1.0, str_value="2.5"),
    case("fill_constant", shape=[1], dtype=INT64, value=1.0, str_value=str(2**40 + 1)),
    case("fill_constant", shape=[1], dtype=INT32, value=3.0, str_value="3.0"),
    case("fill_constant", shape=[1], dtype=INT32, value=-2.7),
    case("fill_constant", shape=[1], dtype=FLOAT64, value=0.1, str_value="0.1"),
    case("fill_constant", shape=[1], dtype=BOOL, value=1.0, str_value="1.0"),
    *(case("fill_constant", shape=[1], str_value=text) for text in ("inf", "-inf", "nan", "1e-3")),
    case("fill_constant", ValueTensor=f32(4), shape=[2], value=1.0, str_value="2"),
    case("fill_constant", ValueTensor=i32(4), ShapeTensor=i64(2, 1), dtype=INT64),
    case("fill_constant", ShapeTensorList=[i32(2)], dtype=INT64, str_value="7"),
    case("fill_any_like", X=X),
    case("fill_any_like", X=X, value=3.0, dtype=INT64),
    case("fill_any_like", X=X, value=Named(f32(3))),
    case("fill_any", X=X, value=3.0),
    case("fill_zeros_like", X=i32(1, 2)).in_paddle2(),
    case("fill_zeros_like2", X=X, dtype=FLOAT32).in_paddle2(),
    case("fill_constant_batch_size_like", Input=X, shape=[-1, 4]),
    case("fill_constant_batch_size_like", Input=Lod(real(3, 1), [1, 2]), shape=[-1, 4]),
    case("fill_constant_batch_size_like", **BATCH, dtype=INT64, value=2.0),
    case("fill_constant_batch_size_like", **BATCH, value=2.0, str_value="3.5"),
    case("assign_value", shape=[2, 1], dtype=FLOAT32, fp32_values=[1.5, 2.0]),
    case("assign_value", shape=[2], dtype=INT32, int32_values=[1, 2]),
    case("assign_value", shape=[1], dtype=INT64, int64_values=Typed("longs", [2**40 + 1])),
    case("assign_value", shape=[2], dtype=BOOL, bool_values=[1, 0]).in_paddle2(),
    case(
        "assign_value", shape=[1], dtype=FLOAT64, fp64_values=Typed("doubles", [0.1])
    ).in_paddle2(),
    case("assign_value", shape=[2], dtype=INT64, values=Scalars([1, 2**40 + 1])),
    case("range", Start=i32(1), End=i32(8), Step=i32(3)),
    case("range", Start=f32(1), End=f32(0), Step=f32(-0.25)),
    case("linspace", Start=f32(1), Stop=f32(2), Num=i32(5), dtype=FLOAT32),
    case("linspace", Start=f32(0), Stop=f32(8), Num=i32(3), dtype=INT64),
    case("eye", num_rows=2),
    case("eye", num_rows=2, num_columns=3, dtype=INT32),
    case("eye", num_rows=Named(i32(3)), num_columns=Named(i32(2))),
    *(case(op, Input=X) for op in ("shape", "size")),
    case("is_empty", X=X),
    *(case("empty", dtype=INT32, **shape).within(*ANY) for shape in SHAPES),
    *(case("randint", low=3, high=6, **shape).within(3, 5) for shape in SHAPES),
    case("randint", low=3, high=6, shape=[9], dtype=INT32, seed=1).within(3, 5),
    case("randperm", n=5).within(0, 4),
    case("randperm", n=5, dtype=INT32, seed=1).within(0, 4),
    *(case("uniform_random", **shape).within(-1, 1) for shape in SHAPES),
    case("uniform_random", shape=[9], min=3.0, max=4.0, seed=1, dtype=FLOAT64).within(3, 4),
    case("uniform_random", shape=[9], min=Named(f32(3)), max=Named(f32(4))).within(3, 4),
    case("uniform_random_batch_size_like", Input=X, shape=[-1, 4]).within(-1, 1),
    case("uniform_random_batch_size_like", **BATCH, min=3.0, max=4.0, seed=1, dtype=FLOAT64).within(
        3, 4
    ),
    *(case("gaussian_random", **shape).within(-6, 6) for shape in SHAPES),
    case("gaussian_random", shape=[9], mean=9.0, std=0.1, seed=1, dtype=FLOAT64).within(8, 10),
    case("gaussian_random_batch_size_like", **BATCH, mean=9.0, std=0.1)
    .like(case("gaussian_random", shape=[4, 3], mean=9.0, std=0.1))
    .within(8, 10),
    case("truncated_gaussian_random", shape=[99]).within(-2, 2),
    case("truncated_gaussian_random", shape=[99], mean=9.0, std=0.1, seed=1, dtype=FLOAT64)
    .in_paddle2()
    .within(8.8, 9.2),
    case("truncated_gaussian_random", shape=[99], a=0.0, b=1.0).within(0, 1),
    case("bernoulli", X=f32(0, 1, 1)),
    case("multinomial", X=f32((0, 1), (1, 0))),
    case("multinomial", X=f32(0, 1), num_samples=3, replacement=True),
    case("multinomial", X=unit(2, 4), num_samples=Named(i32(2))).within(0, 3),
    case(DROPOUT, X=X, is_test=True),
    case(DROPOUT, X=X, is_test=True, dropout_prob=0.2, dropout_implementation="upscale_in_train"),
    case(DROPOUT, X=X, is_test=True, dropout_prob=Named(f32(0.25))),
    case("dropout Out Mask", X=X, dropout_prob=0.0),
    case(DROPOUT, X=unit(4, 9), Seed=i32(3)).within(0, 1),
    case(DROPOUT, X=unit(4, 9), fix_seed=True, seed=3).within(0, 1),
]
