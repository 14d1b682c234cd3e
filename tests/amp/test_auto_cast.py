"""Which type each op runs in, in every mode."""

import threading

import numpy as np
import pytest

import pirjax as paddle
from pirjax import amp, nn
from pirjax.dispatch import Interpreter
from pirjax.errors import ArgumentError
from pirjax.nn import functional as F
from pirjax.static import InputSpec
from tests.helpers import check, leaf, normal, op_names

LOW, WIDE = "low", "float32"
ONE = np.ones(4, np.float32)
EXPRESSIONS = {  # Of x in float32 and h in 16 bits, with the types at O1, O2, O2 unpromoted and OD.
    "matmul": (lambda x, h: x @ x, LOW, LOW, LOW, LOW),
    "linear": (lambda x, h: F.linear(x, x, x[0]), LOW, LOW, LOW, LOW),
    "einsum": (lambda x, h: paddle.einsum("ij,jk", x, h), LOW, LOW, LOW, LOW),
    "conv": (lambda x, h: F.conv2d(x[None, None], x[None, None]), LOW, LOW, LOW, LOW),
    "attention": (lambda x, h: F.scaled_dot_product_attention(*[x[None]] * 3), *[LOW] * 4),
    "softmax": (lambda x, h: F.softmax(h), WIDE, LOW, LOW, WIDE),
    "sum": (lambda x, h: h.sum(), WIDE, LOW, LOW, WIDE),
    "relu": (lambda x, h: F.relu(h), LOW, LOW, LOW, WIDE),
    "mixed": (lambda x, h: x + h, WIDE, WIDE, LOW, WIDE),
    "concat": (lambda x, h: paddle.concat([h, x]), WIDE, WIDE, LOW, WIDE),
    "embedding": (lambda x, h: F.embedding(paddle.arange(2), h), WIDE, WIDE, WIDE, WIDE),
    "layer_norm": (lambda x, h: F.layer_norm(h, 4, x[0], x[1]), WIDE, LOW, LOW, WIDE),
    "batch_norm": (lambda x, h: F.batch_norm(h, ONE, ONE, x[0], x[1]), LOW, LOW, LOW, WIDE),
    "inverse": (lambda x, h: paddle.linalg.inv(h), WIDE, WIDE, WIDE, WIDE),
    "in place": (lambda x, h: h.clone().exp_().square_(), LOW, LOW, LOW, LOW),
    "cast in place": (lambda x, h: h.clone().cast_("float32"), WIDE, WIDE, WIDE, WIDE),
    "where in place": (lambda x, h: paddle.where_(x > 0, x.clone(), x), WIDE, WIDE, WIDE, WIDE),
    "round": (lambda x, h: x.round(), WIDE, WIDE, LOW, WIDE),
    "float64": (lambda x, h: x.double() @ x.double(), *["float64"] * 4),
    "integers": (lambda x, h: x.long().sum(), *["int64"] * 4),
}
SETTINGS = [{}, {"level": "O2"}, {"level": "O2", "use_promote": False}, {"level": "OD"}]


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
@pytest.mark.parametrize("name", EXPRESSIONS)
def test_an_op_runs_in_the_type_of_its_class(name, dtype):
    function, *wanted = EXPRESSIONS[name]
    for settings, want in zip(SETTINGS, wanted):
        with amp.auto_cast(dtype=dtype, **settings):
            program = paddle.jit.trace(function, InputSpec([4, 4]), InputSpec([4, 4], dtype))
        assert program.outputs[0].dtype.label == (dtype if want is LOW else want), settings


def test_results_are_those_of_explicit_casts():
    x, w = leaf(normal(3, 4)), leaf(normal(4, 4))
    with amp.auto_cast():
        got = F.softmax(x @ w)[:, 0]
    want = F.softmax((x.half() @ w.half()).float())[:, 0]
    check(got, want.numpy(), 0)
    for a, b in zip(paddle.grad(got, [x, w]), paddle.grad(want, [x, w])):
        check(a, b.numpy(), 0)


@pytest.mark.parametrize("names", [("softmax", "matmul"), ("softmax", "matmul_v2")])
def test_custom_lists_overrule_the_levels(names):
    x = paddle.ones([2, 2])
    with amp.auto_cast(
        custom_white_list={names[0], "elementwise_add"}, custom_black_list=[names[1]]
    ):
        assert F.softmax(x).dtype == (x + x).dtype == paddle.float16
        assert (x.half() @ x.half()).dtype == paddle.float32


