"""Tensors and ops in a forked worker, where none of XLA's threads exists.

Whatever the parent's XLA clients made would wait for those threads for ever, even to be freed. So
the worker keeps all of it alive and unused, and has JAX make a new CPU client, with new threads.
It installs a `Backend` that has the parent compile, and that adopts the parent's arrays.
"""

from __future__ import annotations

import os
import threading
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import jax
import numpy as np
from jax.extend import backend
from jaxlib import xla_client

from pirjax.errors import DeviceError
from pirjax.frontend import Tensor
from pirjax.frontend.tensor import PAYLOAD_LOCK
from pirjax.io.dataloader import compiling
from pirjax.io.dataloader.compiling import CodeRequest
from pirjax.io.dataloader.errors import WorkerError
from pirjax.runtime import Backend, Kernel, forking
from pirjax.runtime.kernel import KernelOutput, Launcher
from pirjax.runtime.processes.identity import rank_and_world_size
from pirjax.runtime.values import is_tracer

_LOWERING = "/jax/core/compile/jaxpr_to_mlir_module_duration"
_COMPILING = "/jax/core/compile/backend_compile_duration"

_NEVER_FREED: list[Any] = []


class ArrayRequest(NamedTuple):
    """For the elements of an array on an accelerator. Its `id` is the same in both processes."""

    address: int


class Inheritance:
    """What JAX holds just before a fork. It waits for the CPU's arrays, which a worker reads."""

    def __init__(self) -> None:
        jax.effects_barrier()
        # Starting XLA only to ask would have its new threads take locks just as we fork.
        self.clients = list(backend.backends().values()) if forking.has_started() else []
        self.arrays: dict[int, Any] = {}
        self.unreadable: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
        for client in self.clients:
            arrays = {id(array): array for array in client.live_arrays()}
            self.arrays |= arrays
            if not _has_host_memory(client):
                self.unreadable |= arrays
                continue
            for array in arrays.values():
                with suppress(RuntimeError):  # It is deleted, or its computation has failed.
                    array.block_until_ready()


def _has_host_memory(client: Any) -> bool:
    return bool(client.platform == "cpu")


def answer(request: CodeRequest | ArrayRequest, unreadable: Mapping[int, Any]) -> Any:
    """In the parent: do what a worker cannot."""
    if isinstance(request, CodeRequest):
        own = Backend.current
        return own.ask(request) if isinstance(own, _WorkerBackend) else request.answer()
    array = unreadable.get(request.address)
    if array is None or array.is_deleted():
        raise DeviceError(
            "a DataLoader worker needs a tensor on an accelerator, "
            "which has been written or freed since the workers started",
            hint="give the dataset a copy on the CPU, from tensor.cpu()",
        )
    return np.asarray(array)


def restart(inheritance: Inheritance, ask: Callable[[Any], Any]) -> None:
    """In a new worker: leave the parent's clients. `ask` gets the parent's `answer`."""
    outer = Backend.current
    if not isinstance(outer, _WorkerBackend):
        jax.monitoring.register_scalar_listener(_refuse_plain_jax)
    executables = [client.live_executables() for client in inheritance.clients]
    _NEVER_FREED.append((outer, inheritance, executables))
    _forget_clients()
    PAYLOAD_LOCK._at_fork_reinit()  # type: ignore[attr-defined]
    _WorkerBackend(inheritance, ask, outer).install()


def _forget_clients() -> None:
    """JAX makes the new client when it is first needed."""
    os.environ.update(JAX_PLATFORMS="cpu", PJRT_NPROC="1")  # One thread: workers share the cores.
    backend.clear_backends()
    if jax.distributed.is_initialized():
        backend.register_backend_factory("cpu", _lone_client, fail_quietly=False)
    settings = {
        "jax_platforms": "cpu",
        "jax_platform_name": "",
        "jax_default_device": None,
        "jax_num_cpu_devices": 1,
        "jax_cpu_enable_async_dispatch": False,
        "jax_traceback_in_locations_limit": 0,
    }
    for name, value in settings.items():
        jax.config.update(name, value)


def _lone_client() -> Any:
    """JAX's own factory would have the new client meet those of the other processes.

    Its device has the id of the parent's, since the code that the parent compiles names that.
    """
    rank, _ = rank_and_world_size()
    return xla_client.make_cpu_client(asynchronous=False, node_id=rank, num_devices=1)


class _Loading(threading.local):
    is_on = False


_LOADING = _Loading()


def _refuse_plain_jax(event: str, value: object, **details: Any) -> None:
    """JAX announces that it is about to lower or to compile. Either would hang."""
    if event == _COMPILING or (event == _LOWERING and not _LOADING.is_on):
        raise WorkerError(
            f"a DataLoader worker cannot run plain JAX code ({details.get('fun_name')}), "
            "since XLA cannot compile in a forked process",
            hint="use pirjax's tensor functions or NumPy there, or pass num_workers=0",
        )


class _WorkerBackend(Backend):
    """Runs kernels on the worker's one CPU device, whichever devices they were meant for."""

    def __init__(self, inheritance: Inheritance, ask: Callable[[Any], Any], outer: Backend) -> None:
        self.ask, self._arrays = ask, inheritance.arrays
        self._unreadable = set(inheritance.unreadable)
        if isinstance(outer, _WorkerBackend):  # The parent is itself a worker.
            self._arrays |= outer._arrays
            self._unreadable |= outer._unreadable
        self._adopted: dict[int, Any] = {}

    def install(self) -> None:
        """Inherited tensors adopt their arrays on access. Only workers pay for that hook."""
        super().install()
        adopt, attribute = self._adopt, object.__getattribute__
        Tensor.__getattribute__ = lambda tensor, name: adopt(attribute(tensor, name))  # type: ignore[method-assign]

    def accept(self, data: Any) -> Any:
        """NumPy converts the elements of a JAX array, since JAX would compile to do so."""
        is_array = isinstance(super().accept(data), jax.Array) and not is_tracer(data)
        return self._elements(data) if is_array else data

    def load(self, kernel: Kernel, arguments: list[Any]) -> Launcher:
        return partial(self._launch, kernel, {})

    def _launch(self, kernel: Kernel, loaded: dict[Any, Launcher], *arguments: Any) -> KernelOutput:
        """JAX cannot compile for new dtypes here, so `loaded` has code for each set of them."""
        leaves, tree = jax.tree.flatten(arguments)
        if any(map(is_tracer, leaves)):
            return kernel.jitted(*arguments)
        if (types := (tree, compiling.types_of(leaves))) not in loaded:
            _LOADING.is_on = True
            try:
                with jax.default_device(None):
                    loaded[types] = compiling.load(kernel, list(arguments), self.ask)
            finally:
                _LOADING.is_on = False
        return loaded[types](*map(self._adopt, leaves))

    def _elements(self, array: Any) -> Any:
        is_remote = id(array) in self._unreadable
        return self.ask(ArrayRequest(id(array))) if is_remote else np.asarray(array)

    def _adopt(self, value: Any) -> Any:
        """Swap an array of the parent's for the worker's own. On a CPU they share their memory."""
        if id(value) not in self._arrays:
            return value
        if id(value) not in self._adopted:
            elements = self._elements(value)
            with jax.enable_x64(True), jax.default_device(None), jax.ensure_compile_time_eval():
                self._adopted[id(value)] = jax.device_put(elements)
        return self._adopted[id(value)]
