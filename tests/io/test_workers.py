"""Workers are processes: what they start from, what they give and in which order."""

import copy
import dataclasses
import json
import multiprocessing
import os
import random
import threading
from collections import defaultdict, namedtuple
from pathlib import Path

import jax
import numpy as np
import pytest

import pirjax as paddle
from pirjax import io
from pirjax.io.dataloader import loader as loader_module
from tests.io.helpers import PATIENCE, Yields, loader_of, needs_workers, wait_until

pytestmark = needs_workers
FORK = multiprocessing.get_context("fork")


def test_each_epoch_starts_from_the_parents_present_state(monkeypatch):
    seen = []

    def read(i):
        seen.append(i)
        return json.SCALE, list(seen)

    loader = loader_of(read)
    monkeypatch.setattr(json, "SCALE", 1, raising=False)
    assert list(loader) == [[1, [0]], [1, [1]], [1, [0, 2]], [1, [1, 3]]]
    assert seen == []
    json.SCALE = 2
    seen.append(9)
    assert list(loader) == [[2, [9, 0]], [2, [9, 1]], [2, [9, 0, 2]], [2, [9, 1, 3]]]


def test_a_write_to_a_sample_does_not_reach_the_parent():
    images = np.full((2, 1), 255.0)
    loader = loader_of(lambda i: np.divide(images[i], 255, out=images[i]), 2)
    assert [x.item() for _ in range(2) for x in loader] == [1] * 4


def test_workers_shuffle_and_then_shard_a_stream():
    files = list(range(8))

    def read():
        worker = io.get_worker_info()
        random.Random(0).shuffle(files)
        return files[worker.id :: worker.num_workers]

    assert sorted(io.DataLoader(Yields(read), batch_size=None, num_workers=2)) == list(range(8))


def test_streams_take_turns_until_each_ends():
    def shard(number):
        (part,) = io.get_worker_info().dataset.datasets
        part.function = lambda: [range(5), [], range(10, 13)][number]

    dataset = io.ChainDataset([Yields(None)])
    loader = io.DataLoader(dataset, batch_size=2, num_workers=3, worker_init_fn=shard)
    assert [x.tolist() for x in loader] == [[0, 1], [10, 11], [2, 3], [12], [4]]
    assert io.get_worker_info() is None


def test_batches_come_in_order_even_if_a_later_one_is_ready_first():
    last_is_read = FORK.Event()

    def read(i):
        assert i != 0 or last_is_read.wait(PATIENCE)
        if i == 3:
            last_is_read.set()
        return i

    assert list(loader_of(read)) == [0, 1, 2, 3]


def test_seeds_differ_by_worker_and_epoch_and_follow_numpys():
    def draw(_):
        return np.random.rand(), random.random(), paddle.rand([1]).item()

    def two_epochs():
        np.random.seed(3)
        return [number for _ in range(2) for drawn in loader_of(draw, 2) for number in drawn]

    state, numbers = paddle.get_rng_state(), two_epochs()
    assert len(set(numbers)) == 12
    assert two_epochs() == numbers
    assert paddle.get_rng_state() == state


@pytest.mark.parametrize(("persistent", "starts", "last"), [(False, 4, "new"), (True, 2, "old")])
def test_workers_start_with_each_epoch_unless_they_persist(persistent, starts, last):
    count, state = FORK.Value("i"), ["old"]

    def start(_):
        with count.get_lock():
            count.value += 1

    loader = loader_of(lambda _: state[0], worker_init_fn=start, persistent_workers=persistent)
    assert list(loader) == ["old"] * 4
    state[0] = "new"
    assert list(loader) == [last] * 4
    assert count.value == starts
    assert list(copy.copy(loader)) == ["new"] * 4


@pytest.mark.parametrize("is_stream", [False, True])
def test_epochs_of_persistent_workers_may_be_cut_short_or_overlap(is_stream):
    dataset = Yields(lambda: range(io.get_worker_info().id, 9, 2)) if is_stream else range(9)
    loader = io.DataLoader(dataset, batch_size=None, num_workers=2, persistent_workers=True)
    assert next(iter(loader)) == 0
    assert list(zip(loader, loader)) == [(i, i) for i in range(9)]
    assert list(loader) == list(range(9))


