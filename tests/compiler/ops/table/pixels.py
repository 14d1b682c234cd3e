"""Rows for the ops that pad, weigh, move and sample the pixels of images."""

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, normal

IMAGES, VOLUMES = normal(2, 4, 2, 3), normal(1, 2, 2, 3, 4)
WEIGHTS = [normal(4), normal(4, seed=1)]
SIX = normal(1, 6, 1, 2)
RUNS, BLOCKS = (
    f32([[[[1, 2]], [[3, 4]], [[5, 6]], [[7, 8]]]]),
    f32([[[[1, 3, 2, 4], [5, 7, 6, 8]]]]),
)
PATCHES = {"kernel_sizes": [2, 2], "strides": [1, 1], "paddings": [0] * 4, "dilations": [1, 1]}

ROWS = [
    Row(
        "pad",
        [normal(2, 3)],
        {"paddings": [1, 0, 2, 1], "pad_value": 1.5},
        lambda x: np.pad(x, [(1, 0), (2, 1)], constant_values=1.5),
    ),
    Row(
        "pad3d",
        [VOLUMES],
        {"paddings": [3, 1, 0, 2, 1, 0], "mode": "reflect"},
        lambda x: np.pad(x, [(0, 0), (0, 0), (1, 0), (0, 2), (3, 1)], "reflect"),
    ),
    Row(
        "pad3d",
        [VOLUMES],
        {"paddings": [1, 0, 0, 2, 0, 0], "pad_value": 2, "data_format": "NDHWC"},
        lambda x: np.pad(x, [(0, 0), (0, 0), (0, 2), (1, 0), (0, 0)], constant_values=2),
        label="constant",
    ),
    Row(
        "affine_channel",
        [IMAGES, *WEIGHTS],
        {"data_layout": "NCHW"},
        lambda x, scale, bias: x * scale[:, None, None] + bias[:, None, None],
    ),
    Row(
        "prelu",
        [f32([[[-2, 3], [5, -4]]]), f32([0.5, -2])],
        {"mode": "channel"},
        f32([[[-1, 3], [5, 8]]]),
    ),
    Row("maxout", [IMAGES], {"groups": 2}, lambda x: np.maximum(x[:, ::2], x[:, 1::2])),
    Row("channel_shuffle", [SIX], {"groups": 2}, SIX[:, [0, 3, 1, 4, 2, 5]]),
    Row("shuffle_channel", [SIX], {"group": 3}, SIX[:, [0, 2, 4, 1, 3, 5]]),
    Row("pixel_shuffle", [RUNS], {"upscale_factor": 2}, BLOCKS),
    Row("pixel_unshuffle", [BLOCKS], {"downscale_factor": 2}, RUNS),
    Row(
        "temporal_shift",
        [f32([[1, 2, 3, 4], [5, 6, 7, 8]])[..., None, None]],
        {"seg_num": 2},
        f32([[0, 6, 3, 4], [1, 0, 7, 8]])[..., None, None],
    ),
    Row("unfold", [BLOCKS], PATCHES, f32([[[1, 3, 2], [3, 2, 4], [5, 7, 6], [7, 6, 8]]])),
    Row(
        "fold",
        [f32([[[1, 2], [3, 4], [5, 6], [7, 8]]])],
        {"output_sizes": [2, 3], **PATCHES},
        f32([[[[1, 5, 4], [5, 13, 8]]]]),
    ),
    Row(
        "grid_sample",
        [f32([[[[0, 4, 8], [2, 6, 20]]]]), f32([[[[-0.75, 0.5], [0.5, 0], [1.5, -0.5]]]])],
        want=f32([[[[2.5, 9.5, 5.5]]]]),
    ),
    Row(
        "affine_grid",
        [f32([[[2, 1, 0], [0, 3, 1]]])],
        {"output_shape": [1, 1, 2, 3]},
        f32([[[[-3, -2], [-1, -2], [1, -2]], [[-1, 4], [1, 4], [3, 4]]]]),
    ),
    Row(
        "deformable_conv",
        [
            f32([[[[4, 8]]]]),
            f32([0.5, 0.25, -0.25, 0.5]).reshape(1, 4, 1, 1),
            f32([[[[2, 10]]]]),
            f32([1, 0.5]).reshape(1, 2, 1, 1),
        ],
        {"im2col_step": 1},
        f32([[[[2 * 2.5 + 10 * 0.5 * 3]]]]),
    ),
]

GRADIENT_NOT_COMPARED = {"shuffle_channel": "Paddle shuffles the gradient again, not back"}
