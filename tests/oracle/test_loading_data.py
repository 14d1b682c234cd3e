"""Datasets, samplers and loaders yield what Paddle's do, down to the types and the random order."""

import random

import numpy as np
import pytest

import pirjax
from tests.oracle.runner import for_each_selected

pytestmark = pytest.mark.oracle

CASES = """
DataLoader(fields, batch_size=3)
DataLoader(fields, batch_size=None)
DataLoader(rows, batch_size=2, shuffle=True, drop_last=True)
DataLoader(Subset(rows, [4, 0, 2]), batch_size=2, collate_fn=lambda b: (np.sum(b, 0), len(b), {"n": "x"}))
DataLoader(TensorDataset([paddle.to_tensor(rows), paddle.arange(7)]), batch_size=4)
DataLoader(ComposeDataset([Subset(rows, range(7)), fields]), batch_sampler=BatchSampler(sampler=[6, 1, 2], batch_size=2))
DataLoader(ConcatDataset([rows, rows[:2] * 3]), batch_size=5)
DataLoader(noisy, batch_size=2, shuffle=True, num_workers=2, use_shared_memory=False)
DataLoader(noisy, batch_size=3, num_workers=2, persistent_workers=True)
DataLoader(noisy, batch_size=1, shuffle=True, num_workers=3, prefetch_factor=1)
DataLoader(counting, batch_size=2, num_workers=2); DataLoader(counting, batch_size=3, num_workers=2, persistent_workers=True)
DataLoader(fields, batch_size=None, num_workers=2)
DataLoader(rows, batch_size=3, num_workers=2, collate_fn=lambda b: paddle.stack([paddle.to_tensor(x) * 2 for x in b]).numpy())
DataLoader(stream, batch_size=3, num_workers=3, drop_last=True, worker_init_fn=shard)
DataLoader(ChainDataset([stream, stream]), batch_size=4)
DataLoader(stream, batch_size=2, drop_last=True)
DataLoader(stream, batch_size=2, num_workers=2, worker_init_fn=shard, use_shared_memory=False)
RandomSampler(rows, True, 9); RandomSampler(rows, num_samples=3); RandomSampler(rows, generator=iter([2, 5]))
WeightedRandomSampler(np.array([0.1, 0, 3, 2]), 5); WeightedRandomSampler([1, 2, 3, 4], 3, False)
BatchSampler(rows, shuffle=True, batch_size=3); BatchSampler(sampler=SequenceSampler(rows), batch_size=3, drop_last=True)
DistributedBatchSampler(rows, 2, shuffle=True); DistributedBatchSampler(rows, 2, 3, 2); DistributedBatchSampler(rows, 3, 2, 1, True, True)
list(paddle.batch(lambda: range(5), 2)()); list(map(len, random_split(rows, [0.5, 0.25, 0.25])))
""".strip().replace("\n", "; ").split("; ")  # fmt: skip


def datasets(io):
    class Fields(io.Dataset):
        def __len__(self):
            return 7

        def __getitem__(self, i):
            extras = {"name": f"n{i}", "pair": (np.int32(i), i > 2)}
            return np.full([2], i, np.float32), i, i / 3, extras

    class Noisy(Fields):
        def __getitem__(self, i):
            worker = io.get_worker_info()
            return i, np.random.rand(), random.random(), worker.id, worker.num_workers, worker.seed

    class Counting(Fields):
        reads = 0

        def __getitem__(self, i):
            self.reads += 1
            return i, self.reads

    class Stream(io.IterableDataset):
        numbers = range(7)

        def __iter__(self):
            return (np.array([n]) for n in self.numbers)

    def shard(worker):
        io.get_worker_info().dataset.numbers = range(10, 15) if worker else range(2)

    rows = np.arange(14.0).reshape(7, 2)
    indexed = {"fields": Fields(), "noisy": Noisy(), "counting": Counting(), "rows": rows}
    return indexed | {"stream": Stream(), "shard": shard}


def plain(item):
    if hasattr(item, "stop_gradient"):
        return "tensor", str(item.numpy().dtype), item.numpy().tolist(), item.stop_gradient
    if isinstance(item, dict):
        return {key: plain(value) for key, value in item.items()}
    return type(item)(map(plain, item)) if isinstance(item, (list, tuple)) else item


def two_epochs(paddle, name):
    np.random.seed(0)
    source = eval(name, vars(paddle.io) | datasets(paddle.io) | {"paddle": paddle, "np": np})
    epochs = [[plain(item) for item in source] for _ in range(2)]
    has_length = "stream" not in name and "[1, 2, 3, 4]" not in name
    return epochs, has_length and len(source)


@pytest.fixture(scope="module")
def theirs(request):
    return for_each_selected(request, two_epochs)


@pytest.mark.parametrize("name", CASES)
def test_two_epochs(name, theirs):
    assert two_epochs(pirjax, name) == theirs[name]
