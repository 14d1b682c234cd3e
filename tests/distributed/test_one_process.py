"""With one process, everything works and adds no op."""

import socket

import jax
import numpy as np
import pytest

import pirjax as paddle
import pirjax.distributed as dist
from pirjax.distributed import fleet
from pirjax.distributed.launch import lifetime
from pirjax.distributed.launch.job import Job, locate
from pirjax.errors import ArgumentError, DeviceError, ShapeError, UnsupportedError, UsageError
from pirjax.runtime.processes import joining


def test_collectives_pass_values_on():
    group, x = dist.init_parallel_env(), paddle.to_tensor([1.0, 2.0])
    assert (dist.get_rank(), group.nranks, dist.is_initialized()) == (0, 1, False)
    assert paddle.is_compiled_with_distribute()
    assert not jax.distributed.is_initialized()
    assert dist.all_reduce(x, dist.ReduceOp.AVG, dist.new_group([0])).wait()
    dist.broadcast(x, 0)
    dist.barrier()
    dist.all_gather(gathered := [], x)
    dist.scatter(x, [x * 2])
    assert (gathered[0].tolist(), x.tolist()) == ([1, 2], [2, 4])
    dist.all_gather_object(objects := [], {"a": 1})
    assert objects == [{"a": 1}]


def test_a_wrapped_step_is_the_same_program_and_is_replayed():
    layer = paddle.nn.Sequential(paddle.nn.Linear(2, 2), paddle.nn.SyncBatchNorm(2))
    x = paddle.to_tensor(np.eye(2, dtype="f4"))

    def plain(x):
        layer(x).sum().backward()

    def wrapped(x):
        loss = model(x).sum()
        loss.backward()
        dist.all_reduce(loss)
        dist.barrier()

    def names(function):
        return [op.op_name for op in paddle.jit.trace(function, x).walk()]

    want, model = names(plain), paddle.DataParallel(layer)
    assert names(wrapped) == want
    assert list(model.state_dict()) == list(layer.state_dict())
    static = paddle.jit.to_static(wrapped)
    for _ in range(4):
        static(x)
    assert paddle.jit.explain(static).way == "replay"


def test_bad_arguments():
    x = paddle.ones([2])
    for error, message, call in [
        (ArgumentError, "not in the group", lambda: dist.broadcast(x, 1)),
        (ArgumentError, "ReduceOp", lambda: dist.all_reduce(x, "sum")),
        (ArgumentError, "distinct", lambda: dist.new_group([0, 0])),
        (ArgumentError, "to itself", lambda: dist.send(x, 0)),
        (ArgumentError, "no option 'xpus'", lambda: dist.spawn(print, xpus="0")),
        (ArgumentError, "1 or more", lambda: dist.spawn(print, nprocs=0, backend="gloo")),
        (DeviceError, "GPU 99", lambda: dist.spawn(print, gpus="99")),
        (TypeError, "takes tensors", lambda: dist.all_reduce(np.ones(2))),
        (ShapeError, "there are 2", lambda: dist.scatter(x, [x, x])),
        (UnsupportedError, "fork", lambda: dist.spawn(print, start_method="fork")),
    ]:
        with pytest.raises(error, match=message):
            call()


def test_fleet_refuses_what_it_cannot_honour():
    strategy, layer = fleet.DistributedStrategy(), paddle.nn.Linear(1, 1)
    strategy.amp, strategy.find_unused_parameters = False, True
    for name, value in (
        ("amp", True),
        ("sharding_configs", {}),
        ("hybrid_configs", {"mp_degree": 2}),
    ):
        with pytest.raises(UnsupportedError, match="cannot honour"):
            setattr(strategy, name, value)
    strategy.hybrid_configs = {"dp_degree": 2}
    with pytest.raises(ArgumentError, match="dp_degree is 2"):
        fleet.init(is_collective=True, strategy=strategy)
    fleet.init(is_collective=True)
    assert fleet.distributed_model(layer) is layer
    assert fleet.is_first_worker()


def test_the_launchers_variables_are_read(monkeypatch):
    _, variables = Job(2, ["4", "6"], locate(ips="127.0.0.1,127.0.0.2", rank=1)).environments()
    assert (variables["PADDLE_MASTER"], variables["CUDA_VISIBLE_DEVICES"]) == (
        "127.0.0.1:6070",
        "6",
    )
    paddle.ones([1])
    with lifetime.environment(variables):
        env = dist.ParallelEnv()
        assert (env.rank, env.world_size, env.device_id, fleet.local_rank()) == (3, 4, 0, 1)
        assert env.current_endpoint == env.trainer_endpoints[3] == "127.0.0.2:6071"
        assert list(paddle.io.DistributedBatchSampler(range(8), 1)) == [[3], [7]]
        with pytest.raises(UsageError, match="init_parallel_env"):
            paddle.DataParallel(paddle.nn.Linear(1, 1))
        with pytest.raises(DeviceError, match="before any of them uses a tensor"):
            dist.init_parallel_env()
    assert dist.get_world_size() == 1


def test_without_hosts_nothing_leaves_loopback(monkeypatch):
    node = locate()
    assert (node.host, node.master.partition(":")[0]) == ("127.0.0.1", "127.0.0.1")
    for options in {"nnodes": 2}, {"master": "127.0.0.1"}, {"master": "127.0.0.1:1", "nnodes": 2}:
        with pytest.raises(ArgumentError):
            locate(**options)
    monkeypatch.setattr(socket, "gethostname", lambda: "box")
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: [(("192.0.2.1", 0),)])
    with pytest.raises(DeviceError, match="other machines may reach"):
        joining._require_gloo_on_loopback()
