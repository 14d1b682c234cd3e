"""Transforms give Paddle's pixels for each kind of image, and make the same random draws."""

import random

import numpy as np
import PIL.Image
import pytest

import pirjax
from tests.oracle.runner import for_each_selected

pytestmark = pytest.mark.oracle

CALLS = {
    "pillow array tensor": """
        ToTensor(); ToTensor("HWC"); Transpose(); Grayscale(); Grayscale(3); CenterCrop(7)
        CenterCrop((8, 12)); Resize(9); Resize(14); Resize((20, 11), "nearest"); Resize(21, "bicubic")
        Pad(2); Pad((1, 3), 7); Pad([1, 2, 3, 4], padding_mode="edge"); Pad(3, padding_mode="reflect")
        RandomHorizontalFlip(); RandomVerticalFlip(0.7); RandomCrop(8); RandomCrop((14, 19))
        RandomCrop(12, 4); RandomCrop((17, 22), pad_if_needed=True, padding_mode="reflect")
        RandomResizedCrop(8); RandomResizedCrop((6, 9), (0.9, 1), (3, 4))
        RandomResizedCrop(5, (0.9, 1), (0.2, 0.3), "nearest"); RandomErasing(0.8)
        RandomErasing(1, value=(1, 2, 3)); RandomErasing(1, (0.99, 1), (3, 3))
        BrightnessTransform(0.6); BrightnessTransform((1.5, 2)); ContrastTransform(1.4)
        SaturationTransform(0.6); HueTransform(0.5); HueTransform(0); ColorJitter(0.4, 0.4, 0.4, 0.4)
        ColorJitter(0.4, None, hue=(0.1, 0.2)); RandomRotation(90); RandomRotation((10, 50), "bilinear", True)
        RandomRotation(180, expand=True, center=(3, 5), fill=(9, 8, 7)); RandomRotation(40, fill=5)
        RandomAffine(30); RandomAffine((0, 90), (0.2, 0.3), (0.5, 2), (-9, 9, 5, 20), "bilinear", 9, (4, 6))
        RandomAffine(0, shear=20, fill=(1, 2, 3)); RandomPerspective(0.8, interpolation="bilinear")
        RandomPerspective(1, 0.9, "bilinear", (4, 5, 6)); RandomPerspective(1, fill=3)
        lambda x: crop(x, 2, 3, 5, 30); lambda x: rotate(x, 90, "bilinear", True); lambda x: rotate(x, 180)
        lambda x: affine(x, 15, [1, 2], 1.2, [10]); lambda x: affine(x, 0, (3, -2), 1, 0)
        lambda x: erase(x, 1, 2, 3, 4, 0.0, True); Compose([ToTensor(), Normalize([0.4, 0.5, 0.6], 0.2)])
        lambda x: Resize(5, keys=["image", "image"])((x, x, x))[1]""",
    "pillow array": """
        Resize(6, "lanczos"); Pad(2, (1, 2, 3)); Pad((3, 1), padding_mode="symmetric")
        Normalize([1, 2, 3], [4, 5, 6], "HWC", True); Compose([Transpose(), Normalize(127.5, 127.5)])
        RandomErasing(1, value="random"); RandomRotation(30, "bicubic"); lambda x: rotate(x, 90, expand=True)""",
    "pillow": 'Resize(6, "box"); Resize(6, "hamming"); Pad(1, "red")',
    "array tensor": 'Resize(6, "area")',
    "gray palette plane channel floats": """
        ToTensor(); Transpose(); Resize(9); Pad(2, 5); Pad(2, padding_mode="edge"); hflip; vflip""",
    "gray plane channel floats one": "BrightnessTransform(0.5)",
    "gray channel one": "ContrastTransform(0.5); RandomCrop(9, 2)",
    "plane channel floats": "RandomRotation(40); RandomAffine(9, (0.1, 0.1)); RandomPerspective(1)",
    "gray floats one": "HueTransform(0.3); SaturationTransform(0.3)",
    "bits deep alpha": "ToTensor()",
    "batch": "ColorJitter(0.4, 0.4, 0.4, 0.4); RandomAffine(30); hflip; Grayscale(3); Normalize(1.0, 2.0)",
}
"""Under the kinds of image that each is applied to."""
CASES = [
    f"{kind}: {call}"
    for kinds, calls in CALLS.items()
    for line in calls.strip().splitlines()
    for call in line.strip().split("; ")
    for kind in kinds.split()
]


def image(paddle, kind):
    pixels = np.random.default_rng(0).integers(0, 256, (14, 19, 3), np.uint8)
    pixels[0, :3] = [[0, 0, 0], [9, 9, 9], [200, 200, 10]]
    rgb, planes = PIL.Image.fromarray(pixels), pixels.transpose(2, 0, 1) / np.float32(255)
    return {
        "pillow": lambda: rgb,
        "gray": lambda: rgb.convert("L"),
        "palette": lambda: rgb.convert("P"),
        "bits": lambda: rgb.convert("1"),
        "alpha": lambda: rgb.convert("RGBA"),
        "deep": lambda: PIL.Image.fromarray(pixels[..., 0] * np.uint16(200)),
        "array": lambda: pixels,
        "plane": lambda: pixels[..., 0].copy(),
        "channel": lambda: pixels[..., :1].copy(),
        "floats": lambda: pixels.astype(np.float32),
        "tensor": lambda: paddle.to_tensor(planes),
        "one": lambda: paddle.to_tensor(planes[:1]),
        "batch": lambda: paddle.to_tensor(np.stack([planes, planes**2])),
    }[kind]()


def describe(result):
    if isinstance(result, PIL.Image.Image):
        return (result.mode, result.getpalette()), np.asarray(result)
    return ("array", result) if isinstance(result, np.ndarray) else ("tensor", result.numpy())


def three_calls(paddle, name):
    kind, call = name.split(": ", 1)
    transform = eval(call, dict(vars(paddle.vision.transforms)))
    random.seed(1)
    np.random.seed(2)
    results = [describe(transform(image(paddle, kind))) for _ in range(3)]
    return results, (random.random(), np.random.rand())


@pytest.fixture(scope="module")
def theirs(request):
    return for_each_selected(request, three_calls)


@pytest.mark.parametrize("name", CASES)
def test_pixels_and_draws(name, theirs):
    (ours, our_next_draws), (expected, next_draws) = three_calls(pirjax, name), theirs[name]
    assert our_next_draws == next_draws
    is_exact = not name.startswith(("tensor", "one", "batch")) and "Compose([ToTensor" not in name
    for (our_kind, our_pixels), (kind, pixels) in zip(ours, expected):
        assert our_kind == kind
        tolerance = 0 if is_exact else 1e-5
        np.testing.assert_allclose(our_pixels, pixels, tolerance, tolerance, strict=True)
