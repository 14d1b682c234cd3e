"""For 2 processes: `DataParallel` and `SyncBatchNorm` against one process with the whole batch."""

import copy
from contextlib import nullcontext

import numpy as np
import paddle
import paddle.distributed as dist
import pytest
from paddle import nn
from paddle.distributed import fleet
from paddle.distributed.fleet.utils.hybrid_parallel_util import fused_allreduce_gradients
from paddle.errors import ShapeError

strategy = fleet.DistributedStrategy()
strategy.hybrid_configs = {"dp_degree": 2, "mp_degree": 1}
fleet.init(is_collective=True, strategy=strategy)
rank = fleet.worker_index()
X = np.random.default_rng(0).standard_normal((4, 8, 3, 2), np.float32)
OWN = slice(0, 3) if rank == 0 else slice(3, 8)


def close(got, want):
    np.testing.assert_allclose(got.numpy(), want.numpy(), rtol=1e-4, atol=1e-6)


def new_model(seed, normalizes):
    paddle.seed(seed)
    norm = nn.BatchNorm1D(4) if normalizes else nn.Identity()
    return nn.Sequential(nn.Conv1D(3, 4, 1), nn.Tanh(), norm, nn.Flatten(), nn.Linear(8, 1))


def train(model, rows, share, compile_step=lambda step: step):
    """Every other step only adds up its gradients."""
    optimizer = fleet.distributed_optimizer(paddle.optimizer.Momentum(0.1, 0.9, model.parameters()))

    @compile_step
    def backward(x):
        ((model(x) - 1).square().sum() / share).backward()

    for step, x in enumerate([*X, *X]):
        with getattr(model, "no_sync", nullcontext)() if step % 2 == 0 else nullcontext():
            backward(paddle.to_tensor(x[rows]))
        if step % 2:
            optimizer.step()
            optimizer.clear_grad()
    return model


def check_ways(normalizes):
    want = train(new_model(0, normalizes), slice(None), 32).state_dict()
    ways = [
        (None, None),
        *((x, full) for x in ("inner", "outer", "step") for full in (False, True)),
    ]
    for part, full_graph in ways:
        print(normalizes, part, full_graph)
        static = paddle.jit.to_static(full_graph=full_graph)
        model = nn.SyncBatchNorm.convert_sync_batchnorm(new_model(rank, normalizes))
        model = fleet.distributed_model(static(model) if part == "inner" else model)
        model = static(model) if part == "outer" else model
        got = train(model, OWN, 16, *[static] * (part == "step")).state_dict()
        assert list(got) == list(want)
        for key in want:
            close(got[key], want[key])
        if part == "outer" and not normalizes:
            assert paddle.jit.explain(model).python_runs < 8
    if rank == 0:
        paddle.jit.save(model, "saved", [paddle.static.InputSpec([None, 3, 2])])
        close(paddle.jit.load("saved")(X[0]), model.eval()(paddle.to_tensor(X[0])))


def check_whole_step():
    def trained(model, rows, share, compiles):
        optimizer = paddle.optimizer.Adam(0.01, parameters=model.parameters())

        def step(x):
            ((model(x) - 1).square().sum() / share).backward()
            optimizer.step()
            optimizer.clear_grad()

        run = paddle.jit.compile(paddle.jit.trace(step, X[0, rows])) if compiles else step
        for x in X:
            run(paddle.to_tensor(x[rows]))
        return model.parameters()

    want = trained(new_model(0, False), slice(None), 8, False)
    for got, each in zip(trained(paddle.DataParallel(new_model(rank, False)), OWN, 4, True), want):
        close(got, each)


class Branches(nn.Layer):
    def __init__(self):
        super().__init__()
        self.weights = nn.ParameterList([self.create_parameter([1]) for _ in range(3)])
        self.register_buffer("seen", paddle.to_tensor([rank + 5]), persistable=False)

    def forward(self, x):
        return self.weights[rank] * x


