"""Mixed precision and `recompute` against Paddle.

Its CPU build casts only in static programs, so those give the types. Its scaler works in eager code
once it is told that its place is a GPU.
"""

import inspect
from contextlib import suppress
from itertools import product
from unittest import mock

import numpy as np
import pytest

import pirjax
from pirjax.autograd.recomputation import recompute
from tests.helpers import check, normal
from tests.oracle.runner import in_paddle

pytestmark = pytest.mark.oracle

EXPRESSIONS = """x @ x; x + h; h * h; h * 2; h / x; h.exp(); h.log(); h.square(); paddle.pow(h, 2)
h.sum(); h.mean(); h.max(); h.prod(); h.cumsum(0); h.tanh(); x.tanh(); paddle.norm(h, 3, 0)
paddle.bmm(x[None], x[None]); paddle.concat([h, x]); h.rsqrt(); h.sqrt()
F.softmax(h); F.log_softmax(h); F.gelu(h); F.softplus(h); F.dropout(h); F.embedding(i, h)
F.layer_norm(h, 4, v, v); F.layer_norm(x, 4, v, v)
F.group_norm(img, 2); F.instance_norm(img, weight=v, bias=v); F.conv2d(img, w); F.conv2d(img, w, v)
F.conv2d_transpose(img, w); F.max_pool2d(img, 2); F.interpolate(img, [2, 2])
F.cross_entropy(h, i); F.binary_cross_entropy_with_logits(h, h); paddle.scatter(h, i, h)"""
SETTINGS = [
    {},
    {"level": "O2"},
    {"level": "O2", "use_promote": False},
    {"level": "OD"},
    {"custom_white_list": ["elementwise_add", "softmax"], "custom_black_list": ["matmul_v2"]},
]


def types(paddle):
    found = {}
    paddle.enable_static()
    for settings, low in product(SETTINGS, ["float16", "bfloat16"]):
        inputs = {"x": ([4, 4], "float32"), "v": ([4], "float32"), "w": ([4, 4, 1, 1], "float32")}
        inputs |= {"h": ([4, 4], low), "img": ([2, 4, 4, 4], low), "i": ([4], "int64")}
        for source in map(str.strip, EXPRESSIONS.replace("\n", ";").split(";")):
            with paddle.static.program_guard(paddle.static.Program()):
                scope = {name: paddle.static.data(name, *spec) for name, spec in inputs.items()}
                with (
                    suppress(TypeError),
                    paddle.amp.auto_cast(dtype=low, **settings),
                ):  # No kernel on a CPU.
                    result = eval(source, scope | {"paddle": paddle, "F": paddle.nn.functional})
                    found[source, low, str(settings)] = result.dtype == paddle.float32
    paddle.disable_static()
    return found


def interface(paddle):
    amp = paddle.amp
    names = [*amp.__all__, "autocast", "amp_guard", "amp_decorate", "AmpScaler"]
    callables = {name: getattr(amp, name) for name in names}
    callables |= {name: x for name, x in inspect.getmembers(amp.GradScaler) if name[0] != "_"}
    signatures = {
        name: [(p.name, p.default) for p in inspect.signature(x).parameters.values()]
        for name, x in callables.items()
    }
    return signatures, amp.white_list(), amp.black_list()


def scaled_training(paddle, state):
    """Adam's weights and the scaler's state after each step, from `state` on."""
    if paddle is pirjax:
        scaler = paddle.amp.GradScaler()
    else:
        with mock.patch("paddle.amp.grad_scaler._dygraph_tracer"):
            scaler = paddle.amp.GradScaler()
    scaler.load_state_dict(state)
    w = paddle.create_parameter([3], "float32")
    w.set_value(normal(3))
    adam, found = paddle.optimizer.Adam(0.1, parameters=[w]), []
    for factor in 1, 2, np.inf, 3, np.nan, np.inf, np.inf, 4, 5, 6, 7:
        with paddle.amp.auto_cast(enable=False):  # Paddle scales only after a float16 block.
            loss = scaler.scale((w * w * factor).sum())
        loss.backward()
        scaler.step(adam)
        scaler.update()
        adam.clear_grad()
        found.append((w.numpy(), list(loss.shape), scaler.state_dict()))
    return found


def first_state():
    return pirjax.amp.GradScaler(True, 1024, 3.0, 0.25, 2, 2).state_dict()


def recomputed(paddle):
    call = recompute if paddle is pirjax else paddle.distributed.fleet.utils.recompute
    found = []
    for use_reentrant in True, False:
        norm, x = paddle.nn.BatchNorm1D(3), paddle.to_tensor(normal(5, 3), stop_gradient=False)
        call(norm, x, use_reentrant=use_reentrant).exp().sum().backward()
        found += [t.numpy() for t in (x.grad, norm.weight.grad, norm._mean, norm._variance)]
    return found


def everything(paddle, state, path):
    paddle.amp.grad_scaler.float = repr  # Its message calls `float` in a way that NumPy refuses.
    loaded = paddle.jit.load(path)(paddle.to_tensor(normal(3))).numpy()
    return (
        interface(paddle),
        scaled_training(paddle, state),
        recomputed(paddle),
        loaded,
        types(paddle),
    )


def slope(x):
    return pirjax.grad(recompute(lambda x: x.sin().exp(), x), x)[0]


@pytest.fixture(scope="module")
def paddles(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("saved") / "slope")
    pirjax.jit.save(slope, path, [normal(3)])
    names = "interface", "training", "recomputed", "loaded", "types"
    return dict(zip(names, in_paddle(everything, first_state(), path)))


def test_signatures_and_lists(paddles):
    assert interface(pirjax) == paddles["interface"]


def test_types(paddles):
    ours, theirs = types(pirjax), paddles["types"]
    assert len(theirs) > len(ours) / 2
    assert [key for key in theirs if ours[key] != theirs[key]] == []


def test_scaling_and_skipping(paddles):
    for ours, theirs in zip(scaled_training(pirjax, first_state()), paddles["training"]):
        check(ours[0], theirs[0])
        assert ours[1:] == theirs[1:]


def test_paddles_state_loads(paddles):
    scaler, state = pirjax.amp.GradScaler(), paddles["training"][4][2]
    scaler.load_state_dict(state)
    assert scaler.state_dict() == state


def test_recompute_with_batch_norm(paddles):
    for ours, theirs in zip(recomputed(pirjax), paddles["recomputed"], strict=True):
        check(ours, theirs, 1e-4)


def test_paddle_runs_a_saved_program_that_recomputes(paddles):
    x = normal(3)
    check(paddles["loaded"], np.exp(np.sin(x)) * np.cos(x))
