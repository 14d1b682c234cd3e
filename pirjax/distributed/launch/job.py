"""Where a run's processes are, and the environment that tells each its place."""

from __future__ import annotations

import importlib.util
import os
import socket
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from pirjax.errors import ArgumentError, DeviceError
from pirjax.runtime.processes.identity import SELECTED_GPUS
from pirjax.runtime.processes.joining import LOOPBACK, own_address

START_PORT = 6070
_COUNT_GPUS = "import pirjax; print(pirjax.device.cuda.device_count())"


class Node(NamedTuple):
    """This machine, among those of the run."""

    host: str
    rank: int
    nnodes: int
    master: str
    """The host and the port of the coordinator, which is in the first process of the first."""
    hosts: list[str]
    """Those of all machines, or none if they are not known."""
    start_port: int


@dataclass
class Job:
    """The `size` processes on one machine. Each machine has as many."""

    size: int
    gpus: list[str]
    node: Node

    def __post_init__(self) -> None:
        if not isinstance(self.size, int) or self.size < 1:
            raise ArgumentError(f"the number of processes must be 1 or more, not {self.size!r}")
        if self.gpus and self.size > len(self.gpus):
            raise DeviceError(f"{self.size} processes need a GPU each, but have {len(self.gpus)}")

    def environments(self) -> Iterator[dict[str, str]]:
        """The variables of each process. An endpoint is only a name: nothing listens there."""
        node, ports = self.node, range(self.node.start_port, self.node.start_port + self.size)
        master_host, _, master_port = node.master.rpartition(":")
        for local, port in enumerate(ports):
            rank, world_size = node.rank * self.size + local, node.nnodes * self.size
            variables = {
                **dict.fromkeys(["PADDLE_TRAINER_ID", "PADDLE_GLOBAL_RANK"], rank),
                **dict.fromkeys(["PADDLE_TRAINERS_NUM", "PADDLE_GLOBAL_SIZE"], world_size),
                **dict.fromkeys(["PADDLE_RANK_IN_NODE", "PADDLE_LOCAL_RANK"], local),
                "PADDLE_LOCAL_SIZE": self.size,
                "PADDLE_NNODES": node.nnodes,
                "PADDLE_MASTER": node.master,
                "MASTER_ADDR": master_host,
                "MASTER_PORT": master_port,
                "PADDLE_CURRENT_ENDPOINT": f"{node.host}:{port}",
                "PADDLE_TRAINER_ENDPOINTS": ",".join(f"{h}:{p}" for h in node.hosts for p in ports),
                "PADDLE_DISTRI_BACKEND": "nccl" if self.gpus else "gloo",
            }
            if self.gpus:  # Each process sees one GPU, which it calls "gpu:0".
                variables |= {"CUDA_VISIBLE_DEVICES": self.gpus[local], SELECTED_GPUS: 0}
            yield {name: str(value) for name, value in variables.items()}


def locate(
    ips: str | None = None,
    master: str | None = None,
    nnodes: int | None = None,
    rank: int | None = None,
    host: str | None = None,
    start_port: int = START_PORT,
) -> Node:
    """This machine's place, from the launcher's options. Without any, all stays on loopback."""
    hosts = [name.strip() for name in ips.split(",")] if ips else []
    count = len(hosts) or (1 if nnodes is None else nnodes)
    if count < 1 or nnodes not in (None, count):
        raise ArgumentError(f"--nnodes must be 1 or more, and agree with --ips, but is {nnodes}")
    if count > 1 and not (hosts or master):
        raise ArgumentError("several machines need --ips or --master")
    if master is not None and not (all(parts := master.rpartition(":")) and parts[2].isdigit()):
        raise ArgumentError(f"--master must be host:port, not {master!r}")
    if rank is None:
        rank = 0 if count == 1 else _position(hosts, host)
    if not 0 <= rank < count:
        raise ArgumentError(f"--rank must be from 0 to {count - 1}, not {rank}")
    if master is None:
        master = f"{hosts[0]}:{start_port}" if count > 1 else f"{LOOPBACK}:{_free_port()}"
    host = host or (hosts[rank] if hosts else own_address(master.rpartition(":")[0]))
    return Node(host, rank, count, master, hosts or [host] * (count == 1), start_port)


def choose_gpus(wanted: str | None, backend: str) -> list[str]:
    """The GPUs that are asked for, or else all. As in Paddle, they go by the machine's numbers."""
    if backend not in ("auto", "gloo", "nccl"):
        raise ArgumentError(f'the backend must be "gloo", "nccl" or "auto", not {backend!r}')
    present = [] if backend == "gloo" else _present_gpus()
    chosen = [name.strip() for name in str(wanted).split(",")] if wanted not in (None, "") else []
    if missing := [name for name in chosen if name not in present]:
        raise DeviceError(
            f"GPU {missing[0]} was asked for, but the visible ones are [{', '.join(present)}]",
            hint="to run on CPUs, give only a number of processes",
        )
    if backend == "nccl" and not present:
        raise DeviceError('the backend "nccl" needs a GPU, but JAX has none')
    return chosen or present


def _present_gpus() -> list[str]:
    """Another process counts them, so that this one holds no memory on any."""
    if importlib.util.find_spec("jax_plugins") is None:
        return []
    done = subprocess.run([sys.executable, "-c", _COUNT_GPUS], capture_output=True, text=True)
    if done.returncode:
        raise DeviceError(f"JAX could not count the GPUs:\n{done.stderr}")
    count, visible = int(done.stdout.split()[-1]), os.getenv("CUDA_VISIBLE_DEVICES")
    return [x.strip() for x in visible.split(",")][:count] if visible else [*map(str, range(count))]


def _position(hosts: list[str], host: str | None) -> int:
    own = [i for i, name in enumerate(hosts) if (name == host if host else _is_own(name))]
    if len(own) != 1:
        raise ArgumentError("it is not clear which of the machines this is", hint="give --rank")
    return own[0]


def _is_own(host: str) -> bool:
    with socket.socket() as probe:
        try:
            probe.bind((host, 0))
        except OSError:
            return False
    return True


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((LOOPBACK, 0))
        return int(probe.getsockname()[1])
