"""The attributes and edge cases of the ordinary ops that the table leaves out, against Paddle."""

import jax
import numpy as np
import pytest

import pirjax
from pirjax.testing import OpCase
from tests.helpers import check, f32, i32, i64, normal, positive
from tests.oracle.runner import for_each_selected
from tests.oracle.test_op_table import OPAQUE, argument

pytestmark = pytest.mark.oracle

X, CUBE, ONE, EMPTY = normal(3, 4), normal(2, 3, 4), f32(1.5), normal(0, 4)
INTS = i64([[5, -7, 0, 2], [9, 1, -3, 4], [8, -2, 6, 3]])
KINKS = f32([-30, -2, -1, -0.5, 0, 0.5, 1, 2, 30])
SPECIAL = f32([1, np.nan, -np.inf, 3, np.inf, 0])
MASK, ROWS = INTS > 2, np.array([True, False, True])
TWICE = i64([[0, 0, 3], [1, 2, 1]])
FAR, FARTHEST = 2**31 - 1, 2**63 - 1


def case(op, *inputs, **attrs):
    return OpCase(op, inputs, attrs)


def bounds(axes, starts, ends):
    return {"axes": axes, "starts": starts, "ends": ends}


ELEMENTWISE = [
    case("elu", KINKS, alpha=0.3),
    case("celu", KINKS, alpha=2.5),
    case("selu", KINKS, scale=2, alpha=0.5),
    case("softplus", KINKS, beta=2, threshold=1),
    case("mish", KINKS, **{"lambda": 1}),
    case("logsigmoid", 4 * KINKS),
    case("stanh", KINKS, scale_a=2, scale_b=-1),
    case("hardtanh", KINKS, t_min=-1, t_max=0.5),
    case("hardshrink", KINKS, threshold=1),
    case("softshrink", KINKS, threshold=1),
    case("thresholded_relu", KINKS, threshold=0.5, value=-3),
    case("logit", KINKS, eps=0.1),
    case("logit", KINKS, eps=0),
    *(case(op, KINKS) for op in ("lgamma", "log1p", "atanh")),
    case("erfinv", KINKS[2:-2]),
    *(case(op, INTS) for op in ("trunc", "log2", "tan", "expm1")),
    *(case(op, SPECIAL, SPECIAL[::-1].copy()) for op in ("fmax", "fmin", "heaviside", "atan2")),
    case("fmax", INTS, INTS[0]),
    case("atan2", i64([0]), i64([3])),
    case("lerp", X, CUBE, positive(3, 1)),
    case("masked_fill", CUBE, MASK, f32([2])),
    case("isclose", SPECIAL, SPECIAL),
    case("allclose", X, X + 1e-3, atol=1e-4),
    case("equal_all", X, X.ravel()),
    case("equal_all", X, X[:1]),
    case("increment", ONE, value=-0.25),
    case("increment", i32([3]), value=1.75),
    case("scale", INTS, scale=-1.5, bias=2.5, bias_after_scale=False),
    case("pow", INTS, y=2.5),
    case("clip", INTS, min=-2, max=2**62),
]
REDUCING = [
    *(
        case("cumsum", x, axis=0, exclusive=exclusive, reverse=reverse)
        for x, exclusive, reverse in [(X, 1, 0), (INTS, 0, 1), (EMPTY, 1, 1), (ONE, 0, 0)]
    ),
    case("cumsum", CUBE, flatten=True),
    case("cumsum", ONE, flatten=True),
    case("cumprod", INTS, dim=-1),
    case("logsumexp", 100 * CUBE, axis=[0, -1], keepdim=True),
    case("logsumexp", X, reduce_all=True),
    case("amax", INTS),
    *(case("p_norm", f32(INTS), porder=p, axis=0) for p in (0, 1, 2, 0.5, -1, np.inf, -np.inf)),
    case("p_norm", CUBE, asvector=True, keepdim=True),
    case("frobenius_norm", X, axis=[0], keep_dim=True, reduce_all=True),
    *(case("dist", CUBE, X, p=p) for p in (0, 2, -np.inf)),
    case("norm", CUBE, axis=-2, epsilon=0.5),
    case("topk", INTS, k=2, axis=0, largest=False),
    case("topk", SPECIAL, k=3),
    case("topk", SPECIAL, k=6, largest=False),
    case("topk", ONE),
    case("topk", EMPTY, k=2),
    case("kthvalue", CUBE, k=3, axis=1, keepdim=True),
    case("kthvalue", ONE),
    case("searchsorted", np.sort(INTS), INTS[:, :2], out_int32=True, right=True),
]
MATRICES = [
    case("tril", CUBE, diagonal=-1),
    case("triu", MASK, diagonal=2),
    case("eye", num_rows=3, dtype="int32"),
    case("diagonal", CUBE, offset=1, axis1=-1, axis2=0),
    case("trace", CUBE, offset=-1, axis1=1, axis2=2),
    case("diag", INTS, offset=-1),
    case("diag", INTS[0], offset=-2, padding_value=7),
    case("dot", INTS[0], INTS[1]),
    case("addmm", normal(3, 1), X, normal(4, 2), beta=0.5, alpha=-1),
    case("inverse", normal(2, 3, 3, dtype=np.float64)),
    case("einsum", [CUBE, X], equation="bij,kj->bik"),
    case("einsum", [normal(2, 3, 3)], equation="bii->ib"),
    case("einsum", [normal(2, 5, 4), CUBE], equation="bij,bkj->kb"),
    case("einsum", [X, normal(3, 1)], equation="ij,ij->"),
]
CREATING = [
    case("linspace", i32([0]), i32([10]), i32([7]), dtype="int32"),
    case("linspace", ONE, f32(-4), i32(1), dtype="float64"),
    case("linspace", f32([0.1]), f32([9.7]), i32([49]), dtype="float32"),
    case("full_batch_size_like", X, shape=[2, 1], dtype="float32", value=0.5, output_dim_idx=1),
    case("is_empty", EMPTY),
    case("sequence_mask", TWICE, max_len=2, out_dtype="float32"),
    case("sequence_mask", i32([2, 5]), out_dtype="bool"),
    case("meshgrid", [INTS[0], i64(3), INTS[1, :2]]),
    case("expand_as", X, None, target_shape=[2, 3, 4]),
    case("expand", X, shape=[2, -1, -1]),
    case("expand", ONE, shape=[1]),
    case("tile", X, repeat_times=[2]),
    case("repeat_interleave", X, repeats=2, axis=-2, output_size=6),
    case("repeat_interleave_with_tensor_index", X, i32([0, 2, 1]), axis=0, output_size=3),
    case("roll", X, shifts=[-14]),
    case("roll", X, shifts=[1, 2], axis=[1, -1]),
    case("flip", CUBE, axis=[0, 2]),
    case("unstack", CUBE, axis=-1, num=4),
    case("unbind", CUBE, axis=-2),
    case("reshape", CUBE, shape=[0, -1, 0]),
    case("squeeze", normal(1, 3, 1), axis=[0, 1]),
    case("squeeze", f32([2]), axis=[0]),
]
INDEXING = [
    case("slice", X, **bounds([0, 1], [1, -FAR], [FARTHEST, FAR]), infer_flags=[1, 1]),
    case("slice", X[0], **bounds([0], [-1], [FARTHEST]), infer_flags=[1], decrease_axis=[0]),
    *(
        case("strided_slice", X, **bounds([1], [start], [end]), strides=[step])
        for start, end, step in [(FAR, -FAR - 1, -1), (3, 0, -2), (-1, -5, -1), (1, FARTHEST, 2)]
    ),
    case("set_value", X, **bounds([1], [3], [0]), steps=[-2], shape=[1], values=[np.inf]),
    case("set_value", MASK, **bounds([0], [-1], [FAR]), steps=[1], shape=[1], values=[1]),
    case("crop", CUBE, shape=[-1, 2, 1], offsets=[0, 1, 3]),
    case("gather", X, i32([[2], [0]]), axis=1),
    case("gather", X, i64(1), axis=1),
    case("index_select", CUBE, i32([[1], [1]]), axis=-1),
    case("take_along_axis", X, TWICE - 1, axis=1),
    case("scatter", X, i64([2, 0, 2]), CUBE[0], overwrite=False),
    case("scatter", X, i32([[-1], [0]]), CUBE[0]),
    case("scatter", X, i64(1), CUBE[0, 0]),
    case("scatter_nd_add", INTS, i64([[-1], [2]]), INTS[:2]),
    case("scatter_nd_add", X, np.zeros((2, 0), np.int64), CUBE),
    case("index_add", X, i32([2, 0, 2]), CUBE[0]),
    *(
        case("put_along_axis", X, TWICE, normal(2, 3), axis=1, reduce=how, include_self=includes)
        for how in ("assign", "add", "multiply", "mean", "amax", "amin")
        for includes in (True, False)
    ),
    case("put_along_axis", INTS, TWICE, -INTS, axis=1, reduce="mean"),
    case("index_put", X, [MASK], f32([2]), accumulate=True),
    case("index_put", X, [ROWS], normal(2, 4)),
    case("index_put", X, [ROWS], normal(4)),
    case("index_put", X, [ROWS, i64([3, 1])], normal(2)),
    case("index_put", X, [ROWS, i64([3])], ONE),
    case("index_put", CUBE, [i64([[1], [0]]), ROWS], normal(2, 1, 4)),
    case("index_put", X, [ROWS, MASK[0]], ONE),
]
CASES = {
    f"{row.op}-{number}": row
    for number, row in enumerate([*ELEMENTWISE, *REDUCING, *MATRICES, *CREATING, *INDEXING])
}


def call(paddle, name):
    row = CASES[name]
    operands = jax.tree.map(paddle.to_tensor, row.operands)
    attrs = [argument(paddle, row, attr) for attr in row.opdef.attrs]
    result = getattr(paddle._C_ops, row.op)(*operands, *attrs)
    if isinstance(result, tuple):
        result = [r for r, slot in zip(result, row.opdef.results) if slot.name not in OPAQUE]
    return [np.array(tensor.numpy()) for tensor in jax.tree.leaves(result)]


@pytest.fixture(scope="module")
def paddles(request):
    return for_each_selected(request, call)


@pytest.mark.parametrize("name", CASES)
def test_case(name, paddles):
    check(call(pirjax, name), paddles[name])
