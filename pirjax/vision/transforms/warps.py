"""Rotations, and affine and perspective maps.

Pillow and `grid_sample` take the map from the result to the image, and OpenCV its inverse.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from PIL.Image import Transform

from pirjax import tensor
from pirjax.errors import ArgumentError
from pirjax.frontend import Tensor, args_from
from pirjax.nn.functional import grid_sample
from pirjax.vision.image import opencv
from pirjax.vision.transforms.images import (
    IMAGE_ARGS,
    Fill,
    Image,
    height_and_width,
    is_array,
    is_pillow,
    opencv_flag,
    pillow_filter,
    require_numbers,
    with_axes_of,
)

Point = Sequence[float]


@args_from(IMAGE_ARGS)
def rotate(
    img: Image,
    angle: float,
    interpolation: str = "nearest",
    expand: bool = False,
    center: Point | None = None,
    fill: Fill | None = 0,
) -> Image:
    """Rotate an image.

    Args:
        angle: In degrees, anticlockwise.
        expand: Make the result large enough for the whole image, as if it turned about its middle.
        center: The x and y of the point that stays, from the top left corner. None is the middle.
        fill: The colour outside the image, as a value for each channel or one for all. In an array,
            one number may set only the first channel.
    """
    height, width = height_and_width(img)
    colour: Any = tuple(fill) if isinstance(fill, list) else fill
    if is_pillow(img):
        if isinstance(colour, int) and len(img.getbands()) > 1:
            colour = (colour,) * min(len(img.getbands()), 3)
        pivot: Any = center and tuple(center)
        return img.rotate(angle, pillow_filter(interpolation), expand, pivot, fillcolor=colour)
    middle = width / 2, height / 2
    x, y = middle if center is None else center
    if is_array(img):
        matrix = opencv().getRotationMatrix2D((x, y), angle, 1)
        size = width, height
        if expand:
            inverse = _inverse_affine((x, y), -angle).round(15)
            size = _bounding_size(inverse, (0, width), (0, height))
            matrix[:, 2] += np.subtract(size, (width, height)) / 2
        return _warp_array(img, matrix, size, interpolation, colour)
    inverse = _inverse_affine((0, 0), -angle % 360).astype(np.float32)
    pivot = np.subtract((x, y), middle).astype(np.float32)  # Paddle's precision decides ties.
    inverse[:, 2] = pivot - (inverse[:, :2] * pivot).sum(1)
    sides = ((-half, half) for half in middle)
    size = _bounding_size(inverse, *sides) if expand else (width, height)
    return _sample(img, _affine_grid(inverse, (width, height), size), interpolation, colour)


@args_from(IMAGE_ARGS)
def affine(
    img: Image,
    angle: float,
    translate: Point,
    scale: float,
    shear: float | Sequence[float],
    interpolation: str = "nearest",
    fill: Fill | None = 0,
    center: Point | None = None,
) -> Image:
    """Shear, scale, rotate and move an image, which keeps its size.

    As in Paddle, an array turns anticlockwise about its top left corner, whatever `center` is.

    Args:
        angle: In degrees, clockwise.
        translate: The move to the right and down, in pixels.
        scale: A positive factor.
        shear: The angles along x and y in degrees, or one number for x alone.
        fill: The colour outside the image, as a value for each channel or one for all. As in
            Paddle, it is always black for a Pillow image.
        center: The x and y of the point that stays, from the top left corner. None is the middle.
    """
    height, width = height_and_width(img)
    shears: Any = (shear, 0) if isinstance(shear, Real) else shear
    require_numbers(shears, "shear", 1, 2)
    require_numbers(translate, "translate", 2)
    if scale <= 0:
        raise ArgumentError(f"scale must be positive, not {scale}")
    shear_x, shear_y = math.radians(shears[0]), math.radians(shears[-1])
    size = width, height
    if is_array(img):
        shearing = np.array([[1, math.tan(shear_y)], [math.tan(shear_x), 1]])
        matrix = shearing @ opencv().getRotationMatrix2D((0, 0), angle, scale)
        matrix[:, 2] = translate
        colour = (fill,) * 3 if isinstance(fill, int) else fill
        return _warp_array(img, matrix, size, interpolation, colour)
    if is_pillow(img):
        pivot = (width / 2, height / 2) if center is None else center
        inverse = _inverse_affine(pivot, angle, translate, scale, shear_x, shear_y)
        return img.transform(size, Transform.AFFINE, inverse.ravel(), pillow_filter(interpolation))
    # Paddle measures a tensor's centre with the height and the width swapped.
    pivot = (0, 0) if center is None else (center[0] - height / 2, center[1] - width / 2)
    inverse = _inverse_affine(pivot, angle, translate, scale, shear_x, shear_y)
    return _sample(img, _affine_grid(inverse, size, size), interpolation, fill)


@args_from(affine)
def perspective(
    img: Image,
    startpoints: Sequence[Point],
    endpoints: Sequence[Point],
    interpolation: str = "nearest",
    fill: Fill | None = 0,
) -> Image:
    """Apply the perspective map that moves four points to four others. The size stays.

    Args:
        startpoints: The x and y of four points in the image, usually its corners.
        endpoints: Where they are in the result.
        fill: The colour outside the image, as a value for each channel or one for all. As in
            Paddle, it is always black for a Pillow image, and in an array one number may set only
            the first channel.
    """
    height, width = height_and_width(img)
    size = width, height
    starts, ends = np.array(startpoints, float), np.array(endpoints, float)
    if not starts.shape == ends.shape == (4, 2):
        raise ArgumentError(
            f"a perspective needs twice four points, not {startpoints} and {endpoints}"
        )
    if is_array(img):
        matrix = opencv().getPerspectiveTransform(np.float32(starts), np.float32(ends))
        return _warp_array(img, matrix, size, interpolation, fill)
    inverse = _homography(ends, starts)
    if is_pillow(img):
        return img.transform(size, Transform.PERSPECTIVE, inverse, pillow_filter(interpolation))
    matrix = np.array([*inverse, 1], np.float32).reshape(3, 3).T
    pixels = _pixel_centres(size, (0, 0))
    grid = pixels @ (matrix[:, :2] / _halves(size)) / (pixels @ matrix[:, 2:]) - 1
    return _sample(img, grid, interpolation, fill)


def _inverse_affine(
    pivot: Point,
    degrees: float,
    move: Point = (0, 0),
    scale: float = 1,
    shear_x: float = 0,
    shear_y: float = 0,
) -> np.ndarray:
    """The [2, 3] matrix that undoes two shears, a clockwise turn and scaling, and then a move."""
    angle = math.radians(degrees)
    along_x = np.array([math.cos(angle - shear_y), math.sin(angle - shear_y)]) / math.cos(shear_y)
    along_y = np.array([-math.sin(angle), math.cos(angle)]) - along_x * math.tan(shear_x)
    # These two columns have the determinant 1, so their adjugate is their inverse.
    linear = np.array([[along_y[1], -along_y[0]], [-along_x[1], along_x[0]]]) / scale
    return np.column_stack([linear, pivot - (linear * np.add(pivot, move)).sum(1)])


def _homography(sources: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """The first eight entries of the matrix that maps four points to four. The ninth is 1."""
    equations = np.zeros((4, 2, 8))
    equations[:, 0, :3] = equations[:, 1, 3:6] = np.column_stack([sources, np.ones(4)])
    equations[:, :, 6:] -= targets[:, :, None] * sources[:, None, :]
    return np.asarray(np.linalg.lstsq(equations.reshape(8, 8), targets.ravel())[0])


def _bounding_size(matrix: np.ndarray, xs: Point, ys: Point) -> tuple[int, int]:
    """The width and height of the whole pixels that a mapped rectangle reaches."""
    corners = np.array([(x, y, 1) for x in xs for y in ys], matrix.dtype) @ matrix.T
    width, height = np.ceil(corners.max(0)) - np.floor(corners.min(0))
    return int(width), int(height)


def _warp_array(
    img: Image, matrix: np.ndarray, size: tuple[int, int], interpolation: str, fill: Fill | None
) -> Image:
    warp = opencv().warpAffine if len(matrix) == 2 else opencv().warpPerspective
    flag = opencv_flag(interpolation)
    return with_axes_of(img, warp(img, matrix, size, flags=flag, borderValue=fill))


def _halves(size: tuple[int, int]) -> np.ndarray:
    return np.array(size, np.float32) / 2


def _pixel_centres(size: tuple[int, int], origin: Any) -> np.ndarray:
    """[height, width, 3], as x, y and 1."""
    x, y = np.meshgrid(*(np.arange(side) + 0.5 - start for side, start in zip(size, origin)))
    return np.dstack([x, y, np.ones_like(x)]).astype(np.float32)


def _affine_grid(
    inverse: np.ndarray, size: tuple[int, int], new_size: tuple[int, int]
) -> np.ndarray:
    """The matrix measures from the middle of both images."""
    matrix = inverse.T.astype(np.float32) / _halves(size)
    grid: np.ndarray = _pixel_centres(new_size, _halves(new_size)) @ matrix
    return grid


def _sample(img: Tensor, grid: np.ndarray, interpolation: str, fill: Fill | None) -> Tensor:
    """A channel of ones is sampled too, to tell how much of each pixel lies inside the image."""
    batch = img if img.ndim == 4 else img.unsqueeze(0)
    grids = tensor.to_tensor(grid[None], img.dtype).expand([batch.shape[0], -1, -1, -1])
    batch = tensor.concat([batch, tensor.ones_like(batch[:, :1])], 1)
    sampled = grid_sample(batch, grids, interpolation, align_corners=False)
    result, inside = sampled[:, :-1], sampled[:, -1:]
    if fill is not None:
        colour = tensor.to_tensor(np.array(fill, float).reshape(-1, 1, 1), img.dtype)
        result = result * inside + (1 - inside) * colour
    return result if img.ndim == 4 else result.squeeze(0)
