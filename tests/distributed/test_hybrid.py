"""The layers of hybrid parallelism in one process. `scripts/split_layers.py` has them in two."""

import random

import numpy as np
import pytest

import pirjax as paddle
from pirjax import nn
from pirjax.distributed import fleet
from pirjax.distributed.fleet import meta_parallel as hybrid
from pirjax.distributed.fleet.hybrid import optimizers
from pirjax.distributed.fleet.recompute.recompute import switch_rng_state_tracker
from pirjax.distributed.groups import Group
from pirjax.errors import ArgumentError, ShapeError, UnsupportedError


@pytest.fixture(autouse=True)
def _before_init(monkeypatch):
    monkeypatch.setattr(fleet.base.topology, "_HYBRID_PARALLEL_GROUP", None)
    monkeypatch.delattr(fleet.fleet, "_hcg", raising=False)
    hybrid.get_rng_state_tracker().reset()


def test_libraries_can_tell_whether_fleet_has_started():
    assert not hasattr(fleet.fleet, "_hcg")
    with pytest.raises(AttributeError, match=r"fleet\.init"):
        hybrid.ColumnParallelLinear(2, 2)
    fleet.init(is_collective=True)
    assert fleet.fleet._hcg.get_model_parallel_group().ranks == [0]


def test_in_one_process_split_layers_are_the_plain_ones():
    fleet.init(is_collective=True)
    model = nn.Sequential(
        hybrid.VocabParallelEmbedding(5, 3),
        hybrid.ColumnParallelLinear(3, 4, has_bias=True),
        hybrid.RowParallelLinear(4, 5),
    )
    plain = nn.Sequential(nn.Embedding(5, 3), nn.Linear(3, 4), nn.Linear(4, 5))
    assert plain.set_state_dict(model.state_dict()) == ([], [])
    ids, labels = paddle.to_tensor([[0, 4, 2], [1, -100, 3]])
    logits = fleet.utils.sequence_parallel_utils.GatherOp.apply(model(ids))
    want = nn.functional.cross_entropy(plain(ids), labels, reduction="none").unsqueeze(1)
    np.testing.assert_allclose(hybrid.ParallelCrossEntropy()(logits, labels), want, 1e-5)
    with pytest.raises(ArgumentError, match="a label must be"):
        hybrid.ParallelCrossEntropy()(logits, labels + 2)


def test_a_stream_goes_on_by_itself():
    paddle.seed(7)
    want = [paddle.rand([]).item() for _ in range(2)]
    (tracker := hybrid.get_rng_state_tracker()).add("own", 7)
    paddle.seed(7)
    start, got = tracker.get_states_tracker(), []
    for _ in range(2):
        with tracker.rng_state("own"):
            got.append(paddle.rand([]).item())
    states = paddle.get_rng_state(), start, np.random.get_state(), random.getstate()
    with switch_rng_state_tracker(*states), tracker.rng_state("own"):
        got.append(paddle.rand([]).item())
    assert [*got, paddle.rand([]).item()] == [*want, want[0], want[0]]
    assert tracker.get_states_tracker() != start
    with pytest.raises(ArgumentError, match="exists"):
        tracker.add("other", 7)
    with pytest.raises(ArgumentError, match="no random stream"), tracker.rng_state():
        pass


def tied_pipeline(**options):
    paddle.seed(0)
    layers = [
        hybrid.SharedLayerDesc("ends", nn.Embedding, None, "weight", 5, 3),
        hybrid.LayerDesc(nn.Linear, 3, 3),
        paddle.tanh,
        hybrid.SharedLayerDesc("ends", nn.Embedding, lambda layer, x: x @ layer.weight.T),
    ]
    return hybrid.PipelineLayer(layers, 1, loss_fn=nn.functional.cross_entropy, **options)


def test_a_pipeline_trains_in_parts_as_on_the_whole_batch():
    strategy = fleet.DistributedStrategy()
    strategy.pipeline_configs = {"accumulate_steps": 2, "micro_batch_size": 2}
    fleet.init(is_collective=True, strategy=strategy)
    model, plain = fleet.distributed_model(tied_pipeline(recompute_interval=2)), tied_pipeline()
    assert list(model.state_dict()) == ["shared_layers.ends.weight", "1.weight", "1.bias"]
    ids, labels = paddle.to_tensor([[0, 1, 2, 3], [4, 0, 1, 1]])
    (loss := nn.functional.cross_entropy(plain(ids), labels)).backward()
    optimizer = optimizers.HybridParallelOptimizer(
        paddle.optimizer.SGD(1.0, model.parameters()), fleet.fleet._hcg, strategy
    )
    assert model.eval_batch([ids, labels], True).item() == pytest.approx(loss.item())
    assert model.train_batch([ids, labels], optimizer).item() == pytest.approx(loss.item())
    for new, old in zip(model.parameters(), plain.parameters(), strict=True):
        np.testing.assert_allclose(new, old - old.grad, atol=1e-6)
    with pytest.raises(ShapeError, match="2 parts of 2 rows, not 3"):
        model.train_batch([ids[:3], labels[:3]], optimizer)


def test_more_than_one_stage_or_shard_is_refused():
    with pytest.raises(UnsupportedError, match="one stage here, not 2"):
        hybrid.PipelineLayer([], num_stages=2)
    with pytest.raises(UnsupportedError, match="over 2 processes"):
        optimizers.GroupShardedOptimizerStage2([], None, Group(0, 1, [0, 1]))
