"""What the comparison with Paddle leaves out: our random stream, static feeds, bad arguments."""

import numpy as np
import pytest

import pirjax as paddle
from pirjax import io
from pirjax.errors import UsageError
from tests.helpers import check, f32


def test_splits_are_disjoint_and_follow_the_seed():
    def split(seed):
        paddle.seed(seed)
        return [list(part) for part in io.random_split(range(20), [15, 5])]

    first, second = split(1)
    assert (len(first), sorted(first + second)) == (15, list(range(20)))
    assert split(1) == [first, second] != split(2)


def test_a_subset_sampler_shuffles_its_indices():
    indices = list(range(0, 40, 2))
    order = list(io.SubsetRandomSampler(indices))
    assert sorted(order) == indices != order


def test_a_loader_feeds_a_static_program():
    paddle.enable_static()
    with paddle.static.program_guard(main := paddle.static.Program()):
        total = (x := paddle.static.data("x", [None, 2])).sum()
    rows = f32([[1, 2], [3, 4], [5, 6]])
    loader = io.DataLoader(rows, [x], paddle.CPUPlace(), return_list=False, batch_size=2)
    sums = [paddle.static.Executor().run(main, feed, [total])[0] for feed in loader()]
    check(np.array(sums), f32([10, 11]))


def test_single_samples_can_be_shuffled():
    np.random.seed(0)
    order = list(io.DataLoader(range(20), batch_size=None, shuffle=True))
    assert sorted(order) == list(range(20)) != order


def test_an_iterator_has_its_loaders_length():
    assert len(io.DataLoader(range(5), batch_size=2)()) == 3


def test_without_fork_the_calling_process_loads(monkeypatch):
    monkeypatch.setattr("pirjax.io.dataloader.loader._CAN_FORK", False)
    with pytest.warns(UserWarning, match="workers need Linux"):
        loader = io.DataLoader(range(2), num_workers=2, collate_fn=lambda _: io.get_worker_info())
    assert list(loader) == [None, None]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: io.DataLoader(io.IterableDataset(), shuffle=True), "neither shuffled"),
        (lambda: len(io.DataLoader(io.IterableDataset())), "no length"),
        (lambda: io.DataLoader([1], batch_sampler=[[0]], batch_size=2), "replaces batch_size"),
        (lambda: list(io.DataLoader([(1,), (1, 2)], batch_size=2)), r"have \[1, 2\] fields"),
        (lambda: io.DataLoader([1], prefetch_factor=0), "prefetch_factor must be"),
        (lambda: io.DataLoader([1], reader_buffer_size=0), "reader_buffer_size must be"),
        (lambda: list(io.DataLoader([None])), "cannot collate a NoneType"),
        (lambda: io.TensorDataset([np.zeros(2), np.zeros(3)]), "equal lengths"),
        (lambda: io.random_split(range(5), [2, 2]), "do not divide up 5"),
        (lambda: io.RandomSampler(range(2), num_samples=3), "without replacement"),
        (lambda: list(io.WeightedRandomSampler([1, -1], 1)), "negative"),
    ],
)
def test_bad_arguments(make, message):
    with pytest.raises(UsageError, match=message):
        make()
