"""A layer and its saved copy agree, whichever library saves it and whichever loads it."""

import pytest

import pirjax
from tests.helpers import check
from tests.jit import saved_layers
from tests.jit.saved_layers import FORWARDS, network, observed, observed_in_copy, save
from tests.jit.test_saved_copies import custom_gradient
from tests.oracle.runner import in_paddle

pytestmark = pytest.mark.oracle

# Paddle cannot differentiate a loaded loop, even in a file of its own.
TRAINED_BY_PADDLE = [each for each in FORWARDS if each is not saved_layers.loop_from_a_constant]


def exchange(paddle, folder):
    found = {}
    for forward in FORWARDS:
        save(paddle, forward, f"{folder}/theirs_{forward.__name__}")
    for forward in TRAINED_BY_PADDLE:
        found[forward.__name__] = observed_in_copy(paddle, f"{folder}/{forward.__name__}")
    found["custom"] = observed_in_copy(paddle, f"{folder}/custom")
    paddle.jit.save(saved_layers.with_two_methods(paddle), f"{folder}/theirs_methods")
    return found | {"methods": saved_layers.from_both_methods(paddle, f"{folder}/methods")}


@pytest.fixture(scope="module")
def exchanged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("copies")
    for forward in FORWARDS:
        save(pirjax, forward, folder / forward.__name__)
    save(pirjax, custom_gradient, folder / "custom")
    pirjax.jit.save(saved_layers.with_two_methods(pirjax), folder / "methods")
    return folder, in_paddle(exchange, str(folder))


@pytest.mark.parametrize("forward", FORWARDS)
def test_paddles_file_in_pirjax(exchanged, forward):
    got = observed_in_copy(pirjax, exchanged[0] / f"theirs_{forward.__name__}")
    check(got, observed(pirjax, network(pirjax, forward)))


@pytest.mark.parametrize("forward", TRAINED_BY_PADDLE)
def test_our_file_in_paddle(exchanged, forward):
    check(exchanged[1][forward.__name__], observed(pirjax, network(pirjax, forward)))


def test_paddle_differentiates_the_forward_pass_of_a_py_layer(exchanged):
    def plain(paddle, net, x):
        y = net.a(x)
        return net.b(y.round() * (y * 2))

    check(exchanged[1]["custom"], observed(pirjax, network(pirjax, plain)))


def test_methods_and_the_order_of_dicts(exchanged):
    folder, found = exchanged
    check(found["methods"], saved_layers.BOTH_METHODS)
    ours = saved_layers.from_both_methods(pirjax, folder / "theirs_methods")
    check(ours, saved_layers.BOTH_METHODS)


def test_a_legacy_file_keeps_its_frozen_weights_its_keys_and_a_dropout_that_is_off(tmp_path):
    in_paddle(saved_layers.save_legacy, str(tmp_path), version=2)
    for forward in saved_layers.LEGACY:
        got = observed_in_copy(pirjax, tmp_path / forward.__name__)
        check(got, observed(pirjax, network(pirjax, forward)))
    assert "frozen.weight" in pirjax.load(tmp_path / "frozen_weight")
