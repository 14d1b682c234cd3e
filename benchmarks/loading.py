"""DataLoader beside Paddle's, with default settings: `python -m benchmarks.loading [--workers N]`.

Each framework runs in a process of its own, and they take turns. An epoch's time includes starting
and stopping its workers. The loop reads every page of each batch.
"""

import argparse
import importlib
import importlib.util
import os
import subprocess
import sys
import time

import numpy as np

ENVIRONMENT = dict(os.environ)  # As it is before `timing` gives Paddle's ops more threads.
MEMORY_BYTES = 12 * 2**30
SECONDS = 110


def tokens(paddle, i):
    """Pure Python, like a tokenizer's."""
    state, words = i, []
    for _ in range(5000):
        state = (state * 1103515245 + 12345) % 2**31
        words.append(len(str(state).strip("0")))
    return np.array(words[:128]), i


PHOTO = np.random.default_rng(0).integers(0, 256, (3, 256, 256), "uint8")


def image(paddle, i):
    top, left = np.random.randint(32, size=2)
    return PHOTO[:, top : top + 224, left : left + 224].astype("float32"), i


def image_by_ops(paddle, i):
    x = paddle.to_tensor(PHOTO[:, :64, :64]).astype("float32")
    return (paddle.flip(x, [2]) / 255 - 0.5).numpy(), i


WORKLOADS = {
    # The function that makes a sample, the number of samples, and the size of a batch.
    "Python-heavy transform, 768 samples": (tokens, 768, 32),
    "Images, 12 batches of 64×3×224×224 float32": (image, 12 * 64, 64),
    "Four tensor ops a sample, 1,024 samples": (image_by_ops, 1024, 32),
    "Start-up alone: 8 small samples": (lambda paddle, i: (np.zeros(4), i), 8, 1),
}


def epoch(paddle, name, workers):
    """The seconds until the first batch, and until the end."""
    make, count, batch_size = WORKLOADS[name]

    class Samples(paddle.io.Dataset):
        def __len__(self):
            return count

        def __getitem__(self, i):
            return make(paddle, i)

    loader = paddle.io.DataLoader(Samples(), batch_size=batch_size, num_workers=workers)
    start, first, seen = time.perf_counter(), None, 0
    for x, labels in loader:
        first = first or time.perf_counter() - start
        np.from_dlpack(x.cpu()).ravel()[::1024].sum()
        seen += len(labels)
    assert seen == count
    return first, time.perf_counter() - start


def serve(framework):
    """Run an epoch for each line of input."""
    import resource

    resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (SECONDS, SECONDS))
    paddle = importlib.import_module(framework)
    paddle.nn.Linear(8, 8)(paddle.ones([8, 8])).sum().item()  # A script builds its model first.
    for line in sys.stdin:
        name, workers = line.rsplit(maxsplit=1)
        print(*epoch(paddle, name, int(workers)), flush=True)


def start(framework):
    command, pipe = (
        [sys.executable, "-W", "ignore", __file__, "--serve", framework],
        subprocess.PIPE,
    )
    return subprocess.Popen(command, env=ENVIRONMENT, stdin=pipe, stdout=pipe, text=True)


def ask(server, name, workers):
    import select

    print(name, workers, file=server.stdin, flush=True)
    if not select.select([server.stdout], [], [], SECONDS)[0]:
        raise TimeoutError(f"{server.args[-1]} did not finish an epoch")
    return tuple(map(float, server.stdout.readline().split()))


def compare(workers):
    from benchmarks.timing import ROUNDS, machine, ms, print_head, print_row, ratio

    servers = [start(name) for name in ("pirjax", "paddle") if importlib.util.find_spec(name)]
    print(f"{machine()}; {workers} workers; milliseconds, the best of {ROUNDS + 2} epochs")
    print_head(
        *("Epoch", "pirjax", "Paddle", "Speed-up", "First batch: pirjax", "Paddle"),
        *("pirjax's first epoch", "pirjax without workers"),
    )
    try:
        for name in WORKLOADS:
            rounds = [[ask(each, name, workers) for each in servers] for _ in range(ROUNDS + 2)]
            (our_first, ours), *others = np.min(rounds, 0).tolist()
            their_first, theirs = others[0] if others else (None, None)
            _, alone = ask(servers[0], name, 0)
            times = map(ms, (our_first, their_first, rounds[0][0][1], alone))
            print_row(name, ms(ours), ms(theirs), ratio(theirs, ours), *times)
    finally:
        for server in servers:
            server.kill()
            server.wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=min(4, os.cpu_count()))
    parser.add_argument("--serve", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    serve(arguments.serve) if arguments.serve else compare(arguments.workers)
