"""Run by `test_sharding` in processes of their own, since JAX fixes its devices at the start.

`python -m tests.distributed.on_mesh FOLDER [RANK PORT]` has 8 devices, in one process or in two.
"""

import copy
import sys
from pathlib import Path

import jax
import numpy as np
import pytest

import pirjax as paddle
import pirjax.distributed as dist
from pirjax import jit, nn
from pirjax.autograd.recomputation import recompute
from pirjax.distributed import ProcessMesh, Replicate, Shard
from pirjax.errors import ArgumentError, FormatError, OutOfRangeError
from tests.helpers import check, i64, leaf, normal

GRID = ProcessMesh(np.arange(8).reshape(2, 4), ["dp", "mp"])
LINE = ProcessMesh(list(range(8)), ["dp"])
TOKENS = np.arange(8 * 6).reshape(8, 6) * 7 % 32


def transformer():
    paddle.seed(0)
    with paddle.utils.unique_name.guard():
        block = nn.TransformerEncoderLayer(16, 4, 32)
        return nn.Sequential(nn.Embedding(32, 16), block, nn.Linear(16, 32))


def by_columns_and_rows(name, layer, mesh):
    if isinstance(layer, nn.Linear):
        axis = 0 if name.endswith(("out_proj", "linear2")) else 1
        layer.weight = dist.shard_tensor(layer.weight, mesh, [Replicate(), Shard(axis)])


def trainer(mesh=None, stage=None, wrap=lambda step: step):
    model = transformer()
    if mesh is not None:
        dist.shard_layer(model, mesh, by_columns_and_rows if mesh.ndim == 2 else None)
    clip = nn.ClipGradByGlobalNorm(1.0)
    optimizer = paddle.optimizer.AdamW(0.01, 0.9, 0.99, 1e-4, model.parameters(), grad_clip=clip)
    if mesh is not None:
        dist.shard_optimizer(optimizer, stage and stage("dp"))

    def step(tokens):
        if mesh is not None:
            tokens = dist.shard_tensor(tokens, mesh, [Shard(0)])
        loss = nn.functional.cross_entropy(model(tokens), (tokens + 1) % 32)
        loss.backward()
        optimizer.step()
        optimizer.clear_grad()
        return loss

    return model, optimizer, wrap(step)


def losses(step, count):
    return np.float32([step(paddle.to_tensor(TOKENS)).item() for _ in range(count)])


def share_of(tensors):
    return sum(x._local_value().size for x in tensors) / sum(x.size for x in tensors)


def check_tensors(folder):
    data = normal(4, 8)
    x = dist.shard_tensor(data, GRID, [Shard(0), Shard(-1)], stop_gradient=False)
    assert (x.is_dist(), x.process_mesh, x.placements) == (True, GRID, [Shard(0), Shard(1)])
    assert x._local_value().shape == [2, 2]
    y = dist.reshard(x.exp(), GRID.get_mesh_with_dim("mp"), [Shard(0)])
    assert (y.placements, y._local_value().shape) == ([Shard(0), Replicate()], [1, 8])
    again = dist.shard_tensor(leaf(data), LINE, [Shard(1)])
    again.sum().backward()
    check(again.grad, np.ones_like(data))
    check([again * x, x * again], [data * data] * 2)
    check(again.reshape([4, 2, 4]).transpose([2, 0, 1]), data.reshape(4, 2, 4).transpose(2, 0, 1))
    plain = leaf(data)
    total = dist.unshard_dtensor(y * plain)
    assert not total.is_dist()
    total.sum().backward()
    check([total, x.grad, plain.grad], [np.exp(data) * data] * 2 + [np.exp(data)])
    check(x[x > 0], data[data > 0])
    uneven = dist.shard_tensor(np.arange(6) << 40, GRID, [Shard(0), Shard(0)])
    assert (uneven.placements, uneven.tolist()[1]) == ([Shard(0), Replicate()], 1 << 40)
    with pytest.raises(OutOfRangeError, match="index 9"):
        paddle.gather(x, paddle.to_tensor(i64([9])))


def check_weights(folder):
    with paddle.LazyGuard():
        layer = nn.Linear(8, 8, nn.initializer.Constant(2))
    layer.weight = dist.shard_tensor(layer.weight, LINE, [Shard(1)])
    assert not layer.weight._is_initialized()
    check(layer(paddle.ones([1, 8])), np.full((1, 8), 16, "f4"))
    layer.set_state_dict({"weight": normal(8, 8), "bias": normal(8)})
    for each in layer, copy.deepcopy(layer), copy.deepcopy(layer).to(dtype="float64"):
        assert share_of([each.weight]) == 1 / 8
        check(each.weight.astype("float32"), normal(8, 8))
    prefix = str(folder / f"model{jax.process_index()}")
    layer.register_forward_post_hook(lambda _, __, y: dist.reshard(y, LINE, [Shard(1)]))
    jit.save(layer, prefix, [paddle.static.InputSpec([None, 8])])
    check(jit.load(prefix)(normal(2, 8)), normal(2, 8) @ normal(8, 8) + normal(8), 1e-5)


def check_training(folder):
    whole = lambda step: jit.to_static(step, full_graph=True)  # noqa: E731
    for mesh, stage, wrap, count in [
        (GRID, dist.ShardingStage1, whole, 4),
        (LINE, dist.ShardingStage3, jit.to_static, 4),
        (GRID, dist.ShardingStage2, jit.to_static, 4),
        (GRID, dist.ShardingStage2, lambda step: step, 2),
    ]:
        want = losses(trainer(wrap=wrap)[2], count)
        assert want[-1] < want[0]
        model, optimizer, step = trainer(mesh, stage, wrap)
        check(losses(step, count), want, 1e-4)
        moments = [x for x in optimizer.state_dict().values() if x.size > 1]
        assert share_of(moments) < (0.126 if mesh is LINE else 0.25)
        assert share_of(model.parameters()) < (0.126 if mesh is LINE else 0.5)
        if wrap is jit.to_static:
            runs = jit.explain(step).python_runs
            losses(step, 2)
            report = jit.explain(step)
            assert (report.python_runs, report.splits) == (runs, {}), report


