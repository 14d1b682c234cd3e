"""For 2 processes: layers that are split over both give the whole model's losses and gradients."""

import numpy as np
import paddle
import paddle.distributed as dist
from paddle import nn
from paddle.distributed.fleet import meta_parallel as hybrid
from paddle.distributed.fleet.utils import sequence_parallel_utils as sequences
from paddle.distributed.parallel import sync_params_buffers

assert not dist.parallel.parallel_helper._is_parallel_ctx_initialized()
group = dist.init_parallel_env()
assert dist.parallel.parallel_helper._is_parallel_ctx_initialized()
hybrid.get_rng_state_tracker().add("model_parallel_rng", 1 + group.rank)
shared = {"mp_group": group}


def own_part(whole, parameter):
    return whole.chunk(2, parameter.split_axis)[group.rank] if parameter.is_distributed else whole


def pair(whole, split):
    sync_params_buffers(whole, src_rank=1)
    for full, part in zip(whole.parameters(), split.parameters(), strict=True):
        part.set_value(own_part(full, part))
    return whole, split


def check_gradients(whole, split):
    for full, part in zip(whole.parameters(), split.parameters(), strict=True):
        np.testing.assert_allclose(part.grad, own_part(full.grad, part), atol=1e-5)


whole, split = pair(
    nn.Sequential(nn.Embedding(6, 4), nn.Linear(4, 2), nn.Linear(2, 4), nn.Linear(4, 6)),
    nn.Sequential(
        hybrid.VocabParallelEmbedding(6, 4, **shared),
        hybrid.ColumnParallelLinear(4, 2, has_bias=True, **shared),
        hybrid.RowParallelLinear(2, 4, **shared),
        hybrid.ColumnParallelLinear(4, 6, has_bias=True, gather_output=False, **shared),
    ),
)
ids, labels = paddle.to_tensor([[0, 5, 2, 3], [1, -100, 3, 5]])
want = nn.functional.cross_entropy(whole(ids), labels, reduction="none")
got = hybrid.ParallelCrossEntropy(group)(split(ids), labels)
np.testing.assert_allclose(got[:, 0], want, atol=1e-5)
(want.sum() + got.sum()).backward()
check_gradients(whole, split)

whole, split = pair(
    nn.Sequential(nn.Linear(4, 2), nn.Linear(2, 4)),
    nn.Sequential(
        sequences.ColumnSequenceParallelLinear(4, 2, None, True, gather_output=False, **shared),
        sequences.RowSequenceParallelLinear(2, 4, input_is_parallel=True, **shared),
    ),
)
x = paddle.arange(16.0).reshape([4, 4]).sin()
want, got = whole(x), split(x.chunk(2)[group.rank])
np.testing.assert_allclose(got, want.chunk(2)[group.rank], atol=1e-5)
(want.square().sum() + got.square().sum()).backward()
check_gradients(whole, split)

rank = paddle.to_tensor([group.rank])
dist.stream.all_reduce(rank, use_calc_stream=True)
assert rank.item() == 1
print("checked")
