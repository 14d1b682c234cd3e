from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pirjax.cli.common import Exit
from tests.compiler.formats.descs import Desc
from tests.helpers import check, f32

RGB = np.random.default_rng(0).integers(0, 256, (4, 6, 3), np.uint8)
PLANES = f32(RGB.transpose(2, 0, 1)[None])
DETECTOR = """
Preprocess:
- {type: Resize, target_size: [8, 18], interp: 0}
- {type: Permute}
- {type: PadStride, stride: 10}
"""


@pytest.fixture
def inputs(command):
    """The inputs that a line gives a model with these shapes, and what is said of them."""
    Image.fromarray(RGB).save("a.png")
    Image.fromarray(255 - RGB).save("b.png")
    Image.fromarray(RGB[:2]).save("low.png")

    def run(line, status=Exit.OK, config=None, dtype="float32", **shapes):
        desc = Desc()
        desc.fetch(*(desc.feed(name, shape, dtype) for name, shape in shapes.items()))
        desc.save(Path("model"))
        if config:
            Path("model/inference.yml").write_text(config)
        said = command(f"run model {line} -o out.npz", status)
        return (list(np.load("out.npz").values()), said) if status == Exit.OK else said

    return run


def test_without_a_config_an_image_is_rgb_from_0_to_1(inputs):
    [x], said = inputs("a.png b.png", x=[-1, 3, -1, -1])
    check(x, np.concatenate([PLANES, 255 - PLANES]) / 255)
    assert "a.png, b.png became `x` [2,3,4,6]: RGB from 0 to 1, not resized" in said
    check(inputs("x=a.png", dtype="uint8", x=[-1, -1, -1, 3])[0], [RGB[None]])
    check(inputs("a.png", x=[3, -1, -1])[0], [PLANES[0] / 255])


@pytest.mark.parametrize(
    ("line", "declared", "shape"),
    [
        ("", [-1, 1, 5, 7], (1, 1, 5, 7)),
        ("", [-1, 3, 8, -1], (1, 3, 8, 12)),
        ("--shape 1,3,h,3", [-1, 3, -1, -1], (1, 3, 2, 3)),
    ],
)
def test_an_image_is_resized_to_the_sizes_that_are_fixed(inputs, line, declared, shape):
    [x], said = inputs(f"a.png {line}", x=declared)
    assert x.shape == shape
    assert "resized from 4x6" in said


def test_a_detector_gets_the_sizes_too(inputs):
    shapes = {"im_shape": [-1, 2], "image": [-1, 3, -1, -1], "scale_factor": [-1, 2]}
    (size, image, scale), said = inputs("a.png", config=DETECTOR, **shapes)
    check([size, scale], [f32([[8, 18]]), f32([[2, 3]])])
    check(image, np.pad(PLANES.repeat(2, 2).repeat(3, 3), [(0, 0), (0, 0), (0, 2), (0, 2)]))
    assert "Resize, Permute, PadStride, as model/inference.yml says" in said
    (size, image, scale), _ = inputs("a.png --shape image=1,3,20,40", **shapes)
    assert (image.shape, size.tolist(), scale.tolist()) == ((1, 3, 20, 40), [[16, 36]], [[4, 6]])
    np.save("ones.npy", f32([[1, 1]]))
    check(inputs("a.png scale_factor=ones.npy", **shapes)[0][2], f32([[1, 1]]))
    check(inputs("a.png --preprocess none", **shapes)[0][1], PLANES / 255)


def test_an_old_detector_gets_its_own_kind_of_sizes(inputs):
    Path("mine.yml").write_text(DETECTOR)
    shapes = {"image": [-1, 3, -1, -1], "im_info": [-1, 3], "im_shape": [-1, 3]}
    (_, info, size), _ = inputs("a.png --preprocess mine.yml", **shapes)
    check([info, size], [f32([[8, 18, 3]]), f32([[4, 6, 1]])])


def test_two_images_for_two_inputs(inputs):
    (left, right), _ = inputs("b.png left=a.png", left=[1, 3, 4, 6], right=[1, 3, 4, 6])
    check([left, right], [PLANES / 255, (255 - PLANES) / 255])


def test_arrays_need_no_readable_config(inputs):
    np.save("x.npy", PLANES)
    check(inputs("x.npy", config="[", x=[-1, 3, -1, -1])[0], [PLANES])
    assert "no input is an image" in inputs("x.npy --preprocess a.yml", Exit.FAILED, x=[1, 3, 4, 6])


@pytest.mark.parametrize(
    ("line", "shape", "message"),
    [
        ("a.png low.png", [-1, 3, -1, -1], "a.png gives 4x6 and low.png gives 2x6"),
        ("a.png b.png", [3, -1, -1], "takes one image"),
        ("a.png", [-1, 2], "a.png is an image, but no input with 3 or 4 axes"),
        ("x=a.png", [-1, 2], "a.png is an image, but `x` is [-1,2]"),
        ("a.png", [-1, 16, -1, -1], "`x` has 16 channels"),
    ],
)
def test_images_that_do_not_fit(inputs, line, shape, message):
    assert message in inputs(line, Exit.FAILED, x=shape)


@pytest.mark.parametrize(
    ("have", "want"),
    [("float64", "float32"), ("int64", "float32"), ("int64", "int32"), ("float64", "int64")],
)
def test_numbers_are_converted(inputs, have, want):
    np.save("x.npy", np.array([1, -3], have))
    [x], said = inputs("x.npy", dtype=want, x=[2])
    check(x, np.array([1, -3], want))
    assert f"`x` was converted from {have} to {want}" in said


def test_floats_are_rounded_and_bytes_swapped(inputs):
    for dtype in ("<f8", ">f8", ">f4"):
        np.save("x.npy", np.array([0.1, np.inf, np.nan], dtype))
        check(inputs("x.npy", x=[3])[0], [f32([0.1, np.inf, np.nan])])


@pytest.mark.parametrize(
    ("number", "want"), [(0.5, "int64"), (2**40, "int32"), (2**24 + 1, "float32"), (-1, "uint8")]
)
def test_no_whole_number_is_changed(inputs, number, want):
    np.save("x.npy", [number])
    assert f"cannot hold its {number}" in inputs("x.npy", Exit.FAILED, dtype=want, x=[1])
