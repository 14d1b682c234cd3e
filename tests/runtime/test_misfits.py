"""Inputs that do not fit are explained in terms of their own axes."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import inference, jit, nn
from pirjax.cli import main
from pirjax.errors import ShapeError
from pirjax.nn import functional as F
from pirjax.static import InputSpec


def pyramid(x, data_format="NCHW"):
    """Adds a map of stride 2 to one of stride 8."""
    fine = F.conv2d(x * 2, paddle.ones([1, 3, 1, 1]), stride=2, data_format=data_format)
    coarse = F.max_pool2d(fine, 1, 4, data_format=data_format)
    return fine + F.interpolate(coarse, scale_factor=4, data_format=data_format)


def classifier(x):
    return F.max_pool2d(x, 4).flatten(1) @ paddle.ones([3 * 7 * 7, 2])


def complaint(function, declared, shape):
    compiled = jit.compile(jit.trace(function, InputSpec(declared)))
    with pytest.raises(ShapeError) as caught:
        compiled(np.zeros(shape, np.float32))
    assert not compiled.accepts([shape])
    return caught.value


IMAGES = [None, 3, None, None]


def test_both_sides_are_named_with_the_nearest_sizes():
    error = complaint(pyramid, IMAGES, (1, 3, 500, 21))
    assert error.message == "in `x`, the height must be a multiple of 8; it is 500"
    assert error.context[:2] == [
        "in `x`, the width must be a multiple of 8; it is 21",
        "sizes up to 1 below a multiple work too",
    ]
    assert error.context[2].startswith(f"needed by pd_op.add at {__file__}")
    assert error.hint.endswith("496 or 504 as the height, and 16 or 24 as the width")
    assert jit.compile(jit.trace(pyramid, InputSpec(IMAGES))).accepts([(1, 3, 503, 16)])


@pytest.mark.parametrize(
    ("function", "declared", "shape", "message", "hint"),
    [
        (pyramid, IMAGES, (1, 4, 8, 8), "the channel count must be 3; it is 4", None),
        (pyramid, [None] * 4, (1, 1, 8, 8), "the channel count must be 3; it is 1", None),
        (pyramid, IMAGES, (1, 8, 8, 3), "must be 3; it is 8", "array.transpose([0, 3, 1, 2])"),
        (pyramid, IMAGES, (8, 8, 3), "[batch,3,height,width]", "[None].transpose([0, 3, 1, 2])"),
        (pyramid, IMAGES, (3, 8, 8), "takes rank 4", "as in array[None]"),
        (pyramid, IMAGES, (8, 8), "takes rank 4", None),
        (pyramid, [1, 3, "32*h", 8], (1, 3, 40, 8), "height must be a multiple of 32", "32 or 64"),
        (
            lambda x: pyramid(x, "NHWC"),
            [None, None, None, 3],
            (1, 3, 8, 8),
            "channel count must be 3; it is 8",
            "array.transpose([0, 2, 3, 1])",
        ),
        (
            lambda x: pyramid(x.transpose([0, 3, 1, 2])),
            [None, None, None, 3],
            (1, 8, 12, 3),
            "the width must be a multiple of 8; it is 12",
            "8 or 16",
        ),
        (classifier, IMAGES, (1, 3, 3, 28), "the height must be at least 4; it is 3", None),
        (classifier, [1, 3, None, 28], (1, 3, 2000, 28), "must be from 28 to 31; it is 2000", None),
        (classifier, IMAGES, (2, 3, 40, 36), "(40) and the width of `x` (36)", "28 to 31 for each"),
        (lambda x: x.reshape([-1, 6]), ["n"], (13,), "on axis 0 must be a multiple of 6", "12 or"),
        (lambda x: x + paddle.ones([5]), ["n"], (3,), "on axis 0 cannot be 3", "is 1 or 5 as"),
        (lambda x: x @ paddle.ones([5]), ["n"], (3,), "on axis 0 must be 5; it is 3", None),
    ],
)
def test_wording(function, declared, shape, message, hint):
    error = complaint(function, declared, shape)
    assert message in error.message
    assert hint in error.hint if hint else error.hint is None


def test_a_saved_model_says_the_same_everywhere(tmp_path, capsys):
    class Net(nn.Layer):
        def forward(self, x):
            return pyramid(x)

    jit.save(Net(), prefix := str(tmp_path / "net"), [InputSpec([None, 3, 16, 16])])
    np.save(tmp_path / "x.npy", x := np.zeros((1, 3, 20, 16), np.float32))
    message = "in `x`, the height must be a multiple of 8; it is 20"
    saved = r"(.|\n)*the model was saved with `x` as \[-1,3,16,16\]"
    with pytest.raises(ShapeError, match=message + saved):
        jit.load(prefix)(x)
    with pytest.raises(ShapeError, match=message + saved):
        inference.create_predictor(inference.Config(f"{prefix}.json", "")).run(
            [paddle.to_tensor(x)]
        )
    for line in ["run", prefix, f"{tmp_path}/x.npy"], ["show", prefix, "--shape", "1,3,20,w"]:
        assert main(line) == 1
        assert message in capsys.readouterr().err
