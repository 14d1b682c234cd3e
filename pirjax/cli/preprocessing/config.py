"""Reads the list of preprocessing steps from a model's YAML file."""

from __future__ import annotations

import inspect
import reprlib
import typing
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from pirjax.cli.preprocessing import steps
from pirjax.cli.preprocessing.sample import Sample
from pirjax.compiler.formats.files import opened
from pirjax.errors import FormatError, PirjaxError, UnsupportedError

_SECTIONS = {
    "PreProcess.transform_ops": steps.OCR_AND_CLASSIFICATION,
    "Preprocess": steps.DETECTION,
    "Deploy.transforms": steps.SEGMENTATION,
}
_WAY_OUT = "pass a .npy that you have prepared, --preprocess FILE.yml, or --preprocess none"


class Step(NamedTuple):
    name: str
    function: Callable[[Sample], Sample]

    def __call__(self, sample: Sample) -> Sample:
        with _in_step(self.name):
            return self.function(sample)


class _Loader(yaml.SafeLoader):
    """Not the C loader, whose stack a deeply nested file would overflow."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:  # YAML would silently keep the last.
                raise yaml.YAMLError(f"line {key.start_mark.line + 1}: {key.value} is given twice")
            seen.add(key.value)
        return node


def _as_list(loader: _Loader, node: Any) -> list[Any]:
    return loader.construct_sequence(node)


_Loader.add_constructor("tag:yaml.org,2002:python/tuple", _as_list)  # As `yaml.dump` writes one.


def read_steps(path: Path) -> list[Step]:
    """The steps that change the image, with their arguments checked."""
    with opened(path) as stream:
        try:
            document = yaml.load(stream, _Loader)
        except (yaml.YAMLError, ValueError, RecursionError) as error:
            raise FormatError(f"this is not valid YAML: {error}") from None
        for section, table in _SECTIONS.items():
            if (entries := _section(document, section)) is None:
                continue
            if not isinstance(entries, list):
                raise FormatError(f"{section} must be a list of steps")
            found = [step for entry in entries if (step := _step(entry, table))]
            if table is steps.SEGMENTATION:  # Its files leave the last step unsaid.
                found.append(Step("channels first", steps.to_channels_first))
            return found
        raise FormatError(f"it lists no steps under {' or '.join(_SECTIONS)}", hint=_WAY_OUT)


def _section(document: Any, section: str) -> Any:
    for key in section.split("."):
        document = document.get(key) if isinstance(document, dict) else None
    return document


def _step(entry: Any, table: steps.Steps) -> Step | None:
    name, arguments = _name_and_arguments(entry)
    if name not in table:
        raise UnsupportedError(
            f"the preprocessing step {name!r} is not supported", hint=_WAY_OUT
        ).within(f"the steps that are known here: {', '.join(sorted(table))}")
    if (function := table[name]) is None:
        return None
    with _in_step(name):
        return Step(name, partial(function, **_checked(function, arguments)))


def _name_and_arguments(entry: Any) -> tuple[Any, dict[Any, Any]]:
    match entry:
        case str(name):
            return name, {}
        case {"type": str(name), **arguments}:
            return name, arguments
        case dict() if len(entry) == 1:
            [(key, value)] = entry.items()
            if isinstance(value, dict | None):
                return key, value or {}
    raise FormatError(f"a step must be a name with arguments, not {reprlib.repr(entry)}")


def _checked(function: Callable[..., Sample], given: dict[Any, Any]) -> dict[str, Any]:
    """The arguments as the function's annotations read them. A null stands for the default."""
    _, *parameters = inspect.signature(function, eval_str=True).parameters.values()
    names, checked = [each.name for each in parameters], {}
    if unknown := [key for key in given if key not in names]:
        takes = f"the step takes {', '.join(names) or 'none'}"
        raise UnsupportedError(f"the argument {unknown[0]!r} is not supported", hint=takes)
    for parameter in parameters:
        name, type_ = parameter.name, parameter.annotation
        if (value := given.get(name)) is not None:
            type_ = typing.get_args(type_)[0] if parameter.default is None else type_
            [read] = type_.__metadata__
            try:
                checked[name] = read(value)
            except ValueError as error:
                raise FormatError(f"`{name}` must be {error}, not {reprlib.repr(value)}") from None
        elif parameter.default is parameter.empty:
            raise FormatError(f"`{name}` is missing")
    return checked


@contextmanager
def _in_step(name: str) -> Iterator[None]:
    try:
        yield
    except PirjaxError as error:
        error.message = f"in the step {name}, {error.message}"
        raise
    except ImportError:
        raise UnsupportedError(
            f"the step {name} needs OpenCV", hint="pip install opencv-python-headless"
        ) from None
