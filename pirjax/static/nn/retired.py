"""The functions that Paddle 3 cannot put in a program. Each says what to use instead."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NoReturn

from pirjax.errors import RetiredError

_PADDED = "on a padded batch, with a mask from paddle.nn.functional.sequence_mask"
_REPLACEMENTS = {
    "bilinear_tensor_product": "paddle.nn.Bilinear",
    "deform_conv2d": "paddle.vision.ops.DeformConv2D",
    "embedding": "paddle.nn.Embedding",
    "nce": "paddle.nn.HSigmoidLoss or paddle.nn.AdaptiveLogSoftmaxWithLoss",
    "prelu": "paddle.nn.PReLU",
    "row_conv": "paddle.nn.Conv1D with a group for each channel",
    "sequence_conv": f"paddle.nn.Conv1D {_PADDED}",
    "sequence_expand": "paddle.repeat_interleave",
    "sequence_first_step": "x[:, 0] on a padded batch",
    "sequence_last_step": "paddle.take_along_axis on a padded batch",
    "sequence_pad": "paddle.nn.functional.pad on each sequence, and then paddle.stack",
    "sequence_pool": f"paddle.sum or paddle.max {_PADDED}",
    "sequence_softmax": f"paddle.nn.functional.softmax {_PADDED}",
    "sparse_embedding": "paddle.nn.Embedding",
}


def _refusing(name: str) -> Callable[..., NoReturn]:
    def refuse(*args: Any, **kwargs: Any) -> NoReturn:
        raise RetiredError(f"Paddle 3 retired static.nn.{name}", hint=f"use {_REPLACEMENTS[name]}")

    refuse.__name__ = refuse.__qualname__ = name
    return refuse


RETIRED = {name: _refusing(name) for name in _REPLACEMENTS}
