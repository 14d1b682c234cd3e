import io

import ml_dtypes
import numpy as np
import pytest
from PIL import Image

import pirjax as paddle
from pirjax.display.feature_maps import feature_maps
from pirjax.display.statistics import statistics
from tests.helpers import f32, normal


@pytest.mark.parametrize(
    "dtype", [np.float16, ml_dtypes.bfloat16, np.float32, np.float64, np.int8, np.int64]
)
def test_statistics_are_numpys(dtype):
    array = (normal(300, 500) * 20).astype(dtype).T  # Several chunks, and not contiguous.
    wide, found = array.astype(np.float64), statistics(array)
    assert found[:3] == pytest.approx((wide.min(), wide.mean(), wide.max()), rel=1e-12)
    assert found[3:6] == (0, 0, np.count_nonzero(wide == 0))
    bins = np.minimum((wide - wide.min()) / np.ptp(wide) * 24, 23).astype(int)
    assert found.histogram == tuple(np.bincount(bins.ravel()))


@pytest.mark.parametrize(
    ("array", "numbers", "bins"),
    [
        (f32([np.nan, np.inf, -np.inf, 0, 3]), (0, 1.5, 3, 1, 2, 1), {0: 1, 23: 1}),
        (f32([np.nan, np.inf]), (None, None, None, 1, 1, 0), {}),
        (f32([[], []]), (None, None, None, 0, 0, 0), {}),
        (f32(7), (7, 7, 7, 0, 0, 0), {0: 1}),
        (np.array([True, False, True, True]), (0, 0.75, 1, 0, 0, 1), {0: 1, 23: 3}),
        (np.complex64([3 + 4j, 0, complex(np.inf, np.nan)]), (0, 2.5, 5, 1, 0, 1), {0: 1, 23: 1}),
        (
            np.array([-1.5e308, 1.5e308, 1.5e308]),
            (-1.5e308, 5e307, 1.5e308, 0, 0, 0),
            {0: 1, 23: 2},
        ),
        (f32([-(2.0**127), 2.0**127]), (-(2.0**127), 0, 2.0**127, 0, 0, 0), {0: 1, 23: 1}),
        (np.array([0, 1e-323]), (0, 5e-324, 1e-323, 0, 0, 1), {0: 1, 23: 1}),
    ],
)
def test_statistics_at_the_edges(array, numbers, bins):
    with np.errstate(over="raise", invalid="raise"):
        found = statistics(array)
    assert found[:6] == pytest.approx(numbers, abs=0)
    assert found.histogram == tuple(bins.get(index, 0) for index in range(24))


def test_statistics_of_a_tensor():
    assert statistics(paddle.to_tensor([1, 2.5], "bfloat16"))[:3] == (1, 1.75, 2.5)


def pixels(picture):
    return np.asarray(Image.open(io.BytesIO(picture)).convert("RGBA")).astype(int)


def test_each_feature_map_is_scaled_by_itself():
    maps = f32([[[[0, 1], [1, 1]], [[-500, -500], [-500, 900]]]])
    sheet = pixels(feature_maps(maps))
    assert sheet.shape == (44, 90, 4)
    assert sheet[[0, 0, 43, 43], [0, 89, 0, 89], 0].tolist() == [0, 0, 255, 255]
    assert sheet[0, 44, 3] == 0
    assert feature_maps(maps.transpose(0, 2, 3, 1), channels_last=True) == feature_maps(maps)


def test_three_channels_are_a_photograph():
    image = np.zeros((2, 3, 4, 4), np.uint8)
    image[0, 1, :2], image[0, 2, 2:] = 9, 9
    sheet = pixels(feature_maps(image))
    assert (sheet[0, 0].tolist(), sheet[-1, 0].tolist()) == ([0, 255, 0, 255], [0, 0, 255, 255])


@pytest.mark.parametrize(
    "shape", [(1, 9, 300, 300), (1, 3, 96, 96), (1, 8, 22, 22), (1, 6, 2, 900)]
)
def test_noise_stays_small_and_one_nan_stays_red(shape):
    maps = normal(*shape)
    assert len(feature_maps(maps)) <= 3000
    maps[0, 0, 1, 1] = np.nan
    picture = feature_maps(maps)
    assert len(picture) <= 3000
    assert (pixels(picture)[:5, :5] == [255, 0, 0, 255]).all(axis=2).any()


@pytest.mark.parametrize("shape", [(3, 8, 8), (0, 3, 8, 8), (1, 0, 8, 8), (1, 8, 1, 1), ()])
def test_only_images_have_a_picture(shape):
    assert feature_maps(np.zeros(shape)) is None
