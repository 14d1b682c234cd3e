"""Each model has Paddle's weights, by name, shape and distribution, and computes the same."""

import importlib
import inspect
import pkgutil

import numpy as np
import pytest

import pirjax
from pirjax.vision.models.weights import WEIGHTS
from tests.oracle.runner import in_paddle, selected

pytestmark = pytest.mark.oracle

LAYOUTS = [f"{name}()" for name in pirjax.vision.models.__all__ if name.islower()]
LAYOUTS += ["LeNet()", "vgg11(batch_norm=True)", "MobileNetV2(1.3)", "MobileNetV3Large(0.75, 0)"]
SIDES = {
    "LeNet()": 28,
    "alexnet(num_classes=0)": 67,
    "vgg11(batch_norm=True, num_classes=0)": 32,
    "resnet18(num_classes=5)": 33,
    "ResNet(resnet.BottleneckBlock, 18, 4, 0, False, 2)": 33,
    "mobilenet_v1(scale=0.25, num_classes=5)": 33,
    "mobilenet_v2(scale=0.25, num_classes=5)": 33,
    "mobilenet_v3_small(scale=0.5, num_classes=5)": 33,
    "mobilenet_v3_large(scale=0.25, num_classes=5)": 33,
    "densenet121(bn_size=1, dropout=0.25, num_classes=5)": 32,
    "squeezenet1_0(num_classes=5)": 47,
    "squeezenet1_1(num_classes=5, with_pool=False)": 47,
    "googlenet(num_classes=5)": 191,
    "inception_v3(num_classes=5)": 107,
    "ShuffleNetV2(0.25, 'swish', 5)": 33,
}
"""Small members of each family, with the side of their images."""


def layout(paddle, call):
    with paddle.LazyGuard():
        model = eval(call, dict(vars(paddle.vision.models)))
    return [(key, list(value.shape)) for key, value in model.state_dict().items()]


def run(paddle, call):
    """The deviations of the large initial weights, and results on weights that keep a signal."""
    model = eval(call, dict(vars(paddle.vision.models))).eval()
    state, rng = model.state_dict(), np.random.default_rng(0)
    spreads = [value.numpy().std() for value in state.values() if np.prod(value.shape) > 2000]
    for key, value in state.items():
        shape = tuple(value.shape)
        noise = rng.random(shape, np.float32) - 0.5
        if len(shape) == 1:
            state[key] = noise / 4 + np.float32(key.endswith(("weight", "variance")))
        else:
            state[key] = noise * float(24 / np.prod(shape[1:] if shape[2:] else shape[0])) ** 0.5
    model.set_state_dict(state)
    images = rng.random([1, 1 if "LeNet" in call else 3, SIDES[call], SIDES[call]], np.float32)
    with paddle.no_grad():
        results = model(paddle.to_tensor(images))
    return spreads, [each.numpy() for each in (results if type(results) is tuple else [results])]


def signatures(paddle):
    vision = paddle.vision
    items = {"read_file": vision.ops.read_file, "decode_jpeg": vision.ops.decode_jpeg}
    items |= {"BasicBlock": vision.models.resnet.BasicBlock}
    for module in vision, vision.datasets, vision.models, vision.transforms:
        items |= {name: getattr(module, name) for name in module.__all__}
    return {
        name: [(p.name, p.kind, p.default) for p in inspect.signature(item).parameters.values()]
        for name, item in items.items()
    }


def paddles_side(paddle, layouts, calls):
    names = (module.name for module in pkgutil.iter_modules(paddle.vision.models.__path__))
    modules = (importlib.import_module(f"paddle.vision.models.{name}") for name in names)
    return {
        "files": {file for each in modules for file in getattr(each, "model_urls", {}).values()},
        "names": {name for name, item in vars(paddle.vision).items() if callable(item)},
        "signatures": signatures(paddle),
        "layouts": {call: layout(paddle, call) for call in layouts},
        "runs": {call: run(paddle, call) for call in calls},
    }


@pytest.fixture(scope="module")
def theirs(request):
    return in_paddle(paddles_side, selected(request, "constructor"), selected(request, "call"))


def test_names_and_signatures(theirs):
    ours = signatures(pirjax)
    assert {name: ours[name] for name in theirs["signatures"]} == theirs["signatures"]
    assert theirs["names"] <= set(dir(pirjax.vision))


def test_published_files(theirs):
    assert set(WEIGHTS.values()) == theirs["files"]


@pytest.mark.parametrize("constructor", LAYOUTS)
def test_keys_and_shapes(constructor, theirs):
    assert layout(pirjax, constructor) == theirs["layouts"][constructor]


@pytest.mark.parametrize("call", SIDES)
def test_initial_weights_and_results(call, theirs):
    (spreads, results), (their_spreads, their_results) = run(pirjax, call), theirs["runs"][call]
    np.testing.assert_allclose(spreads, their_spreads, rtol=0.12)  # Five standard errors.
    for result, expected in zip(results, their_results, strict=True):
        np.testing.assert_allclose(result, expected, 0, 1e-4 * abs(expected).max(), strict=True)
