"""Turns the files on the command line into a program's inputs."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from pirjax.cli import arrays
from pirjax.cli.common import complain
from pirjax.compiler.formats import as_path
from pirjax.compiler.ir import TensorType, Value
from pirjax.compiler.ops import Program
from pirjax.errors import ArgumentError, DTypeError


def read_inputs(args: argparse.Namespace, program: Program) -> dict[str, Any]:
    """The NumPy arrays that the command line gives, by input name and in the program's order.

    Images are preprocessed and element types are converted; standard error says how. An input for
    which nothing is given is left out. Shapes are not checked.

    Args:
        args: Parsed by a parser with `common.add_model` and `common.add_inputs`.
        program: The model after any edits. It needs no weights.
    """
    values = {value.name: value for value in program.inputs}
    given, images = _assign(args, values)
    if images:
        from pirjax.cli.image_inputs import image_inputs  # Pillow takes a while to import.

        given = image_inputs(args, values, images, given.keys()) | given
    elif args.preprocess not in (None, "none"):
        raise ArgumentError("--preprocess applies to images, but no input is an image")
    return {name: _converted(given[name], value) for name, value in values.items() if name in given}


def _files(args: argparse.Namespace) -> Iterator[tuple[str, Any]]:
    """Each array, or an image's path, with the name that it was given or with ""."""
    for argument in (*args.inputs, *args.input):
        name, separator, rest = argument.partition("=")
        if as_path(argument).exists() or not separator:
            name, rest = "", argument
        found = arrays.read(path := as_path(rest))
        if found is None:
            yield name, path
        elif not name:
            yield from found.items()
        elif len(found) == 1:
            yield name, next(iter(found.values()))
        else:
            raise ArgumentError(f"{path} holds {len(found)} arrays, but {name} takes one")


def _assign(
    args: argparse.Namespace, values: dict[str, Value]
) -> tuple[dict[str, Any], dict[str, list[Path]]]:
    """Each input's array, or else its images."""
    takes = f"the model takes {', '.join(values) or 'no inputs'}"
    named: dict[str, Any] = {}
    unnamed = []
    for name, item in _files(args):
        if name in named:
            raise ArgumentError(f"input {name!r} is given twice")
        if name in values:
            named[name] = item
        elif not name or arrays.is_positional(name):
            unnamed.append(item)
        else:
            raise ArgumentError(f"there is no input named {name!r}; {takes}")
    images = {name: [item] for name, item in named.items() if isinstance(item, Path)}
    if paths := [item for item in unnamed if isinstance(item, Path)]:
        images |= _assign_images(paths, [v for name, v in values.items() if name not in named])
    given = {name: item for name, item in named.items() if name not in images}
    free = [name for name in values if name not in given and name not in images]
    rest = [item for item in unnamed if not isinstance(item, Path)]
    if len(rest) > len(free):
        raise ArgumentError(f"too many inputs were given: {takes}")
    return given | dict(zip(free, rest)), images


def _assign_images(paths: list[Path], free: list[Value]) -> dict[str, list[Path]]:
    """Images go to the inputs that could hold them. For a single such input, they form a batch."""
    ranks = {v.name: len(v.shape) for v in free if isinstance(v.ir_type, TensorType)}
    names = [n for n in ranks if ranks[n] == 4] or [n for n in ranks if ranks[n] == 3]
    if len(names) == 1:
        return {names[0]: paths}
    if len(paths) > len(names):
        from pirjax.cli.images import read_image

        read_image(paths[-1])  # It may be no image at all, which is the better thing to say.
        raise ArgumentError(f"{paths[-1]} is an image, but no input with 3 or 4 axes is left")
    return {name: [path] for name, path in zip(names, paths)}


def _converted(array: Any, value: Value) -> Any:
    """Floats are rounded to the input's type. Other numbers are converted if none changes."""
    if not isinstance(value.ir_type, TensorType) or array.dtype == value.dtype.numpy:
        return array
    name, have, want = value.name, array.dtype, value.dtype
    if have.kind not in "biufc":
        raise DTypeError(f"`{name}` holds {have.name}, but the program takes {want.label}")
    if have.name == want.numpy.name:  # Only the order of the bytes differs.
        return array.astype(want.numpy)
    # Unsigned numbers for a float are raw pixels, or the bits of a bfloat16.
    if have.kind == "c" or (have.kind == "u" and want.is_inexact):
        return array
    with np.errstate(all="ignore"):
        converted = array.astype(want.numpy)
        if have.kind == "f" and want.is_inexact:
            lost = np.isfinite(array) & ~np.isfinite(converted)
        else:
            lost = (converted != array) | (converted.real.astype(have) != array)
    if lost.any():
        raise DTypeError(f"`{name}` must be {want.label}, which cannot hold its {array[lost][0]}")
    complain(f"`{name}` was converted from {have.name} to {want.label}")
    return converted
