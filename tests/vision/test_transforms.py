"""Subclassing, errors, and the images that Paddle's transforms cannot take."""

import sys

import numpy as np
import PIL.Image
import pytest

import pirjax
from pirjax.errors import PirjaxError, TracingError
from pirjax.vision import transforms as T
from tests.vision.files import pixels

ARRAY = pixels(6, 8, 3)
PLANES = ARRAY.transpose(2, 0, 1) / np.float32(255)


def test_a_subclass_shares_its_parameters_between_keys():
    class Mirror(T.BaseTransform):
        def _get_params(self, inputs):
            assert T.functional._is_numpy_image(inputs[0])
            return {"width": inputs[0].shape[1]}

        def _apply_image(self, image):
            return T.hflip(image)

        def _apply_coords(self, coords):
            return self.params["width"] - coords

    image, x, label = Mirror(keys=("image", "coords"))((ARRAY, 3, "cat"))
    assert (image.tolist(), x, label) == (ARRAY[:, ::-1].tolist(), 5, "cat")


def test_compose_names_the_transform_that_failed():
    with pytest.raises(PirjaxError, match="in transform 1 of a Compose.*RandomCrop"):
        T.Compose([T.Pad(1), T.RandomCrop(20)])(ARRAY)


def test_common_steps_need_neither_opencv_nor_an_op(monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)
    steps = [T.RandomCrop(6, 2), T.RandomHorizontalFlip(1), T.BrightnessTransform(0.5)]
    steps += [T.Normalize(1, 2, "HWC"), T.ToTensor(), T.Normalize(1, 2)]
    with monkeypatch.context() as patch:
        patch.setattr("pirjax.frontend.modes.eager.Eager.apply", None)
        assert T.Compose(steps)(ARRAY).shape == [3, 6, 6]
    with pytest.raises(ImportError, match="install opencv-python-headless"):
        T.resize(ARRAY, 3)


@pytest.mark.parametrize(
    "transform",
    [T.CenterCrop(4), T.Resize(3), T.Pad(1), lambda x: T.rotate(x, 30, "bilinear", fill=1)],
)
def test_a_batch_is_transformed_like_each_image(transform):
    batch = pirjax.to_tensor(np.stack([PLANES, PLANES**2]))
    each = [transform(image).numpy() for image in batch]
    np.testing.assert_allclose(transform(batch).numpy(), each, atol=1e-6)


def test_normalize_passes_gradients_on():
    image = pirjax.to_tensor(PLANES, stop_gradient=False)
    result = T.normalize(image, [1, 2, 3], [2, 4, 8])
    result.sum().backward()
    assert image.grad[:, 0, 0].tolist() == [0.5, 0.25, 0.125]
    np.testing.assert_array_equal(result.numpy(), T.normalize(PLANES, [1, 2, 3], [2, 4, 8]))


def test_gray_images():
    gray = ARRAY[:, :6, 0]
    np.testing.assert_array_equal(T.rotate(PIL.Image.fromarray(gray), 90), np.rot90(gray))
    np.testing.assert_array_equal(T.center_crop(gray, 2), gray[2:4, 2:4])
    for image in gray, PIL.Image.fromarray(gray):
        assert np.shape(T.RandomErasing(1, (0.2, 0.2), value="random")(image)) == (6, 6)


def test_a_tensor_of_bytes():
    image = pirjax.to_tensor(ARRAY.transpose(2, 0, 1))
    gray = T.to_grayscale(image).numpy()[0]
    np.testing.assert_allclose(gray, ARRAY @ [0.2989, 0.587, 0.114], atol=1)
    assert gray.dtype == np.uint8
    brighter = T.adjust_brightness(image, 2).numpy()
    np.testing.assert_array_equal(brighter, (image.numpy() * 2.0).clip(0, 255))


def test_only_what_draws_nothing_can_be_traced():
    spec = pirjax.static.InputSpec([3, 6, 8])
    steps = T.Compose([T.Resize(4), T.CenterCrop(4), T.Normalize(0.5, 0.5)])
    image = pirjax.to_tensor(PLANES)
    compiled = pirjax.jit.compile(pirjax.jit.trace(lambda x: steps(x), spec))
    np.testing.assert_allclose(compiled(image).numpy(), steps(image).numpy(), atol=1e-6)
    with pytest.raises(TracingError, match="RandomVerticalFlip draws on the host"):
        pirjax.jit.trace(lambda x: T.RandomVerticalFlip()(x), spec)


def test_to_static_draws_at_each_call(monkeypatch):
    monkeypatch.setattr("random.random", iter([0, 0, 0, 0, 1]).__next__)
    flip, image = T.RandomVerticalFlip(), pirjax.to_tensor(PLANES)
    function = pirjax.jit.to_static(lambda x: flip(x))
    assert [(function(image).numpy() == PLANES).all() for _ in range(5)] == [0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("hflip([1])", "an image must be .* not a list"),
        ("to_tensor(array[None])", r"of shape \[1, 6, 8, 3\]"),
        ("ToTensor('NCHW')(array)", "data_format must be"),
        ("Resize((1, 2, 3))", "size must be"),
        ("resize(pillow, 3, 'area')", "interpolation of a Pillow image"),
        ("Pad((1, 2, 3))", "2 or 4 numbers"),
        ("pad(array, -1)", "padding must not be negative"),
        ("Pad(1, padding_mode='wrap')", "padding_mode must be"),
        ("pad(tensor, 1, padding_mode='symmetric')", "cannot be padded"),
        ("RandomCrop(7)(array)", "7×7 does not fit in an image of 6×8"),
        ("RandomHorizontalFlip(2)", "prob must be from 0 to 1"),
        ("RandomResizedCrop(4, (1, 0.5))", "scale must be a lower and an upper bound"),
        ("RandomErasing(value='noise')", "value must be"),
        ("HueTransform((0, 1))", "HueTransform's range"),
        ("ContrastTransform(-1)", "ContrastTransform's range"),
        ("adjust_hue(array, 0.6)", "hue_factor must be"),
        ("adjust_contrast(array / 2, 1)", "must be uint8"),
        ("adjust_brightness(tensor, -1)", "must not be negative"),
        ("adjust_saturation(tensor[:2], 1)", "1 or 3 channels"),
        ("to_grayscale(array, 2)", "must be 1 or 3"),
        ("RandomRotation(-1)", "must not be negative"),
        ("RandomAffine(0, scale=(0, 1))", "must be positive"),
        ("affine(array, 0, (0, 0), 0, 0)", "must be positive"),
        ("perspective(array, [(0, 0)], [(1, 1)])", "four points"),
        ("Resize(2, keys='image')", "keys must be"),
        ("Resize(2, keys=['depth'])", "define _apply_depth"),
        ("Resize(2, keys=['mask'])(array)", "Resize cannot transform 'mask'"),
    ],
)
def test_bad_arguments(call, message):
    images = {
        "array": ARRAY,
        "pillow": PIL.Image.fromarray(ARRAY),
        "tensor": pirjax.to_tensor(PLANES),
    }
    with pytest.raises(PirjaxError, match=message):
        eval(call, vars(T) | images)
