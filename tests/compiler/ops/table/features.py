"""Rows for fractional pooling, the norms without a mean, and YOLO's loss."""

import numpy as np

from pirjax.testing import OpCase as Row
from tests.helpers import f32, i32, normal

SIGNAL = f32([2, 4, 3, 1, 5, 2.5, 3.5])
MATRIX = f32([[3, 1], [1, 2], [0.5, 1]])
HEAD = normal(1, 6, 2, 2)


def root_mean_square(x, scale):
    inverse = ((x * x).mean(-1) + 1e-5) ** -0.5
    return x * inverse[:, None] * scale, inverse


def yolo_loss(x, *_):
    """The one true box is twice as wide as its anchor, and in the middle of the top right cell."""
    cell, softplus = x[0, :, 0, 1], lambda logits: np.logaddexp(0, logits)
    placement = softplus(cell[:2]) - cell[:2] / 2 + abs(cell[2:4] - np.log(f32([2, 1])))
    presence = softplus(x[0, 4]).sum() - cell[4]
    return f32([placement.sum() * (2 - 0.5 * 0.25) + presence + softplus(-cell[5])])


ROWS = [
    Row(
        "fractional_max_pool2d",
        [SIGNAL.reshape(1, 1, 1, 7)],
        {"output_size": [1, 5], "random_u": 0.3},
        (f32([[[[2, 4, 1, 5, 3.5]]]]), i32([[[[0, 1, 3, 4, 6]]]])),
    ),
    Row(
        "fractional_max_pool3d",
        [SIGNAL.reshape(1, 1, 7, 1, 1)],
        {"output_size": [3, 1, 1], "kernel_size": [2, 0, 0], "random_u": 0.5},
        f32([4, 3, 3.5]).reshape(1, 1, 3, 1, 1),
    ),
    *(
        Row(
            f"fractional_max_pool{rank}d_grad",
            [x.reshape(*[1] * (rank + 1), -1) for x in (SIGNAL[:3], i32([1, 1]), f32([2, 3]))],
            want=f32([0, 5, 0]).reshape(*[1] * (rank + 1), 3),
        )
        for rank in (2, 3)
    ),
    Row("rms_norm", [normal(2, 3), normal(3)], {"normalized_shape": [3]}, root_mean_square),
    Row(
        "spectral_norm",
        [MATRIX, f32([1, 0, 0]), f32([0, 1])],
        {"power_iters": 12},
        MATRIX / np.linalg.norm(MATRIX, 2),
    ),
    Row(
        "yolo_loss",
        [HEAD, f32([[[0.75, 0.25, 0.5, 0.25]]]), i32([[0]])],
        {"anchors": [16, 16], "anchor_mask": [0], "ignore_thresh": 1, "use_label_smooth": False},
        yolo_loss,
    ),
]

NOT_COMPARED = {
    "rms_norm": "Paddle has no kernel for it on a CPU",
    **{f"fractional_max_pool{n}d_grad": "Paddle has no function for it" for n in (2, 3)},
}
GRADIENT_NOT_COMPARED = {"spectral_norm": "Paddle's gradient has only the Jacobian's diagonal"}
