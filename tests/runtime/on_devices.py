"""Run by `test_mesh` in processes of their own: `python -m tests.runtime.on_devices [RANK PORT]`."""

import sys

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax import jit, nn
from pirjax.errors import OutOfRangeError
from pirjax.static import InputSpec
from tests.helpers import check, i64, leaf, normal


def network():
    paddle.seed(0)
    return nn.Sequential(
        nn.Conv2D(2, 4, 3), nn.BatchNorm2D(4), nn.ReLU(), nn.Flatten(), nn.Linear(16, 3)
    )


def check_inference(mesh):
    layer = network()
    layer.eval()
    program = jit.trace(layer, InputSpec([None, 2, 4, 4]))
    split, whole = jit.compile(program, mesh=mesh), jit.compile(program)
    for rows in 8, 3:
        x = leaf(normal(rows, 2, 4, 4))
        got, want = ([y, *paddle.grad(y * y, [x, layer[0].weight])] for y in (split(x), whole(x)))
        check(got, [tensor.numpy() for tensor in want])


def check_training(mesh):
    def train(**options):
        layer, x, labels = network(), normal(8, 2, 4, 4), np.arange(8) % 3
        optimizer = paddle.optimizer.Momentum(0.1, parameters=layer.parameters())

        def step(x, labels):
            loss = nn.functional.cross_entropy(layer(x), labels)
            loss.backward()
            optimizer.step()
            optimizer.clear_grad()
            return loss

        run = jit.compile(jit.trace(step, x, labels), **options)
        results = [run(x, labels) for _ in range(3)] + [weight + 0 for weight in layer.parameters()]
        assert run.compilations == 1
        return [result.numpy() for result in results]

    compiled, lowering = [], jax.stages.Lowered.compile
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            jax.stages.Lowered,
            "compile",
            lambda *args: compiled.append(lowering(*args)) or compiled[-1],
        )
        check(train(mesh=mesh), train())
    (step,) = [text for each in compiled if "all-reduce" in (text := each.as_text())]
    assert "f32[2,2,4,4]" in step  # Each of the 4 devices has 2 of the 8 images.


def check_sizes_and_errors(mesh):
    x = normal(8)
    check(jit.compile(jit.trace(lambda x: x[x > 0] * 2, x), mesh=mesh)(x), x[x > 0] * 2)
    index = i64([0, 1, 2, 9])
    with pytest.raises(OutOfRangeError, match="index 9"):
        jit.compile(jit.trace(paddle.gather, x, index), mesh=mesh)(x, index)


def check_one_of_several():
    layer, x = network()[4], leaf(normal(2, 16))
    out = jit.compile(jit.trace(layer, x), device="cpu:1")(x)
    assert out.payload.devices() == {jax.local_devices()[1]}
    check(paddle.grad(out, x)[0], paddle.grad(layer(x), x)[0].numpy())
    paddle.set_device("cpu:0")
    cast = layer.to("cpu:1").to(dtype="float64").float()
    assert cast.weight.payload.devices() == {jax.local_devices()[1]}


def main(rank=None, port=None):
    jax.config.update("jax_platforms", "cpu")
    jax.config.update("jax_num_cpu_devices", 4 if rank is None else 2)
    if rank is not None:
        address = f"127.0.0.1:{port}"
        jax.config.update("jax_enable_preemption_service", False)
        jax.distributed.initialize(
            address,
            num_processes=2,
            process_id=int(rank),
            coordinator_bind_address=address,
            cluster_detection_method="deactivate",
        )
    check_inference(jax.make_mesh((2, 2), ("a", "b")))
    check_training(jax.devices())
    check_sizes_and_errors(jax.devices())
    check_one_of_several()


if __name__ == "__main__":
    main(*sys.argv[1:])
