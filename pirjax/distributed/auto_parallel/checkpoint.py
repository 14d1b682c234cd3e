"""Checkpoints in which each process writes and reads only the shards that it holds.

Version `n` of a folder is `n.index.json`, and an `n-<process>.safetensors` for each process. Those
hold each shard's bytes, in one more axis. The index is written last, so an interrupted save leaves
the earlier versions as the only ones.
"""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping, MutableMapping
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import Any, TypeAlias

import jax
import numpy as np
from jax.experimental import multihost_utils
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from pirjax import optimizer  # noqa: F401 - before its modules, for threads
from pirjax.compiler.formats import PathLike
from pirjax.errors import ArgumentError, FormatError, UnsupportedError
from pirjax.frontend import NDArray, Tensor, current_mode, grad_mode, write
from pirjax.optimizer.accumulators import stem_of

Bounds: TypeAlias = list[tuple[int, int]]
"""A shard's start and end along each axis."""
_FORMAT = 1
_INDEX = ".index.json"


def save_state_dict(
    state_dict: Mapping[str, Any],
    path: PathLike,
    process_group: Any = None,
    coordinator_rank: int = 0,
    unique_id: int | None = None,
    async_save: bool = False,
) -> None:
    """Save tensors, each shard once. All processes call it, with a folder that they share.

    Args:
        state_dict: Tensors, numbers, text, and dicts of those.
        path: The folder.
        process_group: Must be None, for all processes.
        coordinator_rank: The process that writes the index, and the tensors that are on no mesh.
        unique_id: The version, which must be new. With None, one more than the folder's latest.
        async_save: Allows it to return before the files are complete, which it never does.
    """
    folder = _folder(path, process_group, coordinator_rank)
    folder.mkdir(parents=True, exist_ok=True)
    versions = _versions(folder)
    version = max(versions, default=-1) + 1 if unique_id is None else unique_id
    if version in versions:
        raise ArgumentError(f"{folder} already has a checkpoint with the unique_id {version}")
    entries: dict[str, Any] = {}
    own: dict[str, NDArray] = {}
    for key, container, name in _entries(state_dict):
        if key in entries:
            raise ArgumentError(f"two entries of the state dict would be saved as {key}")
        if isinstance(value := container[name], Tensor):
            entries[key] = _describe(key, value, coordinator_rank, own)
        else:
            entries[key] = {"value": value}
    index = json.dumps({"format": _FORMAT, "entries": entries}, default=_as_plain)
    _wait_for_all("begin")
    save_file(own, folder / f"{version}-{jax.process_index()}.safetensors")
    _wait_for_all("shards")
    if jax.process_index() == coordinator_rank:
        (draft := folder / f"{version}.draft").write_text(index)
        os.replace(draft, folder / f"{version}{_INDEX}")
    _wait_for_all("index")


def load_state_dict(
    state_dict: MutableMapping[str, Any],
    path: PathLike,
    process_group: Any = None,
    coordinator_rank: int = 0,
    unique_id: int | None = None,
    offload: bool = False,
) -> None:
    """Fill a state dict in place. Each tensor keeps its own mesh and placements.

    Nothing changes unless every entry is found, with its shape and type.

    Args:
        state_dict: As from a layer's or a sharded optimizer's `state_dict`.
        path: A folder that `save_state_dict` has written.
        process_group: Must be None, for all processes.
        coordinator_rank: Any process: none has a special part in loading.
        unique_id: The version. With None, the latest.
        offload: Asks for shards to be put together in the host's memory, which they always are.
    """
    folder = _folder(path, process_group, coordinator_rank)
    versions = _versions(folder)
    if (version := max(versions, default=0) if unique_id is None else unique_id) not in versions:
        raise FormatError(
            f"{folder} has no {version}{_INDEX}",
            hint="Paddle's .distcp files cannot be read: merge them there, and use paddle.save",
        )
    with ExitStack() as stack:

        @cache
        def file_of(process: int) -> Any:
            return stack.enter_context(safe_open(folder / f"{version}-{process}.safetensors", "np"))

        try:
            index = json.loads((folder / f"{version}{_INDEX}").read_bytes())
            if index["format"] != _FORMAT:
                raise FormatError(f"{folder} was saved by a later release of pirjax")
            loaded = [
                (container, name, _load(key, container[name], index["entries"], file_of))
                for key, container, name in _entries(state_dict)
            ]
        except (ArgumentError, FormatError):
            raise
        except (OSError, SafetensorError, ValueError, KeyError, TypeError) as error:
            raise FormatError(f"the checkpoint in {folder} is damaged: {error!r}") from None
    with grad_mode(False):
        for container, name, value in loaded:
            if isinstance(value, Tensor):
                write(container[name], value)
            else:
                container[name] = value


