"""Rows for the ops that pad, weigh, move and sample the pixels of images."""

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, normal

IMAGES, VOLUMES = normal(2, 4, 2, 3), normal(1, 2, 2, 3, 4)
WEIGHTS = [normal(4), normal(4, seed=1)]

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
]
