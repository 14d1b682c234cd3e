"""Tensors and ops in a forked worker, where none of XLA's threads exists.

Whatever the parent's XLA clients made would wait for those threads for ever, even to be freed. So
the worker keeps all of it alive and unused, and has JAX make a new CPU client, with new threads.
In the worker alone, the few functions by which pirjax hands arrays and kernels to XLA are replaced.
"""

from __future__ import annotations

import os
import sys
import threading
import weakref
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn

import jax
import numpy as np
from jax.extend import backend

from pirjax.errors import DeviceError
from pirjax.frontend import Tensor, eager
from pirjax.frontend.tensor import PAYLOAD_LOCK, to_device
from pirjax.io.dataloader import compiling
from pirjax.io.dataloader.compiling import CodeRequest, Loaded, Types
from pirjax.io.dataloader.errors import WorkerError
from pirjax.runtime import Kernel, Status, devices, forking
from pirjax.runtime.kernel import Report, is_tracer
from pirjax.runtime.placement import MeshPlacement, Placement

_PADDED, _TO_DEVICE = Kernel.padded, to_device
_USERS_OF_TO_DEVICE = [
    module
    for name, module in list(sys.modules.items())
    if name.startswith("pirjax.") and vars(module).get("to_device") is to_device
]
_LOWERING = "/jax/core/compile/jaxpr_to_mlir_module_duration"
_COMPILING = "/jax/core/compile/backend_compile_duration"

_NEVER_FREED: list[Any] = []
_runtime: _WorkerRuntime | None = None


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
        return request.answer() if _runtime is None else _runtime.ask(request)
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
    global _runtime
    if _runtime is None:
        jax.monitoring.register_scalar_listener(
            lambda event, value, **details: _refuse_plain_jax(event, details.get("fun_name"))
        )
    executables = [client.live_executables() for client in inheritance.clients]
    _NEVER_FREED.append((_runtime, inheritance, executables))
    _runtime = _WorkerRuntime(inheritance, ask, _runtime)
    _forget_clients()
    PAYLOAD_LOCK._at_fork_reinit()  # type: ignore[attr-defined]
    _runtime.install()


def _forget_clients() -> None:
    """JAX makes the new client when it is first needed."""
    os.environ.update(JAX_PLATFORMS="cpu", PJRT_NPROC="1")  # One thread: workers share the cores.
    backend.clear_backends()
    if jax.distributed.is_initialized():
        backend.register_backend_factory("cpu", _refuse_client, fail_quietly=False)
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
    forking.note_new_backend()
    devices.choose_device(None)
    devices.has_choice.cache_clear()
    eager._compiler_for.cache_clear()


def _refuse_client() -> NoReturn:
    """JAX would have the new client meet those of the other hosts, and wait for them."""
    raise WorkerError(
        "after jax.distributed.initialize, a DataLoader worker cannot use tensors",
        hint="let the dataset work on NumPy arrays, or pass num_workers=0",
    )


class _Loading(threading.local):
    is_on = False


_LOADING = _Loading()


def _refuse_plain_jax(event: str, function_name: object) -> None:
    """JAX announces that it is about to lower or to compile. Either would hang."""
    if event == _COMPILING or (event == _LOWERING and not _LOADING.is_on):
        raise WorkerError(
            f"a DataLoader worker cannot run plain JAX code ({function_name}), "
            "since XLA cannot compile in a forked process",
            hint="use pirjax's tensor functions or NumPy there, or pass num_workers=0",
        )


class _WorkerRuntime:
    def __init__(
        self, inheritance: Inheritance, ask: Callable[[Any], Any], outer: _WorkerRuntime | None
    ) -> None:
        self.ask, self._arrays = ask, inheritance.arrays
        self._unreadable = set(inheritance.unreadable)
        if outer is not None:  # The parent is itself a worker.
            self._arrays |= outer._arrays
            self._unreadable |= outer._unreadable
        self._adopted: dict[int, Any] = {}
        self._loaded: weakref.WeakKeyDictionary[Kernel, dict[Any, Loaded]]
        self._loaded = weakref.WeakKeyDictionary()

    def install(self) -> None:
        adopt, attribute = self._adopt, object.__getattribute__
        replacements: list[tuple[Any, str, Any]] = [
            (Tensor, "__getattribute__", lambda tensor, name: adopt(attribute(tensor, name))),
            (Kernel, "padded", lambda *args: self._run(*args)),
            # The one device stands in for any that a program was compiled for.
            (Placement, "put", lambda _, arrays, weights: list(arrays)),
            (MeshPlacement, "take", Placement.take),
            *[(module, "to_device", self._to_device) for module in _USERS_OF_TO_DEVICE],
        ]
        for owner, name, replacement in replacements:
            setattr(owner, name, replacement)

    def _elements(self, array: Any) -> Any:
        is_far = id(array) in self._unreadable
        return self.ask(ArrayRequest(id(array))) if is_far else np.asarray(array)

    def _adopt(self, value: Any) -> Any:
        """For one of the parent's arrays, the worker's own. On a CPU it has the same memory."""
        if id(value) not in self._arrays:
            return value
        if id(value) not in self._adopted:
            elements = self._elements(value)
            with jax.enable_x64(True), jax.default_device(None), jax.ensure_compile_time_eval():
                self._adopted[id(value)] = jax.device_put(elements)
        return self._adopted[id(value)]

    def _to_device(self, data: Any, *args: Any, **kwargs: Any) -> Any:
        """NumPy converts the elements, since JAX would compile to do so."""
        is_array = isinstance(data, jax.Array) and not is_tracer(data)
        return _TO_DEVICE(self._elements(data) if is_array else data, *args, **kwargs)

    def _run(self, kernel: Kernel, arrays: Sequence[Any], key: Any, report: Report) -> Any:
        leaves, nesting = jax.tree.flatten([key, *arrays])
        if any(map(is_tracer, leaves)):
            return _PADDED(kernel, arrays, key, report)
        types = tuple([(x.shape, x.dtype) for x in leaves])
        variants = self._loaded.setdefault(kernel, {})
        if (loaded := variants.get((nesting, types))) is None:
            loaded = variants[nesting, types] = self._load(kernel, nesting, types)
        kernel._traceable.notes = loaded.notes
        flat = loaded.function(*map(self._adopt, leaves))
        results, counts, code = jax.tree.unflatten(loaded.nesting, flat)
        if code is not None:
            report(Status(loaded.notes.failures, code))
        return results, counts

    def _load(self, kernel: Kernel, nesting: Any, types: Types) -> Loaded:
        _LOADING.is_on = True
        try:
            with jax.default_device(None):
                return compiling.load(kernel, nesting, types, self.ask)
        finally:
            _LOADING.is_on = False
