"""Tensors and ops in a worker, which is forked after XLA has started its threads."""

import os

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import pirjax as paddle
from pirjax import io, nn
from pirjax.errors import DeviceError
from pirjax.io.dataloader.errors import WorkerError
from pirjax.runtime import devices
from pirjax.runtime.processes.identity import rank_and_world_size
from pirjax.testing import eager_tier
from tests.io.helpers import PATIENCE, loader_of, needs_workers

pytestmark = needs_workers


@pytest.fixture(params=[None, "cpu"], ids=["default device", "chosen device"])
def _device(request, monkeypatch):
    """Arrays on a chosen device are tied to it."""
    monkeypatch.setattr(devices, "_chosen", request.param and devices.find_device(request.param))


@pytest.fixture(params=["auto", "xla"])
def _tier(request):
    """A worker evaluates a small op by itself, and has its parent compile the others."""
    with eager_tier(request.param):
        yield


def check_same_as_in_parent(*functions):
    wanted = [np.asarray(function()) for function in functions]
    loader = loader_of(lambda i: np.asarray(functions[i]()), len(functions))
    for got, want in zip(loader, wanted, strict=True):
        np.testing.assert_allclose(got.numpy(), want, rtol=1e-4, atol=1e-4, strict=True)


@pytest.mark.usefixtures("_device", "_tier")
def test_ops_layers_and_compiled_functions_that_the_parent_has_run():
    x = paddle.to_tensor(np.random.default_rng(0).random((400, 400), "float32"))
    layer = nn.Linear(400, 2)
    static = paddle.jit.to_static(lambda x: layer(x).tanh())
    check_same_as_in_parent(
        lambda: x @ x,  # So large that XLA shares it among threads.
        lambda: paddle.to_tensor(x.numpy().T).astype("float64"),
        lambda: static(x),
        lambda: x[x > 0.99],
        lambda: paddle.grad(layer(x).sum(), layer.weight)[0],
    )


def test_a_training_step_that_the_parent_has_run():
    weight = paddle.to_tensor([8.0], stop_gradient=False)

    def step():
        (weight * weight).backward()
        with paddle.no_grad():
            weight.subtract_(0.25 * weight.grad)
        weight.clear_grad()

    run = paddle.jit.compile(paddle.jit.trace(step))
    run()
    assert list(loader_of(lambda _: [run(), run(), weight.item()][-1], 1)) == [1]
    assert weight.item() == 4


def test_a_tensor_that_is_still_being_computed_at_the_fork():
    x = paddle.ones([1000, 1000])
    product = x @ x @ x
    assert list(loader_of(lambda _: float(product.numpy()[0, 0]), 1)) == [1e6]


@pytest.mark.usefixtures("_tier")
def test_tensors_in_the_dataset_and_ops_in_collate_fn():
    rows = paddle.arange(4)

    def collate(samples):
        rows.add_(rows)  # Each worker has one batch.
        return paddle.stack([row for (row,) in samples]), rows

    options = {"batch_size": 2, "num_workers": 2, "collate_fn": collate, "timeout": PATIENCE}
    got = [
        [x.tolist() for x in batch] for batch in io.DataLoader(io.TensorDataset([rows]), **options)
    ]
    assert got == [[[0, 1], [0, 2, 4, 6]], [[2, 3], [0, 2, 4, 6]]]
    assert rows.tolist() == [0, 1, 2, 3]


def test_jax_arrays_become_tensors():
    table = jnp.arange(6.0)
    check_same_as_in_parent(lambda: paddle.Tensor(table, "int32", "cpu") + 1)


@pytest.mark.usefixtures("_tier")
def test_an_ops_check_of_its_data_raises():
    x = paddle.arange(3)
    for _ in range(2):  # The second worker takes the code without tracing.
        with pytest.raises(IndexError, match="7"):
            list(loader_of(lambda _: paddle.gather(x, paddle.to_tensor([7])), 1))


def test_plain_jax_is_refused_even_if_the_parent_has_compiled_it():
    table, double = jnp.arange(6.0), jax.jit(lambda x: jnp.cumsum(x) * 2)
    double(table)
    for function in lambda _: double(table), lambda _: table + 1:
        with pytest.raises(WorkerError, match="cannot run plain JAX code"):
            list(loader_of(function, 1))


def test_a_worker_has_one_cpu_and_its_parents_rank(monkeypatch):
    parent = os.getpid()
    monkeypatch.setattr(jax.distributed, "is_initialized", lambda: os.getpid() == parent)
    monkeypatch.setattr(jax, "process_index", lambda: 3 * (os.getpid() == parent))

    def look(_):
        with pytest.raises(DeviceError):
            paddle.set_device("gpu")
        return jax.config.jax_platforms, len(jax.devices()), rank_and_world_size()[0]

    assert list(loader_of(look, 1)) == [["cpu", 1, 3]]


def test_a_tensor_on_an_accelerator_is_read_by_the_parent(monkeypatch):
    monkeypatch.setattr("pirjax.io.dataloader.forked_jax._has_host_memory", lambda client: False)
    held = [paddle.to_tensor(jax.device_put(np.float32([1, 2])))]
    loader = loader_of(lambda i: held[0].tolist()[i], 2)
    assert list(loader) == [1, 2]
    batches = iter(loader)
    held.clear()
    with pytest.raises(DeviceError, match="written or freed since the workers started"):
        next(batches)


@eager_tier("xla")
def test_later_epochs_compile_nothing(monkeypatch):
    from pirjax.io.dataloader import compiling

    requests, compile_ = [], compiling._compile
    monkeypatch.setattr(compiling, "_compile", lambda *x: requests.append(x) or compile_(*x))
    loader = loader_of(lambda i: paddle.to_tensor(np.full((3, 1, 7), -i)).abs().numpy().max())
    assert [list(loader), list(loader)] == [[0, 1, 2, 3]] * 2
    assert len(requests) == 1


@eager_tier("xla")
def test_a_worker_does_not_spoil_the_disk_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PIRJAX_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr("pirjax.runtime.disk_cache._chosen", [])

    def read(_):
        return paddle.to_tensor(np.ones((5, 1, 7))).sign().numpy().sum()

    assert [*loader_of(read, 1), read(0), *loader_of(read, 1)] == [35] * 3