def check_checkpoints(folder):
    def state_of(model, optimizer):
        return {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "epoch": 0}

    *saved, step = trainer(LINE, dist.ShardingStage3, jit.to_static)
    dist.save_state_dict(state_of(*saved), folder / "checkpoint")
    losses(step, 2)
    dist.save_state_dict(state_of(*saved) | {"epoch": 7}, folder / "checkpoint")
    paddle.seed(1)
    want = losses(step, 2)
    *loading, step = trainer(GRID, None, jit.to_static)
    dist.load_state_dict(state := state_of(*loading), folder / "checkpoint")
    paddle.seed(1)
    check(losses(step, 2), want, 1e-4)
    assert (state["epoch"], loading[0][2].weight.placements) == (7, [Replicate(), Shard(1)])
    plain = {"model": transformer().state_dict()}
    first = {name: x.numpy() for name, x in plain["model"].items()}
    dist.load_state_dict(plain, folder / "checkpoint")
    assert not np.array_equal(plain["model"]["0.weight"], first["0.weight"])
    dist.load_state_dict(plain, folder / "checkpoint", unique_id=0)
    with pytest.raises(ArgumentError, match="has no entry"):
        dist.load_state_dict(plain | {"other": paddle.ones([1])}, folder / "checkpoint")
    with pytest.raises(FormatError, match="has no 0.index.json"):
        dist.load_state_dict(plain, folder)
    check(list(plain["model"].values()), list(first.values()))


def check_other_layers_and_optimizers(folder):
    def train(make, mesh):
        paddle.seed(0)
        model = nn.Sequential(nn.Conv2D(2, 8, 3), nn.BatchNorm2D(8), nn.Flatten(), nn.Linear(32, 8))
        optimizer = make(0.01, parameters=model.parameters())
        x = paddle.to_tensor(normal(8, 2, 4, 4))
        if mesh is not None:
            dist.shard_layer(
                model, mesh, input_fn=lambda xs, _: dist.reshard(xs[0], mesh, [Shard(0)])
            )
            dist.shard_optimizer(optimizer, dist.ShardingStage3("dp"))

        @jit.to_static
        def step(x):
            model(x).sin().mean().backward()
            optimizer.step()
            optimizer.clear_grad()

        step(x), step(x), step(x)
        paddle.save(model.state_dict(), path := str(folder / f"{jax.process_index()}.pdparams"))
        assert "Tensor(shape=[8]" in repr(model[1]._mean)
        return [x.numpy() for name, x in paddle.load(path).items() if name != "0.bias"]

    for make in paddle.optimizer.Momentum, paddle.optimizer.Lamb:
        check(train(make, LINE), train(make, None), 1e-3)


def check_mixed_precision(folder):
    def train(mesh):
        model = transformer()
        if mesh is not None:
            dist.shard_layer(model, mesh, by_columns_and_rows)
        optimizer = paddle.optimizer.Adam(0.01, epsilon=1e-4, parameters=model.parameters())
        paddle.amp.decorate(model, optimizer, "O2")
        scaler = dist.shard_scaler(
            paddle.amp.GradScaler(init_loss_scaling=2.0**18, decr_ratio=2**-9)
        )
        if mesh is not None:
            dist.shard_optimizer(optimizer, dist.ShardingStage1("dp"))

        @jit.to_static
        def step(tokens):
            with paddle.amp.auto_cast(level="O2"):
                logits = model[2](recompute(model[1], model[0](tokens)))
                loss = nn.functional.cross_entropy(logits.astype("float32"), (tokens + 1) % 32)
            scaler.scale(loss * 99).backward()
            scaler.step(optimizer)
            scaler.update()
            optimizer.clear_grad()
            return loss

        return losses(step, 5), scaler.state_dict()["scale"], optimizer

    (*got, optimizer), (*want, _) = train(GRID), train(None)
    assert want[0][-1] < want[0][0]
    assert want[1] < 2**18
    check(got, want, 1e-2)
    assert share_of(optimizer.state_dict()["master_weights"].values()) < 0.25


def check_stages_on_meshes_of_their_own(folder):
    first, second, x = nn.Linear(4, 4), nn.Linear(4, 4), paddle.to_tensor(normal(4, 4))
    want = paddle.grad(second(first(x)).sin(), first.weight)[0].numpy()
    dist.shard_layer(first, GRID[0]), dist.shard_layer(second, GRID[1])
    y = second(dist.reshard(first(x), GRID[1], [Shard(0)]))
    assert y.process_mesh == GRID[1]
    check(paddle.grad(y.sin(), first.weight)[0], want, 1e-5)


if __name__ == "__main__":
    folder, *process = sys.argv[1:]
    jax.config.update("jax_num_cpu_devices", 4 if process else 8)
    checks = [check_tensors, check_weights, check_training, check_checkpoints]
    if process:
        address = f"127.0.0.1:{process[1]}"
        jax.config.update("jax_enable_preemption_service", False)
        options = {"coordinator_bind_address": address, "cluster_detection_method": "deactivate"}
        jax.distributed.initialize(address, 2, int(process[0]), **options)
    else:
        checks += check_other_layers_and_optimizers, check_mixed_precision
        checks.append(check_stages_on_meshes_of_their_own)
    for each in checks:
        each(Path(folder))
