"""Meeting the other processes of a run, through `jax.distributed`."""

from __future__ import annotations

import ipaddress
import os
import secrets
import socket

import jax

from pirjax.errors import DeviceError
from pirjax.runtime import forking
from pirjax.runtime.processes.exchange import gather_objects
from pirjax.runtime.processes.identity import SELECTED_GPUS, launched_rank_and_world_size
from pirjax.runtime.watchdog import Watchdog

LOOPBACK = "127.0.0.1"
_CONNECT_SECONDS = 60
_TOKEN_BYTES = 16
_KEEP_ALIVE = {"TCP_KEEPIDLE": 20, "TCP_KEEPINTVL": 10, "TCP_KEEPCNT": 4}
"""A machine that has lost its power or its network is noticed within a minute."""


def join() -> None:
    """Meet the processes that the environment describes, or that JAX already knows. Idempotent."""
    if Watchdog.current is not None:
        return
    host = _host_of(os.getenv("PADDLE_CURRENT_ENDPOINT", ""))
    if not jax.distributed.is_initialized():
        if launched_rank_and_world_size()[1] < 2:
            return
        master = _master()
        host = host or own_address(_host_of(master))
        _initialize_jax(master, is_local=is_loopback(host) and is_loopback(_host_of(master)))
    rank, world_size = jax.process_index(), jax.process_count()
    os.environ.update(PADDLE_TRAINER_ID=str(rank), PADDLE_TRAINERS_NUM=str(world_size))
    if world_size > 1:
        Watchdog(rank, _connect(rank, world_size, host or socket.gethostname())).start()


def is_loopback(host: str) -> bool:
    """Whether each address of this name stays within the machine."""
    try:
        found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except OSError as error:
        raise DeviceError(f"the host name {host!r} has no address: {error}") from None
    return all(ipaddress.ip_address(address[0]).is_loopback for *_, address in found)


def own_address(remote: str) -> str:
    """The address from which this machine reaches another. No packet is sent."""
    if is_loopback(remote):
        return LOOPBACK
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.connect((remote, 1))
        return str(probe.getsockname()[0])


def _host_of(endpoint: str) -> str:
    return endpoint.rpartition(":")[0]


def _master() -> str:
    """The coordinator's address, from the variables that Paddle reads, in its order."""
    if (host := os.getenv("MASTER_ADDR")) and (port := os.getenv("MASTER_PORT")):
        return f"{host}:{port}"
    master = os.getenv("PADDLE_MASTER") or os.getenv("PADDLE_TRAINER_ENDPOINTS", "").split(",")[0]
    if not _host_of(master):
        raise DeviceError(
            "PADDLE_TRAINERS_NUM asks for several processes, but nothing says where they meet",
            hint="set PADDLE_MASTER=host:port, or use `python -m pirjax.distributed.launch`",
        )
    return master


def _initialize_jax(master: str, is_local: bool) -> None:
    if forking.has_started():
        raise DeviceError(
            "the processes must meet before any of them uses a tensor or a device",
            hint="call init_parallel_env() first, and under `spawn` make no tensor at import; "
            "`python -m pirjax.distributed.launch` allows any order",
        )
    gpus = os.getenv(SELECTED_GPUS)
    backend = os.getenv("PADDLE_DISTRI_BACKEND", "auto")
    if backend not in ("auto", "gloo", "nccl"):
        raise DeviceError(f'the backend must be "gloo", "nccl" or "auto", not {backend!r}')
    uses_gpu = backend == "nccl" or (backend == "auto" and bool(gpus))
    if uses_gpu:
        jax.config.update("jax_cpu_collectives_implementation", None)
        if is_local:
            os.environ.setdefault("NCCL_SOCKET_IFNAME", "lo")
    else:
        jax.config.update("jax_platforms", "cpu")
        if is_local:
            _require_gloo_on_loopback()
    jax.config.update("jax_enable_preemption_service", False)  # It would swallow SIGTERM.
    rank, world_size = launched_rank_and_world_size()
    jax.distributed.initialize(
        master,
        world_size,
        rank,
        local_device_ids=[int((gpus or "0").split(",")[0])] if uses_gpu else None,
        cluster_detection_method="deactivate",
        coordinator_bind_address=master,
    )


def _require_gloo_on_loopback() -> None:
    """Gloo listens at the address of the machine's name, and JAX has no setting for another."""
    if not is_loopback(name := socket.gethostname()):
        raise DeviceError(
            f"on CPUs, the processes would listen at the address of {name!r}, "
            "which other machines may reach",
            hint="to allow that, give this address as the launcher's --host or as spawn's ips; "
            "or map the name to 127.0.0.1 in /etc/hosts",
        )


def _connect(rank: int, world_size: int, host: str) -> dict[int, socket.socket]:
    """A connection to each other process. Each calls those of lower rank, and shows its token."""
    peers: dict[int, socket.socket] = {}
    with socket.create_server((host, 0), backlog=world_size) as server:
        server.settimeout(_CONNECT_SECONDS)
        token = secrets.token_bytes(_TOKEN_BYTES)
        cards = gather_objects((server.getsockname(), token), tuple(range(world_size)))
        for peer, (address, _) in enumerate(cards[:rank]):
            peers[peer] = socket.create_connection(address, _CONNECT_SECONDS)
            peers[peer].sendall(token)
        awaited = {shown: peer for peer, (_, shown) in enumerate(cards) if peer > rank}
        while awaited:
            connection, _ = server.accept()
            connection.settimeout(_CONNECT_SECONDS)
            if (shown := connection.recv(_TOKEN_BYTES)) in awaited:
                peers[awaited.pop(shown)] = connection
            else:
                connection.close()
    for connection in peers.values():
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option in filter(vars(socket).__contains__, _KEEP_ALIVE):
            connection.setsockopt(socket.IPPROTO_TCP, vars(socket)[option], _KEEP_ALIVE[option])
    return peers