@pytest.mark.parametrize("factor", [1, 3])
def test_workers_load_as_far_ahead_as_the_prefetch_factor_says(factor):
    reads, asked = FORK.Array("b", 20), []
    sampler = (asked.append(i) or [i] for i in range(20))
    options = {"batch_size": 1, "batch_sampler": sampler, "prefetch_factor": factor}
    batches = iter(loader_of(lambda i: reads.__setitem__(i, 1) or i, **options))
    wait_until(lambda: sum(reads) == 2 * factor)
    assert len(asked) == 2 * factor
    next(batches)
    assert len(asked) == 2 * factor + 1


@pytest.mark.parametrize(
    ("options", "most"),
    [({}, 2), ({"reader_buffer_size": 1}, 1), ({"use_buffer_reader": False}, 0)],
)
def test_batches_that_are_ready_wait_on_the_device(options, most, monkeypatch):
    made, convert, last_read = [], loader_module.into_tensors, FORK.Value("i")
    monkeypatch.setattr(
        loader_module, "into_tensors", lambda x, place: made.append(x) or convert(x, place)
    )

    def read(i):
        last_read.value = i
        return i

    ahead = []
    for i in loader_of(read, 40, num_workers=1, prefetch_factor=8, **options):
        ahead.append(len(made) - i - 1)
        wait_until(lambda i=i: last_read.value >= min(i + 8, 39))
    assert made == list(range(40))
    assert max(ahead) <= most
    assert any(ahead) == bool(most)


def test_each_worker_has_its_own_position_in_an_open_file(tmp_path):
    (tmp_path / "records").write_bytes(b"abcdef")
    lock, both = threading.Lock(), FORK.Barrier(2)

    def read(i):
        with lock:
            start = file.tell()
            file.seek(3 * i)
            both.wait(PATIENCE)
            return start, file.read(2)

    with open(tmp_path / "records", "rb", buffering=0) as file:
        file.seek(1)
        assert list(loader_of(read, 2)) == [[1, b"ab"], [1, b"de"]]
        assert file.read(1) == b"b"


def test_a_batch_may_hold_objects_of_local_classes():
    @dataclasses.dataclass
    class Box:
        size: int

    Pair = namedtuple("Pair", "box counts")
    (batch,) = loader_of(lambda i: Pair(Box(i), defaultdict(lambda: 0, a=1)), 1)
    assert batch == [Box(0), {"a": 1}]


def mapped_batches():
    return Path("/proc/self/maps").read_text().count("pirjax-batch")


@pytest.mark.parametrize("shares", [True, False])
def test_large_arrays_arrive_whole_and_hold_no_file_open(shares):
    image = np.zeros((300, 400), "float32")

    def read(i):
        image[:] = np.arange(400) + i  # The next sample overwrites this one.
        return image, image.T, image.astype("uint16"), np.array(i), np.zeros((0, 2))

    files, before = len(os.listdir("/proc/self/fd")), mapped_batches()
    batches = list(loader_of(read, 12, use_shared_memory=shares))
    assert len(os.listdir("/proc/self/fd")) <= files
    assert shares or mapped_batches() <= before
    for got, want in zip(batches, loader_of(read, 12, num_workers=0), strict=True):
        for field, expected in zip(got, want, strict=True):
            assert field.dtype == expected.dtype
            np.testing.assert_array_equal(field.numpy(), expected.numpy(), strict=True)
    del batches, got, field
    # JAX lets go of an array's memory at its next call.
    wait_until(lambda: jax.device_put(0) == 0 and mapped_batches() <= before)


def test_long_messages_in_both_directions_do_not_block_each_other():
    sampler = [range(i, i + 100_000) for i in range(5)]
    options = {"batch_sampler": sampler, "use_shared_memory": False, "timeout": PATIENCE}
    loader = io.DataLoader(range(200_000), num_workers=1, **options)
    assert [x.numpy()[-1] for x in loader] == [99_999 + i for i in range(5)]


def test_a_worker_may_have_workers():
    x = paddle.arange(3)
    inner = loader_of(lambda i: (x + i).tolist(), 2, num_workers=1)
    for _ in range(3):  # The outer worker starts XLA's threads just before it forks.
        assert list(loader_of(lambda _: list(inner), 1, num_workers=1)) == [[[0, 1, 2], [1, 2, 3]]]


def test_workers_feed_a_static_program():
    paddle.enable_static()
    with paddle.static.program_guard(main := paddle.static.Program()):
        total = (x := paddle.static.data("x", [None, 2])).sum()
        options = {"feed_list": [x], "return_list": False, "batch_size": 2}
        feeds = list(loader_of(lambda i: paddle.to_tensor([i, 1.0]), **options))
    assert [paddle.static.Executor().run(main, feed, [total])[0] for feed in feeds] == [3, 7]