def gradients(model):
    found = [None if x.grad is None else x.grad.item() for x in model.parameters()]
    model.clear_gradients(False)
    return found


def check_unused_and_by_hand():
    model = paddle.DataParallel(Branches(), find_unused_parameters=True)
    assert model._layers.seen.item() == 5
    x = paddle.to_tensor([2.0 + 2 * rank])
    for each in model, copy.deepcopy(model):
        each(x).backward()
        assert gradients(each) == [1, 2, None]
    with model.no_sync():
        loss = model(x)
    loss.backward()
    assert gradients(model) == [[2, None, None], [None, 4, None]][rank]
    paddle.jit.to_static(lambda x: model(x).backward(), full_graph=True)(x)
    assert gradients(model) == [1, 2, 0]
    with model.no_sync():
        (model(x) * 0 + sum(model.parameters()) * x).backward()
    fused_allreduce_gradients(model.parameters(), fleet.get_hybrid_communicate_group())
    assert gradients(model) == [3, 3, 3]
    with pytest.raises(ShapeError, match="ranks 0 and 1 differ"):
        paddle.DataParallel(nn.Linear(2, 2 + rank))


def check_few_collectives():
    class Count(paddle.dispatch.Interpreter):
        collectives = 0

        def apply(self, opdef, operands, attrs):
            self.collectives += "collective" in opdef.traits
            return super().apply(opdef, operands, attrs)

    model = paddle.DataParallel(nn.Sequential(*(nn.Linear(2, 2) for _ in range(10))))
    with Count() as count:
        model(paddle.ones([1, 2])).sum().backward()
    assert count.collectives == 1


def check_an_empty_share():
    x = paddle.to_tensor(X[0] + 100)
    norm, plain = nn.SyncBatchNorm(2, data_format="NLC"), nn.BatchNorm1D(2, data_format="NLC")
    got, want = norm(x[: 8 * rank].astype("float32")), plain(x)
    np.testing.assert_allclose(got.numpy(), want.numpy()[: 8 * rank], atol=1e-4)
    close(norm._variance, plain._variance)


def check_mixed_precision_and_recompute():
    """An overflow in one process skips the step in all."""

    class Recomputed(nn.Sequential):
        def forward(self, x):
            return fleet.utils.recompute(super().forward, x * 1)

    model = paddle.DataParallel(Recomputed(nn.Linear(2, 4), nn.SyncBatchNorm(4), nn.Linear(4, 1)))
    optimizer = paddle.optimizer.SGD(0.1, model.parameters())
    scaler, weights = paddle.amp.GradScaler(init_loss_scaling=8.0), []
    for factor in 1, 1 + 1e9 * rank, 1:
        with paddle.amp.auto_cast():
            y = model(paddle.to_tensor(X[0, OWN, 0], stop_gradient=False))
        scaler.scale(y.astype("float32").square().mean() * factor).backward()
        scaler.step(optimizer), scaler.update(), optimizer.clear_grad()
        dist.all_gather_object(both := [], model.parameters()[0].tolist())
        assert both[0] == both[1]
        weights.append(both[0])
    assert weights[0] == weights[1] != weights[2]


def check_a_mesh_of_the_processes():
    paddle.seed(rank)
    layer, mesh = nn.Linear(2, 4), dist.ProcessMesh([0, 1])
    dist.broadcast(want := layer.weight.detach().clone(), 0)
    layer.weight = dist.shard_tensor(layer.weight, mesh, [dist.Shard(1)])
    close(layer.weight._local_value(), want[:, 2 * rank : 2 * rank + 2])
    close(layer(paddle.ones([1, 2]))[0], want.sum(0))


check_mixed_precision_and_recompute()
check_a_mesh_of_the_processes()
check_unused_and_by_hand()
check_few_collectives()
check_an_empty_share()
check_whole_step()
check_ways(normalizes=False)
check_ways(normalizes=True)
fleet.barrier_worker()
dist.destroy_process_group()
print("checked")
