"""Running a script in each of a job's processes, until all have finished or one has failed."""

from __future__ import annotations

import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

from pirjax.distributed.launch import lifetime
from pirjax.distributed.launch.job import Job
from pirjax.runtime.watchdog import LOST_PEER

_POLL_SECONDS = 0.05
_SETTLE_SECONDS = 0.5
"""After a failure, the others have this long to say why they stop."""
_TAIL_BYTES = 4096


def supervise(job: Job, command: Sequence[str], log_dir: Path, overwrites: bool) -> int:
    """Returns the exit status. The first process's output is also copied to this one's."""
    log_dir.mkdir(parents=True, exist_ok=True)
    paths = [log_dir / f"workerlog.{local}" for local in range(job.size)]
    signals: list[int] = []
    for number in signal.SIGINT, signal.SIGTERM, signal.SIGHUP:
        if signal.getsignal(number) != signal.SIG_IGN:  # As under `nohup`.
            signal.signal(number, lambda received, _: signals.append(received))
    lifeline, _ = os.pipe()  # The other end closes when this process dies.
    processes: list[subprocess.Popen[bytes]] = []
    with ExitStack() as stack:
        logs = [stack.enter_context(path.open("wb" if overwrites else "ab")) for path in paths]
        readers = [stack.enter_context(path.open("rb")) for path in paths]
        for reader in readers:
            reader.seek(0, os.SEEK_END)
        try:
            for variables, log in zip(job.environments(), logs):
                processes.append(_start(command, variables, log, lifeline))
            statuses = _watch(processes, readers[0], signals)
        finally:
            _stop(processes)
        _copy(readers[0])
        if signals:
            return 128 + signals[0]
        if (culprit := lifetime.culprit(statuses)) is None:
            return 0
        status = statuses[culprit] or 1
        for local, reader in enumerate(readers):
            # If each has only lost another, any of their logs may have the reason.
            if local == culprit or statuses[local] == status == LOST_PEER:
                rank = job.node.rank * job.size + local
                sys.stderr.write(reader.read()[-_TAIL_BYTES:].decode(errors="replace"))
                sys.stderr.write(
                    f"pirjax: rank {rank} {lifetime.ending(status)}; see {reader.name}\n"
                )
    return status if status > 0 else 128 - status


def _start(
    command: Sequence[str], variables: dict[str, str], log: BinaryIO, lifeline: int
) -> subprocess.Popen[bytes]:
    """In a session of its own, so that whatever it starts can be stopped with it."""
    return subprocess.Popen(
        [sys.executable, "-u", "-m", "pirjax.cli.trainer", str(lifeline), *command],
        env=os.environ | variables,
        stdout=log,
        stderr=subprocess.STDOUT,
        pass_fds=[lifeline],
        start_new_session=True,
    )


def _watch(
    processes: Sequence[subprocess.Popen[bytes]], shown: BinaryIO, signals: list[int]
) -> list[int | None]:
    while True:
        time.sleep(_POLL_SECONDS)
        _copy(shown)
        statuses = [process.poll() for process in processes]
        if any(statuses):
            time.sleep(_SETTLE_SECONDS)
            return [process.poll() for process in processes]
        if signals or None not in statuses:
            return statuses


def _stop(processes: Sequence[subprocess.Popen[bytes]]) -> None:
    for number in signal.SIGTERM, signal.SIGKILL:
        deadline = time.monotonic() + lifetime.GRACE_SECONDS
        for process in processes:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, number)
        for process in processes:
            with suppress(subprocess.TimeoutExpired):
                process.wait(max(deadline - time.monotonic(), 0))


def _copy(log: BinaryIO) -> None:
    sys.stdout.buffer.write(log.read())
    sys.stdout.buffer.flush()
