"""`decorate` and `GradScaler`, in eager code and in one compiled step."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import amp, nn, optimizer
from pirjax.compiler.nests import leaves
from pirjax.errors import ArgumentError, PirjaxError, UsageError
from pirjax.nn import functional as F
from tests.helpers import check, normal

WAYS = {
    "eager": lambda step: step,
    "default": paddle.jit.to_static,
    "full_graph": paddle.jit.to_static(full_graph=True),
}
slow = pytest.mark.slow


def types(layer):
    return {name: tensor.dtype.label for name, tensor in layer.state_dict().items()}


@pytest.mark.parametrize(
    ("way", "level", "dtype"),
    [
        pytest.param(way, level, dtype, marks=[] if is_quick else slow)
        for way in WAYS
        for level in ("O1", "O2")
        for dtype in ("float16", "bfloat16")
        for is_quick in [way == "default" and (level == "O1") == (dtype == "float16")]
    ],
)
def test_a_network_converges(way, level, dtype):
    paddle.seed(0)
    points = normal(64, 2)
    x, labels = paddle.to_tensor(points), paddle.to_tensor(np.int64(points.prod(1) > 0))
    net = nn.Sequential(nn.Linear(2, 16), nn.BatchNorm1D(16), nn.ReLU(), nn.Linear(16, 2))
    adam = optimizer.AdamW(0.05, parameters=net.parameters(), grad_clip=nn.ClipGradByGlobalNorm(1))
    net, adam = amp.decorate(net, adam, level, dtype)
    scaler = amp.GradScaler(init_loss_scaling=2.0**20, incr_every_n_steps=20)

    @WAYS[way]
    def step(x, labels):
        with amp.auto_cast(level=level, dtype=dtype):
            logits = net(x)
            loss = F.cross_entropy(logits, labels)
        scaler.scale(loss).backward()
        scaler.step(adam)
        scaler.update()
        adam.clear_grad()
        return logits.detach(), loss.detach()

    for _ in range(50):
        logits, loss = step(x, labels)
    assert logits.dtype.label == dtype
    assert float(loss) < 0.1
    assert (scaler.state_dict()["scale"] < 2.0**20) == (dtype == "float16")
    if way != "eager":
        report = paddle.jit.explain(step)
        assert report.python_runs <= 2
        assert report.programs <= 2
        assert not report.splits


class Hooked(optimizer.Optimizer):
    def _create_accumulators(self, block, parameters):
        for p in parameters:
            self._add_accumulator("sum", p, fill_value=1)

    def _append_optimize_op(self, block, pair):
        total = self._get_accumulator("sum", pair[0]).add_(pair[1].abs())
        pair[0].subtract_(pair[1] / total * 0.1)


class InPython(optimizer.Optimizer):
    """It keeps a count, and rebinds its averages."""

    def __init__(self, rate, parameters):
        super().__init__(rate, parameters)
        self.count, self.averages = 0, {}

    @paddle.no_grad()
    def step(self):
        self.count += 1
        for p in self._parameter_list:
            self.averages[p] = self.averages.get(p, 0) * 0.5 + p.grad
            p.set_value(p - self.averages[p] * (0.1 / self.count))


BUILT_IN = "SGD Momentum Adam AdamW Adamax Adagrad Adadelta RMSProp Lamb NAdam RAdam ASGD Rprop"
OPTIMIZERS = {name: getattr(optimizer, name) for name in BUILT_IN.split()}
OPTIMIZERS |= {"Hooked": Hooked, "InPython": InPython}


@pytest.mark.parametrize(
    ("name", "way"),
    [
        pytest.param(name, way, marks=[] if is_quick else slow)
        for name in OPTIMIZERS
        for way in WAYS
        for is_quick in [name == "Adam" or (name not in BUILT_IN and way == "default")]
        if (name, way) != ("InPython", "full_graph")  # A program cannot rebind Python's names.
    ],
)
def test_a_skipped_step_leaves_no_trace(name, way):
    def state_after(factors):
        layer = nn.Layer()
        layer.w = nn.Parameter(normal(3))
        opt = OPTIMIZERS[name](0.1, parameters=[layer.w])
        amp.decorate(layer, opt, "O2", master_weight=name in BUILT_IN)
        scaler = amp.GradScaler(init_loss_scaling=64)

        @WAYS[way]
        def step(x):
            scaler.scale((layer.w * x).sum()).backward()
            scaler.step(opt)
            scaler.update()
            opt.clear_grad()

        for factor in factors:
            step(paddle.to_tensor([1, -2, factor], "float16"))
        if way == "default" and name != "InPython":
            assert not paddle.jit.explain(step).splits
        return [x.numpy() for x in leaves([layer.w, opt.state_dict()])]

    got, want = state_after([np.inf, 1, np.nan, 60000, 2]), state_after([1, 2])
    assert not np.array_equal(want[0], normal(3).astype("float16"))
    for a, b in zip(got, want, strict=True):
        check(a, b, 0)


def scaled_step(scaler, *pairs):
    for opt, factor in pairs:
        opt.clear_grad()
        scaler.scale(opt._parameter_list[0].sum() * factor).backward()


def sgd():
    return optimizer.SGD(1.0, [nn.Parameter(np.float32([0]))])


@pytest.mark.parametrize("uses_minimize", [False, True])
def test_the_scale_follows_runs_of_good_and_bad_steps(uses_minimize):
    scaler, opt, scales = amp.GradScaler(True, 8, 4, 0.5, 2, 2), sgd(), []
    for factor in 1, 1, 1, np.inf, 1, np.inf, np.nan, 1, 1:
        scaled_step(scaler, (opt, factor))
        if uses_minimize:
            scaler.minimize(opt, None)
        else:
            scaler.step(opt)
            scaler.update()
        assert bool(scaler._cache_found_inf) == (factor != 1)
        scales.append(float(scaler._scale))
    assert scales == [8, 32, 32, 32, 32, 32, 16, 16, 64]
    assert opt._parameter_list[0].tolist() == [-6]


def test_each_optimizer_is_skipped_for_its_own_gradients():
    scaler, bad, good = amp.GradScaler(init_loss_scaling=8), sgd(), sgd()
    scaled_step(scaler, (bad, np.inf), (good, 3))
    scaler.unscale_(bad)
    scaler.unscale_(good)
    assert good._parameter_list[0].grad.tolist() == [3]
    with pytest.raises(UsageError, match=r"unscale_\(\) has already"):
        scaler.unscale_(good)
    scaler.step(bad)
    scaler.step(good)
    for again in scaler.step, scaler.unscale_:
        with pytest.raises(UsageError, match=r"step\(\) has already"):
            again(good)
    scaler.update()
    assert [float(x) for x in (*bad._parameter_list, *good._parameter_list)] == [0, -3]
    assert float(scaler._scale) == 4


@pytest.mark.parametrize("settings", [{"enable": False}, {"use_dynamic_loss_scaling": False}])
def test_a_fixed_scale_needs_no_update(settings):
    scaler, opt = amp.GradScaler(incr_every_n_steps=1, **settings), sgd()
    for _ in range(2):
        scaled_step(scaler, (opt, 1))
        scaler.step(opt)
    scaler.update()
    assert opt._parameter_list[0].tolist() == [-2]
    assert float(scaler.scale(paddle.ones([]))) == scaler.get_init_loss_scaling()


@pytest.mark.parametrize("way", ["default", "full_graph"])
@pytest.mark.parametrize("updates_inside", [True, False])
def test_a_compiled_step_sees_loaded_state_and_new_settings(way, updates_inside):
    scaler, opt = amp.GradScaler(init_loss_scaling=2, incr_every_n_steps=3), sgd()

    @WAYS[way]
    def compiled():
        scaled_step(scaler, (opt, 1))
        scaler.step(opt)
        if updates_inside:
            scaler.update()

    def scale_after(count):
        for _ in range(count):
            compiled()
            if not updates_inside:
                scaler.update()
        return float(scaler._scale)

    assert scale_after(2) == 2
    saved = scaler.state_dict()
    assert scale_after(4) == 8
    scaler.load_state_dict(saved)
    assert scale_after(1) == 4
    scaler.set_incr_ratio(10.0)
    assert scale_after(3) == 40
    assert opt._parameter_list[0].tolist() == [-10]


@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_decorate_leaves_norms_and_excluded_layers(dtype):
    inner = nn.Sequential(nn.Linear(1, 1))
    layers = nn.Linear(1, 1), nn.BatchNorm2D(1), nn.LayerNorm(1), nn.Conv1D(1, 1, 1), inner
    net = nn.Sequential(*layers)
    assert amp.decorate(net) is net
    assert set(types(net).values()) == {"float32"}
    assert amp.decorate([net], None, "O2", dtype, excluded_layers=[nn.Conv1D, inner]) == [net]
    cast = {name[0] for name, found in types(net).items() if found == dtype}
    assert cast == ({"0"} if dtype == "float16" else {"0", "2"})


def test_save_dtype_changes_only_the_state_dict():
    layer = amp.decorate(nn.Linear(2, 2), level="O2", save_dtype="float32")
    state = layer.state_dict()
    assert set(types(layer).values()) == {"float32"}
    assert state["bias"].name == layer.bias.name
    layer.set_state_dict(state | {"bias": np.float32([1, 2])})
    check(layer.bias, np.float16([1, 2]))


def test_decorate_refuses_bad_arguments_before_it_casts():
    layer = nn.Linear(1, 1)
    for bad in {"optimizers": 1}, {"excluded_layers": int}, {"save_dtype": "int8"}, {"dtype": "f4"}:
        with pytest.raises(PirjaxError):
            amp.decorate(layer, level="O2", **bad)
    with pytest.raises(ArgumentError):
        amp.decorate(layer, level="O0")
    assert layer.weight.dtype == paddle.float32


@pytest.mark.parametrize(("master_weight", "want"), [(None, 1 - 2**-7), (False, 1)])
def test_master_weights_add_up_small_steps(master_weight, want):
    layer = nn.Linear(1, 1, nn.initializer.Constant(1), False)
    opt = optimizer.SGD(2.0**-10, layer.parameters())
    amp.decorate(layer, opt, "O2", "bfloat16", master_weight)
    layer.weight.sum().backward()
    for _ in range(8):
        opt.step()
    assert float(layer.weight) == want


@pytest.mark.parametrize("way", WAYS)
def test_master_gradients_add_up_in_float32(way):
    layer = nn.Linear(1, 1, nn.initializer.Constant(0), False)
    opt = optimizer.Momentum(1.0, 0, layer.parameters())
    amp.decorate(layer, opt, "O2", "bfloat16", master_grad=True)
    accumulate = WAYS[way](lambda x: layer(x).sum().backward())
    for _ in range(2):
        for x in 1, 2**-12:
            accumulate(paddle.full([1, 1], x, "bfloat16"))
        check(layer.weight.grad, np.float32([[1 + 2**-12]]), 0)
        layer.weight.grad = layer.weight.grad * 2
        opt.step()
        WAYS[way](opt.clear_grad)()
        check(layer.weight.grad, np.float32([[0]]))
    assert float(*opt._master_weights.values()) == -4 - 2**-10
