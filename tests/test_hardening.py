"""Threads, interruptions, shared memory and leaks."""

import gc
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit, nn
from pirjax.inference import Config, PredictorPool, create_predictor
from pirjax.runtime.tiering import MOST_CALLS
from pirjax.static import InputSpec
from tests.helpers import check, f32, normal, op_names

THREADS = 8


def together(work):
    """`work(number)` in each thread, all starting at once."""
    start = threading.Barrier(THREADS, timeout=60)

    def run(number):
        start.wait()
        return work(number)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


def network():
    layer = nn.Sequential(nn.Conv2D(2, 3, 3), nn.BatchNorm2D(3))
    layer.eval()
    return layer, InputSpec([None, 2, 4, 4], name="x")


def test_one_compiled_program_serves_many_threads_and_compiles_once_for_each_shape():
    layer, spec = network()
    inputs = [normal(1 + number % 2, 2, 4, 4, seed=number) for number in range(THREADS)]
    run = jit.compile(jit.trace(layer, spec), optimize=False)
    for x, outputs in zip(inputs, together(lambda i: [run(inputs[i]) for _ in range(50)])):
        check(outputs, [layer(paddle.to_tensor(x)).numpy()] * 50)
    assert run.compilations == 2


def test_threads_share_counts_gradients_and_a_static_function():
    static = jit.to_static(lambda x: (x[x > 0] ** 2).sum())

    def work(number):
        x = paddle.to_tensor(np.arange(6, dtype="float32") - number % 3, stop_gradient=False)
        with paddle.no_grad():
            plain = [static(x) for _ in range(20)]
        return x.numpy().clip(0), plain, paddle.grad(static(x), x)

    for kept, plain, gradient in together(work):
        check([plain, gradient], [[(kept**2).sum()] * 20, [2 * kept]])


def test_threads_that_arrive_together_share_one_trace_and_its_code():
    traces = []

    def function(x):
        traces.append(x.shape)
        time.sleep(0.05)  # Lets the others arrive.
        return (x * x).sum()

    static = jit.to_static(function, full_graph=True)

    def work(number):
        x = paddle.to_tensor(f32([number]), stop_gradient=False)
        return paddle.grad(static(x), x)[0].item()

    assert together(work) == [2 * number for number in range(THREADS)]
    assert (traces, static.concrete_program.compiled.compilations) == ([[1]], 2)


def test_threads_bind_a_static_method_once():
    class Slow(dict):
        def __setitem__(self, key, value):
            time.sleep(0.05)
            super().__setitem__(key, value)

    class Network(nn.Layer):
        @jit.to_static
        def forward(self, x):
            return x

    layer = Network()
    vars(layer)["_static_methods"] = Slow()
    assert len(set(together(lambda _: layer.forward))) == 1


def test_threads_wait_for_a_lazy_parameter_to_be_filled():
    class Slow(nn.initializer.Constant):
        def __call__(self, *args):
            time.sleep(0.05)
            return super().__call__(*args)

    with paddle.LazyGuard():
        layer = nn.Linear(1, 1, weight_attr=Slow(3))
    assert together(lambda _: layer.weight.item()) == [3] * THREADS


def test_a_pool_of_predictors_serves_many_threads(tmp_path):
    layer, spec = network()
    jit.save(layer, tmp_path / "model", [spec])
    pool = PredictorPool(Config(tmp_path / "model"), THREADS)

    def work(number):
        predictor, outputs = pool.retrieve(number), []
        for turn in range(20):
            predictor.get_input_handle("x").copy_from_cpu(normal(1, 2, 4, 4, seed=number + turn))
            predictor.run()
            outputs.append(predictor.get_output_handle(*predictor.get_output_names()).copy_to_cpu())
        return outputs

    want = [layer(paddle.to_tensor(normal(1, 2, 4, 4, seed=i))).numpy() for i in range(28)]
    check(together(work), [want[number : number + 20] for number in range(THREADS)])


