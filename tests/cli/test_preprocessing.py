import sys

import numpy as np
import pytest

from pirjax.cli.preprocessing.config import read_steps
from pirjax.cli.preprocessing.sample import Sample
from pirjax.errors import FormatError, ShapeError, UnsupportedError
from tests.helpers import check, f32

OCR, BOXES, MASKS = (
    "PreProcess: {transform_ops: [%s]}",
    "Preprocess: [%s]",
    "Deploy: {transforms: [%s]}",
)
RGB = np.random.default_rng(0).integers(0, 256, (40, 60, 3), np.uint8)


@pytest.fixture
def prepare(tmp_path):
    def run(text, pixels=RGB):
        (path := tmp_path / "inference.yml").write_text(text)
        sample = Sample.of(pixels)
        for step in read_steps(path):
            sample = step(sample)
        return sample.array

    return run


@pytest.fixture(autouse=True)
def _without_opencv(request, monkeypatch):
    if not request.node.get_closest_marker("oracle"):
        monkeypatch.setitem(sys.modules, "cv2", None)


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        (OCR % "DetResizeForTest: {resize_long: 960}", (32, 64, 3)),
        (OCR % "DetResizeForTest: {resize_long: 32}", (32, 32, 3)),
        (OCR % "DetResizeForTest: {limit_side_len: 64, limit_type: min}", (64, 96, 3)),
        (OCR % "DetResizeForTest: {max_side_limit: 96}", (64, 96, 3)),
        (OCR % "DetResizeForTest: {image_shape: [32, 32], keep_ratio: true}", (32, 64, 3)),
        (OCR % "RecResizeImg: {image_shape: [3, 32, 20]}", (3, 32, 48)),
        (OCR % "ClsResizeImg: {image_shape: [3, 32, 32]}", (3, 32, 32)),
        (OCR % "ResizeTableImage: {max_len: 48}, PaddingTableImage: {size: 50}", (50, 50, 3)),
        (OCR % "ResizeImage: {resize_short: 32}, ToCHWImage: null", (3, 32, 48)),
        (OCR % "ResizeImage: {size: [9, 5], backend: pil, interpolation: bicubic}", (5, 9, 3)),
        (BOXES % "{type: Resize, target_size: [99, 32], keep_ratio: yes, interp: 1}", (32, 48, 3)),
        (BOXES % "{type: Pad, size: !!python/tuple [41, 70]}, {type: Permute}", (3, 41, 70)),
        (MASKS % "{type: Resize, target_size: [40, 30], size_divisor: 16}", (3, 32, 48)),
    ],
)
def test_sizes(prepare, text, shape):
    assert prepare(text).shape == shape


def test_values(prepare):
    steps = (
        "DecodeImage: {img_mode: BGR}, DetLabelEncode, CropImage: {size: [3, 1]}, "
        "NormalizeImage: {scale: 1./255., mean: [0, 0.5, 1], std: '2'}, KeepKeys: {keep_keys: []}"
    )
    check(prepare(OCR % steps), f32((RGB[19:20, 28:31, ::-1] / 255 - [0, 0.5, 1]) / 2))
    line = f32(RGB.transpose(2, 0, 1) / 127.5 - 1)
    check(prepare(MASKS % "{type: Normalize}"), line)
    padded = np.pad(line, [(0, 0), (0, 0), (0, 20)])
    check(prepare(OCR % "RecResizeImg: {image_shape: [3, 40, 80]}"), padded)
    check(prepare(BOXES % "{type: NormalizeImage, norm_type: none, is_scale: false}"), f32(RGB))
    assert prepare(BOXES % "{type: Pad, size: 64, fill_value: 0.5}")[-1, -1, 0] == 0.5


@pytest.mark.oracle
@pytest.mark.parametrize("interpolation", ["nearest", "bilinear", "bicubic"])
@pytest.mark.parametrize("size", [(17, 23), (64, 97)])
def test_resizing_without_opencv_differs_by_one_level(monkeypatch, interpolation, size):
    wanted = Sample.of(RGB).resize(*size, interpolation).pixels
    monkeypatch.setitem(sys.modules, "cv2", None)
    assert abs(Sample.of(RGB).resize(*size, interpolation).pixels - wanted.astype(int)).max() <= 1


@pytest.mark.oracle
def test_steps_that_need_opencv(prepare):
    boxed = prepare(BOXES % "{type: LetterBoxResize, target_size: [23, 30]}")
    assert (boxed[[0, -2, -1]] == 128).all()
    assert abs(boxed[1:-2] - RGB.reshape(20, 2, 30, 2, 3).mean((1, 3))).max() <= 0.5
    centred = np.pad(RGB[..., ::-1], [(12, 12), (2, 2), (0, 0)])
    check(prepare(BOXES % "{type: WarpAffine, keep_res: true}"), centred)


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        (OCR % "Sharpen: null", UnsupportedError, "inference.yml: .* step 'Sharpen' is not"),
        (OCR % "Permute", UnsupportedError, "step 'Permute' is not supported"),
        (OCR % "CropImage: {side: 3}", UnsupportedError, "CropImage, the argument 'side'"),
        (BOXES % "{type: WarpAffine}", UnsupportedError, "WarpAffine needs OpenCV"),
        (OCR % "NormalizeImage: {scale: 'exit()'}", FormatError, "`scale` must be a number"),
        (OCR % "NormalizeImage: {std: [1, 0, 1]}", FormatError, "`std` must be other than 0"),
        (OCR % "NormalizeImage: {mean: [1, 1]}", FormatError, "one for each of 3 channels"),
        (OCR % "CropImage: {size: 2.5}", FormatError, "`size` must be a whole number"),
        (OCR % "CropImage: {size: 1, size: 2}", FormatError, "size is given twice"),
        (OCR % "CropImage: 3", FormatError, "a name with arguments"),
        (OCR % "DecodeImage: {img_mode: HSV}", FormatError, "one of 'RGB', 'BGR', not 'HSV'"),
        (OCR % "ResizeImage", FormatError, "`size` or `resize_short`"),
        (BOXES % "{type: Resize}", FormatError, "`target_size` is missing"),
        (OCR % "CropImage: {size: 50}", ShapeError, "40x60 cannot be cropped to 50x50"),
        (BOXES % "{type: Pad, size: 50}", ShapeError, "40x60 cannot be padded to 50x50"),
        (BOXES % "{type: Resize, target_size: 99999}", ShapeError, "too large"),
        ("Preprocess: 3", FormatError, "must be a list"),
        ("Global: {}", FormatError, "lists no steps"),
        ("", FormatError, "lists no steps"),
        ("a: !!python/name:os.getcwd", FormatError, "not valid YAML"),
        pytest.param("- " * 5000, FormatError, "not valid YAML", id="deep"),
    ],
)
def test_mistakes(prepare, text, error, message):
    with pytest.raises(error, match=message):
        prepare(text)
