"""For 3 processes: every collective, in each way of running code."""

import ipaddress
import os
from pathlib import Path

import jax
import numpy as np
import paddle
import paddle.distributed as dist
import pytest
from paddle.errors import DeviceError, ShapeError, TracingError, UnsupportedError, UsageError

early = paddle.ones([2])  # Paddle allows tensors before init_parallel_env.
with pytest.raises(UsageError, match="init_parallel_env"):
    dist.all_reduce(early)
world, rank = dist.init_parallel_env(), dist.get_rank()
assert (world.ranks, dist.get_world_size(), dist.is_initialized()) == ([0, 1, 2], 3, True)
assert dist.ParallelEnv().current_endpoint == dist.ParallelEnv().trainer_endpoints[rank]
T = paddle.to_tensor


def same(tensor, want):
    np.testing.assert_array_equal(tensor.numpy(), want)
    assert tensor.payload.devices() == {jax.local_devices()[0]}


def check_types():
    samples = {
        "bool": [[True, False, False], [True, True, False], [True, False, False]],
        "int64": [[2**60 + 1, -7], [1, 2], [3, 1]],
        "uint8": [[200, 1], [100, 2], [1, 3]],
        "int16": [[-300, 1], [100, 2], [1, 3]],
        "bfloat16": [[1.5, -0.0], [2, 4], [3, 1]],
        "float16": [[1.5, -0.0], [2, 4], [3, 1]],
        "float64": [[1 + 2**-40, 1], [2, np.nan], [3, 2]],
        "complex64": [[1 + 2j], [3j], [-1]],
    }
    for dtype, rows in samples.items():
        tensors = [T(np.array(row), dtype) for row in rows]
        rows = np.stack([np.asarray(tensor.payload) for tensor in tensors])
        reductions = {dist.ReduceOp.SUM: np.add, dist.ReduceOp.PROD: np.multiply}
        if dtype in ("bool", "int64", "float64"):
            reductions |= {dist.ReduceOp.MAX: np.maximum, dist.ReduceOp.MIN: np.minimum}
        for op, function in reductions.items():
            dist.all_reduce(x := tensors[rank].clone(), op)
            assert x.dtype == tensors[0].dtype
            same(x, function.reduce(rows, dtype=rows.dtype))
        dist.broadcast(x := tensors[rank].clone(), 0)
        assert np.asarray(x.payload).tobytes() == rows[0].tobytes()
        dist.all_gather(found := [], tensors[rank])
        same(paddle.stack(found), rows)


def check_collectives():
    task = dist.all_reduce(x := T(float(rank)), dist.ReduceOp.AVG, sync_op=False)
    assert task.wait()
    assert task.is_completed()
    assert (x.shape, x.item()) == ([], 1)
    dist.all_reduce(x := T([-rank * rank]), dist.ReduceOp.AVG)
    same(x, [-1])
    dist.all_reduce(x := paddle.zeros([0, 2]))
    dist.wait(x)
    dist.reduce((base := T([rank + 1, 9]))[:1], dst=1)
    same(base, [[1, 6, 3][rank], 9])
    dist.gather(T([rank]), found := [], dst=2)
    assert [x.item() for x in found] == ([0, 1, 2] if rank == 2 else [])
    dist.all_gather(x := paddle.zeros([3, 2], "int64"), T([[rank, 5]]))
    same(x, [[0, 5], [1, 5], [2, 5]])
    parts = [T([10 * rank + to]) for to in range(3)]
    dist.scatter(x := T([0]), parts if rank == 1 else None, src=1)
    same(x, [10 + rank])
    dist.reduce_scatter(x, parts)
    same(x, [30 + 3 * rank])
    dist.alltoall(found := [], parts)
    dist.alltoall_single(x := T([0, 0, 0]), paddle.concat(parts))
    for received in paddle.concat(found), x:
        same(received, [rank, 10 + rank, 20 + rank])
    dist.all_gather_object(found := [], "x" * 1000 * rank)
    assert list(map(len, found)) == [0, 1000, 2000]
    dist.broadcast_object_list(found := [{"from": rank}], src=2)
    assert found == [{"from": 2}]
    dist.scatter_object_list(found, list("abc") if rank == 0 else None)
    assert found == ["abc"[rank]]
    with pytest.raises(ShapeError, match="to be overwritten"):
        dist.reduce_scatter(T([0, 0]), parts)


