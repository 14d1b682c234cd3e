"""Pictures of coloured polygons on noise, as data for detection and segmentation."""

from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

COLOURS = [(220, 40, 40), (40, 200, 60), (50, 70, 230)]
"""One for each class."""


class Shape(NamedTuple):
    label: int
    corners: list[tuple[int, int]]


def picture(rng, height, width):
    """An image, and the one to four shapes on it."""
    image = Image.fromarray(rng.integers(80, 176, (height, width, 3), np.uint8))
    shapes = [_shape(rng, height, width) for _ in range(rng.integers(1, 5))]
    for shape in shapes:
        ImageDraw.Draw(image).polygon(shape.corners, COLOURS[shape.label])
    return image, shapes


def _shape(rng, height, width):
    label, size = int(rng.integers(len(COLOURS))), np.array([width, height])
    radii = rng.uniform(0.1, 0.25, 2) * size
    angles = np.linspace(0, 2 * np.pi, 3 + label, endpoint=False) + rng.uniform(0, 1)
    corners = rng.uniform(radii, size - radii) + radii * np.stack(
        [np.cos(angles), np.sin(angles)], 1
    )
    return Shape(label, [(int(x), int(y)) for x, y in corners])