def test_a_trace_stays_in_its_thread():
    middle = threading.Barrier(THREADS, timeout=60)

    def function(x, number):
        middle.wait()
        for _ in range(number):
            x = x.sin()
        middle.wait()
        return x

    def work(number):
        if number % 2:
            return function(paddle.zeros([1]), number).tolist()
        with paddle.no_grad():
            return op_names(jit.trace(lambda x: function(x, number), InputSpec([1]))).count("sin")

    assert together(work) == [0, [0], 2, [0], 4, [0], 6, [0]]


@pytest.mark.parametrize("error", [RuntimeError, KeyboardInterrupt])
def test_an_interrupted_trace_leaves_nothing_behind(error):
    weight, fails = paddle.to_tensor(f32([1, 2])), [True]

    def function(x):
        def branch():
            weight.add_(x)
            if fails[0]:
                raise error
            return x * weight

        with paddle.no_grad():
            return paddle.static.nn.cond(x.sum() > 0, branch, lambda: x)

    static, x = jit.to_static(function, full_graph=True), paddle.ones([2])
    with pytest.raises(error):
        static(x)
    assert (paddle.in_dynamic_mode(), paddle.is_grad_enabled()) == (True, True)
    check(weight + x, f32([2, 3]))
    fails[0] = False
    check(static(x), f32([2, 3]))


@pytest.mark.parametrize(
    "place",
    [
        "pirjax.compiler.passes.manager.apply_patterns",
        "pirjax.runtime.evaluate.lower",
        "pirjax.runtime.xla.compile_lowered",
    ],
)
def test_an_interrupted_compilation_can_be_repeated(place, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    layer, spec = network()
    run, x = jit.compile(jit.trace(layer, spec)), normal(1, 2, 4, 4)
    with monkeypatch.context() as patch:
        patch.setattr(place, interrupt)
        with pytest.raises(KeyboardInterrupt):
            run(x)
    assert not jax.config.jax_enable_x64
    check(run(x), layer(paddle.to_tensor(x)).numpy())
    assert run.compilations == 1


def test_changing_an_array_after_handing_it_over_changes_nothing(tmp_path):
    raw = np.ones(4096 + 16, np.float32)
    array = raw[-raw.ctypes.data % 64 // 4 :][:4096]  # So aligned that JAX would share it.
    layer = nn.Linear(4096, 1, bias_attr=False)
    layer.weight.set_value(array[:, None])
    square = jit.compile(jit.trace(lambda x: layer(x) ** 2, array))
    jit.save(jit.to_static(lambda x: x, [InputSpec([4096], name="x")]), tmp_path / "model")
    predictor = create_predictor(Config(tmp_path / "model"))
    predictor.get_input_handle("x").copy_from_cpu(array)
    captured = jit.compile(jit.trace(lambda x: x * array, array))
    out, same = square(array), jit.compile(jit.trace(lambda x: x, array))(array)
    tensors = [paddle.to_tensor(array), paddle.Tensor(array), paddle.assign(array), same]
    array[:] = 7
    same.numpy()[:] = 9
    predictor.run()
    ones = np.ones(4096, np.float32)
    tensors += [predictor.get_output_handle(*predictor.get_output_names()).copy_to_cpu()]
    tensors += [captured(ones), layer.weight[:, 0], paddle.grad(out, layer.weight)[0][:, 0] / 8192]
    check(tensors, [ones] * 8)


@pytest.mark.parametrize(
    "kind", ["inference", "step", "eager", pytest.param("counts", marks=pytest.mark.slow)]
)
def test_ten_thousand_calls_leave_no_objects(kind):
    layer, x = nn.Linear(2, 2), paddle.ones([2])
    optimizer = paddle.optimizer.SGD(1e-6, layer.parameters())

    def step(x):
        layer(x).sum().backward()
        optimizer.step()
        optimizer.clear_grad()

    call = {
        "inference": jit.compile(jit.trace(layer, x)),
        "counts": jit.compile(jit.trace(lambda x: x[x > 0] * 2, x)),
        "step": jit.to_static(step, full_graph=True),
        "eager": layer,
    }[kind]

    def alive_after(calls):
        for _ in range(calls):
            call(x)
        gc.collect()
        return len(gc.get_objects()) + len(jax.live_arrays())

    before = alive_after(MOST_CALLS + 10)  # By then, eager ops are compiled too.
    assert alive_after(10_000) - before < 100