@pytest.mark.parametrize(
    "settings",
    [
        {"level": "O3"},
        {"dtype": "float32"},
        {"custom_white_list": "exp"},
        {"custom_white_list": ["exp"], "custom_black_list": ["exp"]},
    ],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(ArgumentError):
        amp.auto_cast(**settings)


def test_the_innermost_block_decides_and_only_for_its_thread():
    x, seen = paddle.ones([2, 2]), []

    def look():
        seen.append(((x @ x).dtype.label, paddle.is_autocast_enabled(), amp.get_autocast_dtype()))

    with paddle.autocast("cuda", paddle.bfloat16):
        with amp.auto_cast(enable=False):
            look()
            amp.amp_guard()(look)()
        with amp.auto_cast(level="O0"):
            look()
        (thread := threading.Thread(target=look)).start()
        thread.join()
        with pytest.raises(ZeroDivisionError), amp.auto_cast():
            raise ZeroDivisionError
        look()
    look()
    off = "float32", False, "float16"
    assert seen == [
        off,
        ("float16", True, "float16"),
        off,
        off,
        ("bfloat16", True, "bfloat16"),
        off,
    ]


def test_updates_in_place_keep_their_types():
    x, layer = paddle.ones([2, 2]), nn.utils.spectral_norm(nn.Linear(2, 2))
    with amp.auto_cast(level="O2", use_promote=False):
        x[0] = 1e10
        x.T[1] = 1e-10
        layer(paddle.ones([1, 2]))
    check(x, np.float32([[1e10, 1e-10], [1, 1e-10]]), 0)
    assert layer.weight_u.dtype == paddle.float32


class Twice(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx, x):
        return x * 2

    @staticmethod
    def backward(ctx, gradient):
        return gradient @ (paddle.eye(4) * 2.0001)


@pytest.mark.parametrize("full_graph", [None, False, True])
def test_backward_and_step_inside_the_block_are_not_cast(full_graph):
    def weights_after(is_inside):
        w = paddle.nn.Parameter(normal(4, 4))
        clip = nn.ClipGradByGlobalNorm(0.1)
        optimizer = paddle.optimizer.RMSProp(1e-5, parameters=[w], grad_clip=clip)

        def step(x):
            with amp.auto_cast(level="O2", use_promote=False):
                loss = (x @ Twice.apply(w).float()).square().mean()
                with amp.auto_cast(is_inside, level="O2", use_promote=False):
                    loss.backward()
                    optimizer.step()

        step = step if full_graph is None else paddle.jit.to_static(step, full_graph=full_graph)
        step(paddle.to_tensor(normal(2, 4)))
        return w.numpy()

    check(weights_after(True), weights_after(False), 0)


@pytest.mark.parametrize("full_graph", [False, True])
def test_a_static_function_is_compiled_once_for_each_setting(full_graph):
    layer, x = nn.Linear(4, 4), leaf(normal(2, 4))
    static = paddle.jit.to_static(lambda x: layer(x), full_graph=full_graph)
    blocks = [{"enable": False}, {}, {"dtype": "bfloat16"}, {"custom_black_list": ["linear_v2"]}]
    for settings in blocks * 2:
        with amp.auto_cast(**settings):
            got, want = static(x), layer(x)
        check(got, want.numpy())
        check(*(paddle.grad(y.float().sum(), x)[0].numpy() for y in (got, want)), 1e-2)
    assert paddle.jit.explain(static).python_runs == len(blocks)


@amp.auto_cast(dtype="bfloat16")
def squared_if_positive(x):
    if x.sum() > 0:
        return x @ x
    return -x @ x


@amp.auto_cast()
def squared(x):
    return x @ x


def test_a_decorated_function_is_converted_and_replayed():
    x = paddle.ones([2, 2])
    assert paddle.jit.to_static(squared_if_positive, full_graph=True)(-x).tolist() == [[-2] * 2] * 2
    static = paddle.jit.to_static(squared)
    assert static(x).dtype == static(x).dtype == paddle.float16
    assert paddle.jit.explain(static).python_runs == 1


def test_a_saved_model_has_the_casts_and_keeps_its_types(tmp_path):
    layer, x = nn.Linear(4, 4), paddle.to_tensor(normal(2, 4))
    with amp.auto_cast():
        paddle.jit.save(layer, tmp_path / "model", [InputSpec([None, 4])])
        want = layer(x)
    loaded = paddle.jit.load(tmp_path / "model")
    assert op_names(loaded.program()).count("cast") == 3
    with amp.auto_cast(dtype="bfloat16"):
        check(loaded(x), want.numpy())
        assert paddle.jit.trace(loaded, x).outputs[0].dtype == paddle.float16


def test_other_interpreters_still_see_every_op():
    class Names(Interpreter):
        seen = ()

        def apply(self, opdef, operands, attrs):
            self.seen += (opdef.short_name,)
            return super().apply(opdef, operands, attrs)

    static, x = paddle.jit.to_static(lambda x: x @ x), paddle.ones([2, 2])
    with Names() as names, amp.auto_cast():
        static(x), static(x)
    assert names.seen == ("cast", "cast", "matmul") * 2
