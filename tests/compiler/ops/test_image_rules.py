"""The image ops' rules: their messages, and sizes that are scaled."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax.errors import PirjaxError
from pirjax.testing import OpCase
from pirjax.testing.case import as_tensors
from tests.helpers import i32, normal

IMAGES, VOLUMES = normal(2, 4, 3, 5), normal(1, 2, 2, 3, 4)
PATCHES = {"kernel_sizes": [2, 2], "strides": [1, 1], "paddings": [0] * 4, "dilations": [1, 1]}
UNPOOL = {"ksize": [2, 2], "strides": [2, 2], "padding": [0, 0], "output_size": [2, 2]}
ERRORS = [
    ("linear_interp", [IMAGES], {"interp_method": "linear"}, "must have rank 3, not 4"),
    ("bilinear_interp", [IMAGES], {"scale": [2, 2, 2]}, "scale must be 1 or 2 positive numbers"),
    ("interp_antialias", [IMAGES], {"interp_method": "nearest"}, "is bilinear or bicubic"),
    ("pad", [IMAGES], {"paddings": [1, 1]}, "paddings must be 8 sizes"),
    ("pad3d", [VOLUMES], {"paddings": [4] + [0] * 5, "mode": "reflect"}, "reflect 3 elements"),
    ("prelu", [IMAGES, normal(3)], {"mode": "channel"}, "alpha has 3 elements, but x needs 4"),
    ("affine_channel", [normal(4)] * 3, {}, "must have a batch and channels"),
    ("maxout", [IMAGES], {"groups": 3}, "4 channels cannot form 3 equal groups"),
    ("pixel_shuffle", [IMAGES], {"upscale_factor": 3}, "do not fill blocks of 9 pixels"),
    ("pixel_unshuffle", [IMAGES], {"downscale_factor": 3}, "5 is not a multiple of 3"),
    ("temporal_shift", [IMAGES], {"seg_num": 3}, "2 frames do not fill clips of 3"),
    ("temporal_shift", [IMAGES], {"seg_num": 2, "shift_ratio": 0.6}, "between 0 and 0.5"),
    ("lrn", [IMAGES], {"n": 4}, "n must be positive and odd"),
    ("lp_pool2d", [IMAGES], {"kernel_size": [2, 2]}, "norm_type must not be 0"),
    ("unpool", [normal(1, 1, 1, 1), i32([[[[4]]]])], UNPOOL, "index 4 is out of range"),
    ("fold", [normal(1, 4, 3)], {"output_sizes": [3, 3], **PATCHES}, "the output has 4 windows"),
    ("grid_sample", [IMAGES, normal(2, 1, 1, 3)], {}, "have 3 coordinates, but x needs 2"),
    ("affine_grid", [normal(1, 2, 3)], {"output_shape": [1] * 5}, "have 2 rows, but need 3"),
    ("deformable_conv", [IMAGES, IMAGES, normal(1, 4, 1, 1)], {}, "axis 1 of offset has size 4"),
]


@pytest.mark.parametrize(("op", "inputs", "attrs", "message"), ERRORS, ids=[e[0] for e in ERRORS])
def test_message(op, inputs, attrs, message):
    case = OpCase(op, inputs, attrs)
    with pytest.raises(PirjaxError, match=message):
        case.call(*as_tensors(case.operands))


@pytest.mark.parametrize("scale", [0.29, 1 / 3])
def test_an_open_size_is_scaled_as_a_fixed_one_is(scale):
    def resize(x):
        return paddle.nn.functional.interpolate(x, scale_factor=scale)

    program = paddle.jit.trace(resize, paddle.static.InputSpec([1, 1, None, None]))
    assert paddle.testing.check_shapes(program, np.zeros((1, 1, 30, 100), np.float32))
