"""Tensors, layers, optimizers and checkpoints on a mesh."""

import socket

import numpy as np
import pytest

import pirjax as paddle
import pirjax.distributed as dist
from pirjax.distributed import ProcessMesh, Shard
from pirjax.errors import ArgumentError, DeviceError, FormatError
from tests.helpers import check
from tests.runtime.test_mesh import run_together


@pytest.mark.slow
def test_eight_devices(tmp_path):
    assert run_together([tmp_path], module="tests.distributed.on_mesh") == [0]


@pytest.mark.slow
def test_eight_devices_of_two_processes(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])
    arguments = ([tmp_path, rank, port] for rank in "01")
    assert run_together(*arguments, module="tests.distributed.on_mesh") == [0, 0]


def test_parts_of_a_mesh():
    mesh = ProcessMesh([[0, 1], [2, 3]], ["x", "y"])
    assert str(mesh[:, 1]) == "shape [2], process_ids [1, 3], dim_names ['x']"
    assert mesh.get_mesh_with_dim("y").process_ids == [0, 2, 1, 3]
    assert mesh.get_mesh_with_dim("y", 1) == mesh[:, 1] != mesh[0]
    assert (mesh[0, 1].dim_names, mesh.get_rank_by_dim_and_process_id("x", 2)) == (["d0"], 1)


@pytest.mark.parametrize(
    ("call", "error", "text"),
    [
        (lambda: ProcessMesh([0, 0]), ArgumentError, "distinct ids"),
        (lambda: ProcessMesh([]), ArgumentError, "distinct ids"),
        (lambda: ProcessMesh([0], ["x", "y"]), ArgumentError, "cannot have the names"),
        (lambda: dist.shard_tensor([1], ProcessMesh([99]), []), DeviceError, "JAX has only"),
        (lambda: dist.shard_tensor([1], ProcessMesh([0]), [Shard(1)]), ArgumentError, "rank 1"),
        (lambda: dist.shard_tensor([1], ProcessMesh([0]), [0]), ArgumentError, "1 placements"),
    ],
)
def test_bad_arguments(call, error, text):
    with pytest.raises(error, match=text):
        call()


def test_a_mesh_of_one_device():
    layer = dist.shard_layer(paddle.nn.Linear(2, 2), ProcessMesh([0]))
    x = dist.shard_tensor(np.ones((3, 2), "f4"), ProcessMesh([0]), [Shard(0)])
    layer(x).sum().backward()
    assert (x.placements, layer.weight.is_dist()) == ([Shard(0)], True)
    check(layer.weight.grad, np.full((2, 2), 3, "f4"))


@pytest.mark.parametrize("dtype", ["bool", "int64", "bfloat16", "complex128"])
def test_a_checkpoint_keeps_any_type_and_shape(dtype, tmp_path):
    shapes = [], [0, 2], [2, 3]
    dist.save_state_dict({str(s): paddle.ones(s, dtype) for s in shapes}, tmp_path)
    dist.load_state_dict(state := {str(s): paddle.zeros(s, dtype) for s in shapes}, tmp_path)
    check(list(state.values()), [paddle.ones(s, dtype).numpy() for s in shapes])


@pytest.mark.parametrize("name", ["0.index.json", "0-0.safetensors"])
def test_a_checkpoint_that_is_cut_short_changes_nothing(name, tmp_path):
    dist.save_state_dict({"a": paddle.ones([2]), "b": paddle.ones([99])}, tmp_path)
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-9])
    state = {"a": paddle.zeros([2]), "b": paddle.zeros([99])}
    with pytest.raises(FormatError, match="is damaged"):
        dist.load_state_dict(state, tmp_path)
    assert not state["a"].any()
