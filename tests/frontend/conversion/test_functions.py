"""A function that is traced once gives eager's values and gradients, whichever path it takes."""

import pytest

import pirjax as paddle
from pirjax.static import InputSpec
from tests.frontend.conversion import models
from tests.frontend.conversion.functions import FUNCTIONS, INPUTS
from tests.helpers import check

SPECS = [InputSpec([None, 3], stop_gradient=False), InputSpec([], "int64")]
QUICK = {
    *("early_returns", "boolean_operators", "none_or_tensor", "break_and_continue", "previous_row"),
    *("returns_from_nested_loops", "appends", "numbers", "callees"),
}


def value_and_gradient(function, x, n):
    x = paddle.to_tensor(x, stop_gradient=False)
    y = function(x, paddle.to_tensor(n))
    found = [None] if y.stop_gradient else paddle.grad(y.sin(), x, allow_unused=True)
    return y.numpy(), 0 * x.numpy() if found[0] is None else found[0].numpy()


@pytest.mark.parametrize(
    "name",
    [pytest.param(name, marks=[] if name in QUICK else pytest.mark.slow) for name in FUNCTIONS],
)
def test_a_saved_program_equals_eager_code(name, tmp_path):
    function = FUNCTIONS[name]
    paddle.jit.save(function, tmp_path / "model", SPECS)
    loaded = paddle.jit.load(tmp_path / "model")
    for inputs in INPUTS:
        for got, want in zip(*(value_and_gradient(f, *inputs) for f in (loaded, function))):
            check(got, want)


@pytest.mark.slow
@pytest.mark.parametrize("kind", [models.Detector, models.Decoder])
def test_a_saved_model_equals_eager_code(kind, tmp_path):
    wanted = models.saved(kind, tmp_path / "model")
    assert len({want[0].shape for want in wanted}) > 1
    loaded = paddle.jit.load(tmp_path / "model")
    for inputs, want in zip(kind.inputs, wanted):
        check(list(loaded(*inputs)), want)
