"""One process ends as the arguments say, while the others wait in a collective."""

import os
import signal
import sys
import time
from pathlib import Path

import pirjax as paddle
import pirjax.distributed as dist


def work(how, victim):
    dist.init_parallel_env()
    Path(f"{os.getpid()}.pid").touch()
    dist.barrier()
    if dist.get_rank() == int(victim):
        time.sleep(0.3)
        if how == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if how == "raise":
            raise ValueError("a fault of the script's")
        if how == "sleep":
            time.sleep(150)
        sys.exit(int(how))
    dist.all_reduce(paddle.ones([1]))


def total(tensor, queue):
    dist.init_parallel_env()
    dist.all_reduce(tensor)
    queue.put(dist.get_rank())
    if dist.get_rank() == 1:
        time.sleep(0.5)  # The other may finish first, since no collective follows.
    return tensor.item()


if __name__ == "__main__" and "PADDLE_TRAINER_ID" in os.environ:
    work(*sys.argv[1:])
elif __name__ == "__main__" and sys.argv[1:]:
    dist.spawn(work, sys.argv[1:], nprocs=2)
elif __name__ == "__main__":
    import multiprocessing

    ranks = multiprocessing.get_context("spawn").Queue()
    context = dist.spawn(total, (paddle.to_tensor(2), ranks), nprocs=2, join=False)
    print("totals", [x.get() for x in context.return_queues], sorted([ranks.get(), ranks.get()]))
    while not context.join():
        pass
