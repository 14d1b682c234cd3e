"""Makes a model's inputs of image files, by its own preprocessing or else in the plain way."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from pirjax.cli import common
from pirjax.cli.common import complain
from pirjax.cli.images import read_image
from pirjax.cli.model_config import find_config
from pirjax.cli.preprocessing.config import Step, read_steps
from pirjax.cli.preprocessing.sample import Sample
from pirjax.compiler.formats import as_path
from pirjax.compiler.ir import UNKNOWN, TensorType, Value
from pirjax.compiler.symbolic import format_shape
from pirjax.errors import ArgumentError, ShapeError
from pirjax.runtime.axis_names import BATCH, CHANNELS, HEIGHT, WIDTH, image_axes

_MODES = {1: "L", 3: "RGB", 4: "RGBA", UNKNOWN: "RGB"}
_SIZE_INPUTS: dict[tuple[str, int], Callable[[Sample], Sequence[float]]] = {
    ("im_shape", 2): lambda sample: sample.resized,
    ("scale_factor", 2): lambda sample: sample.scale,
    ("im_size", 2): lambda sample: sample.original,
    ("im_info", 3): lambda sample: (*sample.resized, sample.scale[1]),
    ("im_shape", 3): lambda sample: (*sample.original, 1),
}
"""What detectors take beside an image, by name and length. The last three are Paddle 1's."""


def image_inputs(
    args: argparse.Namespace,
    values: dict[str, Value],
    images: dict[str, list[Path]],
    given: Collection[str],
) -> dict[str, Any]:
    """A batch for each of `images`, and the sizes that go with it unless they are `given`."""
    config = _config_of(args)
    cut = list(values)[: len(getattr(args, "cut", None) or ())]  # The file describes none of them.
    shapes = common.shapes_of(args, list(values)) if "shape" in args else {}
    inputs = {}
    for name, paths in images.items():
        value = values[name]
        source = None if name in cut and not args.preprocess else config
        axes = _axes_of(value, paths[0])
        asked = [int(size) if size.isdecimal() else UNKNOWN for size in shapes.get(name, ())]
        if source:
            steps, sizes = read_steps(source), dict(zip(axes, asked))
            samples = [_fit(_preprocessed(path, steps), sizes) for path in paths]
            how = f"{', '.join(step.name for step in steps) or 'no step'}, as {source} says"
            how += ", then fitted to --shape" if asked else ""
        else:
            sizes = dict(zip(axes, asked or value.shape))
            samples = [_plain(path, value, axes, sizes) for path in paths]
            how = _describe_plain(samples[0], value)
        inputs[name] = batch = _batch(samples, paths, value)
        files = ", ".join(map(str, paths))
        complain(f"{files} became `{name}` {format_shape(batch.shape)}: {how}")
    if len(images) == 1:
        inputs |= _size_inputs(samples, [v for n, v in values.items() if n not in given])
    return inputs


def _config_of(args: argparse.Namespace) -> Path | None:
    if args.preprocess:
        return None if args.preprocess == "none" else as_path(args.preprocess)
    return find_config(common.files_of(args).graph)


def _axes_of(value: Value, path: Path) -> tuple[str, ...]:
    """By the ops that use the input, or else by where it has room for the channels."""
    shape = value.shape if isinstance(value.ir_type, TensorType) else []
    if len(shape) not in (3, 4):
        read_image(path)  # It may be no image at all, which is the better thing to say.
        raise ArgumentError(f"{path} is an image, but `{value.name}` is {format_shape(shape)}")
    is_last = shape[-1] in (1, 3, 4) and shape[-3] not in (1, 3, 4)
    guess = (BATCH, HEIGHT, WIDTH, CHANNELS) if is_last else (BATCH, CHANNELS, HEIGHT, WIDTH)
    return image_axes(value) or guess[-len(shape) :]


def _preprocessed(path: Path, steps: Sequence[Step]) -> Sample:
    sample = Sample.of(read_image(path))
    for step in steps:
        sample = step(sample)
    return sample


def _plain(path: Path, value: Value, axes: Sequence[str], sizes: dict[str, int]) -> Sample:
    if (channels := sizes.get(CHANNELS, UNKNOWN)) not in _MODES:
        raise ShapeError(f"`{value.name}` has {channels} channels, but an image has 1, 3 or 4")
    sample = _fit(Sample.of(read_image(path, _MODES[channels])), sizes)
    sample = sample.normalize(1 / 255, [0], [1]) if value.dtype.is_inexact else sample
    return replace(sample, channels_first=axes[-1] != CHANNELS)


def _fit(sample: Sample, sizes: dict[str, int]) -> Sample:
    """Resize to the height and width that are fixed. If only one is, the ratio is kept."""
    wanted = [sizes.get(axis, UNKNOWN) for axis in (HEIGHT, WIDTH)]
    factors = [want / have for want, have in zip(wanted, sample.size) if want != UNKNOWN]
    if not factors:
        return sample
    rows, columns = factors[0], factors[-1]
    fitted = sample.resize(round(sample.size[0] * rows), round(sample.size[1] * columns))
    height, width = sample.resized  # Any padding has been resized too.
    return replace(fitted, resized=(round(height * rows), round(width * columns)))


def _describe_plain(sample: Sample, value: Value) -> str:
    colours = _MODES[sample.pixels.shape[2]].replace("L", "grey")
    is_resized = sample.size != sample.original
    size = "resized from {}x{}".format(*sample.original) if is_resized else "not resized"
    most = 1 if value.dtype.is_inexact else 255
    return f"{colours} from 0 to {most}, {size}; --preprocess and --shape change that"


def _batch(samples: Sequence[Sample], paths: Sequence[Path], value: Value) -> Any:
    first = samples[0]
    for sample, path in zip(samples, paths):
        if sample.size != first.size:
            raise ShapeError(
                "the images of a batch must have one size, but {} gives {}x{} and {} gives {}x{}"
                "".format(paths[0], *first.size, path, *sample.size),
                hint=f"run them one by one, or choose a size with --shape {value.name}=...",
            )
    if len(value.shape) == 3 and len(samples) > 1:
        raise ShapeError(f"`{value.name}` has no axis for a batch, so it takes one image")
    batch = np.stack([sample.array for sample in samples]) if len(value.shape) == 4 else first.array
    return np.ascontiguousarray(batch, value.dtype.numpy if value.dtype.is_inexact else None)


def _size_inputs(samples: Sequence[Sample], free: Sequence[Value]) -> dict[str, Any]:
    inputs = {}
    for value in free:
        is_matrix = isinstance(value.ir_type, TensorType) and len(value.shape) == 2
        if is_matrix and (sizes_of := _SIZE_INPUTS.get((value.name, value.shape[1]))):
            inputs[value.name] = array = np.array(list(map(sizes_of, samples)), value.dtype.numpy)
            rows = np.round(array.astype(float), 4).tolist()
            complain(f"`{value.name}` is {rows}, from the image's size")
    return inputs
