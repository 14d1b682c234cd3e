"""The steps that a model's file may name. Their arguments have the names that the file uses.

Paddle's libraries give one name different meanings, so each section of a file has its own table.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from pirjax.cli.preprocessing.arguments import (
    AxisOrder,
    Backend,
    ColourOrder,
    Divisors,
    Flag,
    Interpolation,
    Limit,
    NormType,
    Number,
    Pair,
    PerChannel,
    Size,
    Stride,
    Three,
    Triple,
)
from pirjax.cli.preprocessing.sample import Sample, checked_size
from pirjax.errors import FormatError, ShapeError
from pirjax.vision.image import opencv
from pirjax.vision.transforms import functional as F

Steps: TypeAlias = dict[str, Callable[..., Sample] | None]
"""None stands for a step that concerns only the labels of training data."""

_IMAGENET_MEAN, _IMAGENET_STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
_TEXT_STRIDE = 32
_WIDEST_LINE = 3200


def _round_up(size: float, step: int) -> int:
    return math.ceil(size / step) * step


def _fitted(sample: Sample, sides: tuple[int, int]) -> tuple[int, int]:
    """The image's size, scaled so that its longer and its shorter side both fit."""
    factor = min(max(sides) / max(sample.size), min(sides) / min(sample.size))
    return round(sample.size[0] * factor), round(sample.size[1] * factor)


def to_channels_first(sample: Sample) -> Sample:
    return replace(sample, channels_first=True)


# PaddleOCR and PaddleClas


def decode(
    sample: Sample,
    img_mode: ColourOrder = "RGB",
    to_rgb: Flag = True,
    channel_first: Flag = False,
) -> Sample:
    pixels = sample.pixels if img_mode == "RGB" and to_rgb else sample.pixels[..., ::-1]
    return replace(sample, pixels=pixels, channels_first=channel_first)


def normalize(
    sample: Sample,
    scale: Number = 1 / 255,
    mean: PerChannel = _IMAGENET_MEAN,
    std: Divisors = _IMAGENET_STD,
    order: AxisOrder = "",
    channel_num: Three = 3,
) -> Sample:
    """`order` and `channel_num` describe the image at this step, which a sample knows itself."""
    return sample.normalize(scale, mean, std)


def resize_for_classes(
    sample: Sample,
    size: Pair | None = None,
    resize_short: Size | None = None,
    interpolation: Interpolation = "bilinear",
    backend: Backend = "cv2",
) -> Sample:
    """`size` is a width and a height."""
    if resize_short:
        factor = resize_short / min(sample.size)
        return sample.rescale(factor, interpolation, pillow=backend == "pil")
    if size is None:
        raise FormatError("either `size` or `resize_short` is needed")
    return sample.resize(size[1], size[0], interpolation, pillow=backend == "pil")


def crop_centre(sample: Sample, size: Pair = (224, 224)) -> Sample:
    """`size` is a width and a height. Unlike `center_crop`, this rounds the margins down."""
    (width, height), (rows, columns) = size, sample.size
    if rows < height or columns < width:
        raise ShapeError(f"an image of {rows}x{columns} cannot be cropped to {height}x{width}")
    top, left = (rows - height) // 2, (columns - width) // 2
    return sample.with_pixels(F.crop(sample.pixels, top, left, height, width))


def resize_page(
    sample: Sample,
    image_shape: Pair | None = None,
    keep_ratio: Flag = False,
    limit_side_len: Size | None = None,
    limit_type: Limit | None = None,
    resize_long: Size | None = None,
    max_side_limit: Size = 4000,
) -> Sample:
    """To `image_shape`, or else to multiples of 32, with a limit on the longer or shorter side."""
    if sum(sample.size) < 2 * _TEXT_STRIDE:
        sample = sample.pad(max(sample.size[0], _TEXT_STRIDE), max(sample.size[1], _TEXT_STRIDE))
    if image_shape:
        (height, width), (rows, columns) = image_shape, sample.size
        width = _round_up(columns * height / rows, _TEXT_STRIDE) if keep_ratio else width
        return sample.resize(height, width)
    limit = limit_side_len or resize_long or 736
    factor = {
        "min": max(limit / min(sample.size), 1),
        "max": min(limit / max(sample.size), 1),
        "resize_long": limit / max(sample.size),
    }[limit_type or ("max" if resize_long and not limit_side_len else "min")]
    sides = [int(side * factor) for side in sample.size]
    if max(sides) > max_side_limit:
        sides = [int(side * (max_side_limit / max(sides))) for side in sides]
    height, width = (max(round(side / _TEXT_STRIDE), 1) * _TEXT_STRIDE for side in sides)
    return sample.resize(height, width)


def resize_line(sample: Sample, image_shape: Triple, eval_mode: Flag = True) -> Sample:
    """The width in `image_shape` is the least. `eval_mode` matters only to data for training."""
    (channels, height, least), (rows, columns) = image_shape, sample.size
    width = min(int(height * max(least / height, columns / rows)), _WIDEST_LINE)
    return resize_word(sample, (channels, height, width))


