"""`_legacy_C_ops` and other inner names that libraries use, in Paddle and in pirjax."""

from itertools import chain

import jax
import numpy as np
import pytest

import pirjax
from tests.compiler.ops.table.detection import BOXES, IMAGE, MAP, NMS, SCORES, VARIANCES, proposing
from tests.helpers import check, f32, i32, normal
from tests.oracle.runner import for_each_selected

pytestmark = pytest.mark.oracle

LEVELS = {"min_level": 2, "max_level": 3, "refer_level": 3, "refer_scale": 10}
SIZES = {"variances": VARIANCES, "aspect_ratios": [0.5, 2.0]}
SPECIAL = f32([0.3, -1.1, 1.125, 1.375, 449, 500, 6e4, 7e4, -1e9, 1e-5, np.inf])


def legacy(name, *inputs, **attrs):
    def call(paddle):
        tensors = [paddle.to_tensor(x) if isinstance(x, np.ndarray) else x for x in inputs]
        return getattr(paddle._legacy_C_ops, name)(*tensors, *chain(*attrs.items()))

    return call


def through(dtype):
    return lambda paddle: paddle.to_tensor(SPECIAL).astype(dtype).astype("float32")


def checksums(paddle):
    x = paddle.to_tensor(normal(2, 3))
    return [(y._md5sum(), int(y._numel())) for y in (x, x.T, x[0, 0], x.astype("bfloat16"), x > 0)]


def copy(paddle):
    x = paddle.to_tensor(normal(2), stop_gradient=False)._copy_to(paddle.CPUPlace(), True)
    return x, x.stop_gradient


def attributes(paddle):
    found = paddle.ParamAttr._to_attr([None, True, False, "w"])
    return [attr and (attr.name, attr.trainable) for attr in found]


def type_names(paddle):
    kinds = paddle.core.VarDesc.VarType
    given = kinds.BF16, kinds.FP16, kinds.FP8_E5M2, paddle.core.DataType.INT8, np.int32, "int64"
    return list(map(paddle.base.data_feeder.convert_dtype, given))


CASES = {
    "anchor_generator": legacy(
        "anchor_generator", MAP, anchor_sizes=[32.0], stride=[8.0, 4.0], offset=0.5, **SIZES
    ),
    "argsort": legacy("argsort", normal(4, 3), axis=0, descending=True),
    "argsort-defaults": legacy("argsort", normal(4, 3)),
    "box_coder": legacy("box_coder", BOXES[:1], f32([VARIANCES]), BOXES, box_normalized=False),
    "box_coder-decode": legacy(
        "box_coder",
        *(BOXES, None, normal(2, 3, 4)),
        code_type="decode_center_size",
        variance=VARIANCES,
    ),
    "distribute_fpn_proposals": legacy(
        "distribute_fpn_proposals", BOXES, i32([2, 1]), 2, 2, pixel_offset=False, **LEVELS
    ),
    "generate_proposals_v2": legacy(
        "generate_proposals_v2",
        *proposing(25, 40),
        pre_nms_topN=5,
        post_nms_topN=2,
        nms_thresh=0.5,
        min_size=2.0,
        eta=1.0,
    ),
    "matrix_nms": legacy("matrix_nms", BOXES[None], SCORES, post_threshold=0.2, **NMS),
    "multiclass_nms3": legacy("multiclass_nms3", BOXES[None], SCORES, None, **NMS),
    "multiclass_nms3-counts": legacy(
        "multiclass_nms3", np.stack([BOXES, BOXES], 1), SCORES[0].T, i32([1, 2]), **NMS
    ),
    "prior_box": legacy("prior_box", MAP, IMAGE, min_sizes=[4.0], max_sizes=[9.0], **SIZES),
    "float8_e4m3fn": through("float8_e4m3fn"),
    "float8_e5m2": through("float8_e5m2"),
    "short permutation": lambda paddle: paddle.to_tensor(normal(2, 3, 4)).transpose([1, 0]),
    "checksums": checksums,
    "copy": copy,
    "attributes": attributes,
    "type names": type_names,
}


def call(paddle, name):
    def plain(x):
        return np.array(x.numpy()) if isinstance(x, paddle.Tensor) else x

    return jax.tree.map(plain, CASES[name](paddle))


@pytest.fixture(scope="module")
def paddles(request):
    return for_each_selected(request, call)


@pytest.mark.parametrize("name", CASES)
def test_case(name, paddles):
    (got, structure), (want, paddles_structure) = map(
        jax.tree.flatten, [call(pirjax, name), paddles[name]]
    )
    assert structure == paddles_structure
    for ours, theirs in zip(got, want):
        if isinstance(theirs, np.ndarray):
            check(ours, theirs)
        else:
            assert ours == theirs