def _folder(path: PathLike, process_group: Any, coordinator_rank: int) -> Path:
    current_mode().forbid_side_effect("a checkpoint")
    if process_group is not None:
        raise UnsupportedError("all processes take part in a checkpoint, so it takes no group")
    if coordinator_rank not in range(jax.process_count()):
        raise ArgumentError(f"there is no process {coordinator_rank}")
    return Path(path)


def _versions(folder: Path) -> list[int]:
    stems = (file.name.removesuffix(_INDEX) for file in folder.glob(f"*{_INDEX}"))
    return [int(stem) for stem in stems if stem.isdecimal()]


def _wait_for_all(stage: str) -> None:
    if jax.process_count() > 1:
        multihost_utils.sync_global_devices(f"checkpoint {stage}")


def _entries(state: Any, outer: tuple[Any, ...] = ()) -> Iterator[tuple[str, Any, Any]]:
    """For each value that is not a dict: its key in the files, its dict and its key there."""
    for name, value in state.items():
        if isinstance(value, Mapping):
            yield from _entries(value, (*outer, name))
        else:
            # An accumulator goes by its own name, whose serial numbers differ between processes.
            is_state = type(value) is Tensor and value.persistable and value.name == name
            yield json.dumps([*outer, stem_of(name) if is_state else name]), state, name


def _as_plain(value: Any) -> Any:
    if not isinstance(value, np.generic):
        raise ArgumentError(f"a sharded checkpoint cannot hold a {type(value).__name__}")
    return value.item()


def _bounds(index: tuple[slice, ...], shape: tuple[int, ...]) -> Bounds:
    return [part.indices(size)[:2] for part, size in zip(index, shape)]


def _describe(key: str, tensor: Tensor, coordinator: int, own: dict[str, NDArray]) -> Any:
    """A tensor's entry in the index. The shards that this process writes are added to `own`."""
    array, shards = tensor.payload, []
    local = {shard.device: shard.data for shard in array.addressable_shards}
    holders: dict[Any, Any] = {}
    for device, index in array.sharding.devices_indices_map(array.shape).items():
        holders.setdefault(tuple(_bounds(index, array.shape)), device)
    for number, (bounds, device) in enumerate(holders.items()):
        process = device.process_index if tensor.is_dist() else coordinator
        shards.append({"bounds": bounds, "process": process})
        if process == jax.process_index():
            own[f"{key} {number}"] = np.ascontiguousarray(
                np.asarray(local[device])[..., None]
            ).view(np.uint8)
    return {"shape": array.shape, "dtype": tensor.dtype.label, "shards": shards}


def _load(key: str, present: Any, entries: dict[str, Any], file_of: Any) -> Any:
    if key not in entries:
        raise ArgumentError(f"the checkpoint has no entry {key}")
    entry, is_tensor = entries[key], isinstance(present, Tensor)
    wanted = (list(present.shape), present.dtype.label) if is_tensor else (None, None)
    if (saved := (entry.get("shape"), entry.get("dtype"))) != wanted:
        raise ArgumentError(f"{key} has the shape and type {wanted}, but was saved with {saved}")
    if not is_tensor:
        return entry["value"]
    read = partial(_read, key, entry, present.dtype.numpy, file_of)
    sharding = present.sharding or present.payload.sharding
    with jax.enable_x64(True):
        return Tensor.holding(jax.make_array_from_callback(present.meta.shape, sharding, read))


def _read(key: str, entry: Any, dtype: np.dtype[Any], file_of: Any, index: Any) -> NDArray:
    """One shard, put together from the saved shards that overlap it."""
    wanted = _bounds(index, entry["shape"])
    result, filled = np.empty([end - start for start, end in wanted], dtype), 0
    for number, shard in enumerate(entry["shards"]):
        shared = [(max(a, c), min(b, d)) for (a, b), (c, d) in zip(wanted, shard["bounds"])]
        if all(start < end for start, end in shared):
            saved = file_of(shard["process"]).get_slice(f"{key} {number}")
            part = saved[(*_within(shared, shard["bounds"]), slice(None))].view(dtype)[..., 0]
            result[_within(shared, wanted)], filled = part, filled + part.size
    if filled != result.size:
        raise ValueError(f"the shards of {key} do not cover it")
    return result


def _within(part: Bounds, shard: Bounds) -> tuple[slice, ...]:
    return tuple(slice(a - origin, b - origin) for (a, b), (origin, _) in zip(part, shard))
