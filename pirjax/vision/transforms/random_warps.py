"""Random rotations, and affine and perspective maps."""

from __future__ import annotations

import random
from collections.abc import Sequence
from numbers import Real
from typing import Any

from pirjax.errors import ArgumentError
from pirjax.frontend import args_from
from pirjax.vision.transforms.base import BaseTransform, Keys, RandomTransform, as_fraction
from pirjax.vision.transforms.images import Fill, Image, height_and_width, require_numbers
from pirjax.vision.transforms.warps import Point, affine, perspective, rotate

Angles = float | Sequence[float]


def _bounds(angles: Any, name: str, *lengths: int) -> Sequence[float]:
    if isinstance(angles, Real):
        if angles < 0:
            raise ArgumentError(f"{name} must not be negative if it is one number, but is {angles}")
        return -float(angles), float(angles)
    require_numbers(angles, name, *lengths)
    return tuple(map(float, angles))


@args_from(rotate, BaseTransform)
class RandomRotation(RandomTransform):
    """Rotates an image by a random angle.

    Args:
        degrees: The angle's lower and upper bound, or one number for as much in either direction.
    """

    def __init__(
        self,
        degrees: Angles,
        interpolation: str = "nearest",
        expand: bool = False,
        center: Point | None = None,
        fill: Fill = 0,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.degrees, self.interpolation = _bounds(degrees, "degrees", 2), interpolation
        self.expand, self.center, self.fill = expand, center, fill

    def _apply_image(self, img: Image) -> Image:
        angle = random.uniform(*self.degrees)
        return rotate(img, angle, self.interpolation, self.expand, self.center, self.fill)


@args_from(affine, RandomRotation)
class RandomAffine(RandomTransform):
    """Applies `affine` with random arguments.

    Args:
        translate: The largest moves across and down, as fractions of the width and the height.
        scale: The bounds of the factor.
        shear: The bounds of the shear along x, like `degrees`. Two more numbers bound that along y.
    """

    def __init__(
        self,
        degrees: Angles,
        translate: Sequence[float] | None = None,
        scale: Sequence[float] | None = None,
        shear: Angles | None = None,
        interpolation: str = "nearest",
        fill: Fill | None = 0,
        center: Point | None = None,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        for name, pair in {"translate": translate, "scale": scale, "center": center}.items():
            if pair is not None:
                require_numbers(pair, name, 2)
        if scale is not None and min(scale) <= 0:
            raise ArgumentError(f"the bounds of scale must be positive, not {scale}")
        self.degrees, self.scale = _bounds(degrees, "degrees", 2), scale
        self.translate = translate and [as_fraction(each, "translate") for each in translate]
        self.shear = None if shear is None else _bounds(shear, "shear", 2, 4)
        self.interpolation, self.fill, self.center = interpolation, fill or 0, center

    def _apply_image(self, img: Image) -> Image:
        height, width = height_and_width(img)
        angle, move, shear = random.uniform(*self.degrees), [0, 0], [0.0, 0.0]
        if self.translate:
            limits = self.translate[0] * width, self.translate[1] * height
            move = [int(random.uniform(-limit, limit)) for limit in limits]
        scale = 1.0 if self.scale is None else random.uniform(*self.scale)
        if self.shear:
            for axis, bounds in enumerate(zip(self.shear[::2], self.shear[1::2])):
                shear[axis] = random.uniform(*bounds)
        return affine(img, angle, move, scale, shear, self.interpolation, self.fill, self.center)


@args_from(perspective, BaseTransform)
class RandomPerspective(RandomTransform):
    """Moves each corner of an image inwards by a random amount.

    Args:
        prob: The probability that an image is changed.
        distortion_scale: The largest move, as a fraction of the way to the middle.
    """

    def __init__(
        self,
        prob: float = 0.5,
        distortion_scale: float = 0.5,
        interpolation: str = "nearest",
        fill: Fill = 0,
        keys: Keys = None,
    ) -> None:
        super().__init__(keys)
        self.prob, self.interpolation, self.fill = as_fraction(prob, "prob"), interpolation, fill
        self.distortion_scale = as_fraction(distortion_scale, "distortion_scale")

    def get_params(
        self, width: int, height: int, distortion_scale: float
    ) -> tuple[list[list[int]], list[list[int]]]:
        """An image's corners, clockwise from the top left, and the random points that they go to.

        Args:
            width: The image's width.
            height: Its height.
            distortion_scale: The largest move, as a fraction of the way to the middle.
        """

        def near(is_far_end: int, side: int) -> int:
            reach = int(distortion_scale * (side // 2)) + 1
            return int(
                random.uniform(side - reach, side) if is_far_end else random.uniform(0, reach)
            )

        corners = (0, 0), (1, 0), (1, 1), (0, 1)
        starts = [[x * (width - 1), y * (height - 1)] for x, y in corners]
        return starts, [[near(x, width), near(y, height)] for x, y in corners]

    def _apply_image(self, img: Image) -> Image:
        height, width = height_and_width(img)
        if random.random() >= self.prob:
            return img
        points = self.get_params(width, height, self.distortion_scale)
        return perspective(img, *points, self.interpolation, self.fill)