def check_groups_and_pairs():
    group = dist.new_group([2, 0])
    assert (dist.get_rank(group), dist.get_world_size(group)) == [(0, 2), (-1, -1), (1, 2)][rank]
    dist.broadcast(x := T([rank]), src=2, group=group)
    same(x, [[2, 1, 2][rank]])
    dist.barrier(group)
    dist.destroy_process_group(group)
    assert dist.get_group(group.id) is None
    if rank:
        (dist.send if rank == 2 else dist.recv)(x := T([rank * 1.5]), 3 - rank)
        same(x, [3])
        with pytest.raises(UsageError, match="both send first"):
            dist.isend(x, 3 - rank)
    ring = [
        dist.P2POp(dist.isend, T([rank]), (rank + 1) % 3),
        dist.P2POp(dist.irecv, x := T([-1]), (rank - 1) % 3),
    ]
    assert [task.wait() for task in dist.batch_isend_irecv(ring)] == [True, True]
    same(x, [(rank - 1) % 3])


def check_compiled():
    def function(x):
        dist.all_reduce(unused := x + 1)
        dist.all_reduce(total := x * 2)
        if total.sum() > 0:
            dist.broadcast(total, 0)
        dist.all_gather(parts := [], x)
        dist.barrier()
        return total + parts[1], unused if rank == 0 else None

    for full_graph in False, True:
        spec = [paddle.static.InputSpec([None])]
        static = paddle.jit.to_static(function, spec, full_graph=full_graph)
        for step, size in enumerate([2, 2, 2, 3, 5]):
            same(static(paddle.full([size], rank + step + 0.0))[0], [7 * step + 7] * size)
    with pytest.raises(TracingError, match="Python objects"):
        paddle.jit.trace(lambda: dist.all_gather_object([], 1))
    program = paddle.jit.trace(lambda x: (dist.all_reduce(y := x + 1), y)[1], early)
    same(paddle.jit.compile(paddle.pir.parse(str(program)))(early), [6, 6])
    function, params = paddle.jit.to_jax(program)
    with pytest.raises(UnsupportedError, match="between compiled computations"):
        jax.jit(function)(params, np.ones(2, "f4"))
    with pytest.raises(UnsupportedError, match="comm.all_reduce"):
        paddle.jit.save(program, f"refused{rank}")


def check_loader():
    class Rows(paddle.io.Dataset):
        def __len__(self):
            return 12

        def __getitem__(self, index):
            with pytest.raises(DeviceError, match="has no collectives"):
                dist.all_gather_object([], index)
            row = paddle.to_tensor([index, dist.get_rank()])
            return row + paddle.lgamma(paddle.ones([1])).astype("int64")  # It must be compiled.

    sampler = paddle.io.DistributedBatchSampler(Rows(), 2)
    for step, batch in enumerate(
        paddle.io.DataLoader(Rows(), batch_sampler=sampler, num_workers=2)
    ):
        same(batch, [[6 * step + 2 * rank + row, rank] for row in (0, 1)])
        dist.all_reduce(batch)
    same(batch, [[24, 3], [27, 3]])


def check_listeners():
    own = {
        os.path.realpath(path).rpartition("[")[2][:-1] for path in Path("/proc/self/fd").iterdir()
    }
    tables = filter(Path.exists, map(Path, ["/proc/net/tcp", "/proc/net/tcp6"]))
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    listeners = [row[1].partition(":")[0] for row in rows if row[3] == "0A" and row[9] in own]
    assert len(listeners) == (2 if rank == 0 else 1)  # Gloo's, and the coordinator's.
    for text in listeners:
        address = ipaddress.ip_address(
            np.frombuffer(bytes.fromhex(text), ">u4").astype("=u4").tobytes()
        )
        assert (getattr(address, "ipv4_mapped", None) or address).is_loopback, address


check_types()
check_collectives()
check_groups_and_pairs()
check_compiled()
check_loader()
check_listeners()
dist.destroy_process_group()
assert not dist.is_initialized()
print("checked")