def resize_word(sample: Sample, image_shape: Triple) -> Sample:
    """To the height in `image_shape`, with values from -1 to 1, and padded to the width."""
    (channels, height, width), (rows, columns) = image_shape, sample.size
    if channels != 3:
        raise FormatError(f"`image_shape` must have 3 channels, not {channels}")
    sample = sample.resize(height, min(math.ceil(height * (columns / rows)), width))
    return to_channels_first(sample.normalize(1 / 255, [0.5], [0.5]).pad(height, width))


def resize_table(sample: Sample, max_len: Size = 488, resize_bboxes: Flag = True) -> Sample:
    """`resize_bboxes` concerns the labels."""
    return sample.rescale(max_len / max(sample.size))


def pad_table(sample: Sample, size: Pair = (488, 488), pad_value: PerChannel = (0,)) -> Sample:
    return sample.pad(*size, pad_value)


# PaddleDetection


def resize_for_boxes(
    sample: Sample, target_size: Pair, keep_ratio: Flag = False, interp: Interpolation = "bicubic"
) -> Sample:
    """`target_size` is a height and a width."""
    return sample.resize(*(_fitted(sample, target_size) if keep_ratio else target_size), interp)


def normalize_for_boxes(
    sample: Sample,
    mean: PerChannel = _IMAGENET_MEAN,
    std: Divisors = _IMAGENET_STD,
    is_scale: Flag = True,
    norm_type: NormType = "mean_std",
) -> Sample:
    mean, std = (mean, std) if norm_type == "mean_std" else ((0,), (1,))
    return sample.normalize(1 / 255 if is_scale else 1, mean, std)


def pad_to_size(sample: Sample, size: Pair, fill_value: PerChannel = (114,)) -> Sample:
    return sample.with_pixels(sample.pixels.astype(np.float32)).pad(*size, fill_value)


def pad_to_stride(sample: Sample, stride: Stride = 32) -> Sample:
    height, width = (_round_up(side, max(stride, 1)) for side in sample.size)
    return sample.pad(height, width)


def letterbox(sample: Sample, target_size: Pair) -> Sample:
    """Fit the image into a height and a width, in the middle of a grey ground."""
    height, width = target_size
    sample = sample.rescale(min(height / sample.size[0], width / sample.size[1]), "area")
    top, left = (height - sample.size[0]) // 2, (width - sample.size[1]) // 2
    return sample.pad(height, width, [128], top, left)


def warp_to_centre(
    sample: Sample,
    input_h: Size = 512,
    input_w: Size = 512,
    keep_res: Flag = False,
    pad: Size = 31,
) -> Sample:
    """Lay the image, as BGR, in the middle of a black ground. The model undoes this by itself."""
    rows, columns = sample.size
    if keep_res:
        input_h, input_w = (rows | pad) + 1, (columns | pad) + 1
    factor = 1 if keep_res else input_w / max(rows, columns)
    y, x = (rows // 2, columns // 2) if keep_res else (rows / 2, columns / 2)
    matrix = [[factor, 0, input_w / 2 - factor * x], [0, factor, input_h / 2 - factor * y]]
    pixels, size = sample.pixels[..., ::-1].copy(), checked_size(input_h, input_w)
    return sample.with_pixels(opencv().warpAffine(pixels, np.array(matrix, float), size[::-1]))


# PaddleSeg


def resize_for_masks(
    sample: Sample,
    target_size: Pair = (512, 512),
    keep_ratio: Flag = False,
    size_divisor: Size = 1,
    interp: Interpolation = "bilinear",
) -> Sample:
    """`target_size` is a width and a height."""
    sides = _fitted(sample, target_size) if keep_ratio else target_size[::-1]
    height, width = (_round_up(side, size_divisor) for side in sides)
    return sample.resize(height, width, interp)


def normalize_for_masks(
    sample: Sample, mean: PerChannel = (0.5,), std: Divisors = (0.5,)
) -> Sample:
    return sample.normalize(1 / 255, mean, std)


OCR_AND_CLASSIFICATION: Steps = {
    "ClsResizeImg": resize_word,
    "CropImage": crop_centre,
    "DecodeImage": decode,
    "DetResizeForTest": resize_page,
    "NormalizeImage": normalize,
    "PaddingTableImage": pad_table,
    "RecResizeImg": resize_line,
    "ResizeImage": resize_for_classes,
    "ResizeTableImage": resize_table,
    "ToCHWImage": to_channels_first,
    "ClsLabelEncode": None,
    "CTCLabelEncode": None,
    "DetLabelEncode": None,
    "KeepKeys": None,
    "MultiLabelEncode": None,
    "TableBoxEncode": None,
    "TableLabelEncode": None,
}
DETECTION: Steps = {
    "LetterBoxResize": letterbox,
    "NormalizeImage": normalize_for_boxes,
    "Pad": pad_to_size,
    "PadStride": pad_to_stride,
    "Permute": to_channels_first,
    "Resize": resize_for_boxes,
    "WarpAffine": warp_to_centre,
}
SEGMENTATION: Steps = {"Normalize": normalize_for_masks, "Resize": resize_for_masks}
