"""The `.npy` and `.npz` files that `pirjax run` takes and gives."""

from __future__ import annotations

import re
import zipfile
import zlib
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from pirjax.compiler.formats.checkpoints import storable
from pirjax.compiler.formats.files import opened
from pirjax.compiler.formats.writing import write_together
from pirjax.errors import ArgumentError, FormatError


def read(path: Path) -> dict[str, Any] | None:
    """The arrays in a file, or None if it is of another kind. A `.npy` gives the name `arr_0`."""
    with opened(path) as stream:
        if not stream.read(6).startswith((b"\x93NUMPY", b"PK")):
            return None
        stream.seek(0)
        try:
            loaded = np.load(stream, allow_pickle=False)
            return {"arr_0": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
        except (ValueError, EOFError, MemoryError, zipfile.BadZipFile, zlib.error) as error:
            raise FormatError(f"cannot read its arrays: {error}") from None


def is_positional(name: str) -> bool:
    return re.fullmatch(r"arr_\d+", name) is not None


def writer_for(path: Path, names: Sequence[str]) -> Callable[[Sequence[Any]], None]:
    """A function that writes the outputs. The path is checked now, before the model is run."""
    if path.suffix not in (".npy", ".npz"):
        raise ArgumentError(f"the output must be a .npy or a .npz file, not {path}")
    if path.suffix == ".npy" and len(names) != 1:
        raise ArgumentError(
            f"a .npy holds one array, but there are {len(names)} outputs", hint="use .npz"
        )
    keys = [f"{name}_{i}" if name in names[:i] else name for i, name in enumerate(names)]

    def write(stream: BinaryIO, outputs: Sequence[Any]) -> None:
        if path.suffix == ".npy":
            np.save(stream, storable(outputs[0]))
            return
        # Not np.savez, whose own parameters would swallow an output named `file`.
        with zipfile.ZipFile(stream, "w") as archive:
            for key, array in zip(keys, outputs):
                with archive.open(f"{key}.npy", "w", force_zip64=True) as member:
                    np.save(member, storable(array))

    return lambda outputs: write_together({path: lambda stream: write(stream, outputs)})
