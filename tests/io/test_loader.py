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


@pytest.mark.parametrize(("persistent", "starts"), [(False, [0, 1, 0, 1]), (True, [0, 1])])
def test_workers_start_with_each_epoch_unless_they_persist(persistent, starts):
    seen = []
    settings = {"worker_init_fn": seen.append, "persistent_workers": persistent}
    loader = io.DataLoader(range(3), num_workers=2, **settings)
    assert [int(x) for _ in range(2) for x in loader] == [0, 1, 2] * 2
    assert seen == starts
    assert io.get_worker_info() is None


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: io.DataLoader(io.IterableDataset(), shuffle=True), "neither shuffled"),
        (lambda: len(io.DataLoader(io.IterableDataset())), "no length"),
        (lambda: io.DataLoader([1], batch_sampler=[[0]], batch_size=2), "replaces batch_size"),
        (lambda: list(io.DataLoader([(1,), (1, 2)], batch_size=2)), r"have \[1, 2\] fields"),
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
