"""Makes `import paddle` give pirjax, so that libraries written for Paddle run unchanged."""

from __future__ import annotations

import importlib
import sys
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any, NoReturn

from pirjax.errors import UnsupportedError

ABSENT = (
    *("amp.debugging", "audio", "callbacks", "dataset", "distribution", "hapi", "hub"),
    *("incubate", "metric", "onnx", "profiler", "quantization", "sparse", "text", "nn.quant"),
    *("static.amp", "utils.cpp_extension", "utils.download", "vision.datasets", "vision.models"),
    "vision.transforms",
    *("distributed.communication", "distributed.passes", "distributed.rpc", "distributed.sharding"),
    *("distributed.fleet.base", "distributed.fleet.layers", "distributed.fleet.meta_optimizers"),
    *("distributed.fleet.meta_parallel", "distributed.fleet.utils.sequence_parallel_utils"),
    "distributed.utils",
)
"""Paddle's packages that pirjax lacks. Libraries import them even where they only run models."""


class _Alias(MetaPathFinder, Loader):
    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name.partition(".")[0] == "paddle" else None

    def exec_module(self, module: ModuleType) -> None:
        """The import system returns whatever `sys.modules` holds afterwards."""
        name, inner = module.__name__, module.__name__.removeprefix("paddle")
        is_absent = any(f"{inner}.".startswith(f".{package}.") for package in ABSENT)
        sys.modules[name] = (
            _Absent(name) if is_absent else importlib.import_module(f"pirjax{inner}")
        )


class _Absent(ModuleType):
    """A package that has every name, none of which can be used."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.__path__ = []

    def __getattr__(self, name: str) -> Any:
        return _unusable(self.__name__, name)

    def __call__(self, *args: Any, **kwargs: Any) -> NoReturn:
        _refuse(self.__name__)


class _Unusable(type):
    """A class, so that libraries can name it in annotations and derive from it as they load."""

    paddle_name: str

    def __getattr__(cls, name: str) -> Any:
        return _unusable(cls.paddle_name, name)

    def __call__(cls, *args: Any, **kwargs: Any) -> NoReturn:
        _refuse(cls.paddle_name)

    def __bool__(cls) -> NoReturn:
        _refuse(cls.paddle_name)


def _unusable(owner: str, name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(f"{owner} has no attribute {name!r}")
    return _Unusable(name, (), {"paddle_name": f"{owner}.{name}"})


def _refuse(name: str) -> NoReturn:
    raise UnsupportedError(f"pirjax has no {name}", hint="it can be imported, but not used")


def install_as_paddle() -> None:
    """Make later `import paddle...` statements, in other packages too, give pirjax's modules.

    The packages in `ABSENT` can then be imported, and raise an error when they are used.
    """
    if getattr(sys.modules.get("paddle"), "__name__", "pirjax") != "pirjax":
        raise UnsupportedError(
            "Paddle itself has already been imported", hint="call install_as_paddle() before that"
        )
    if not any(isinstance(finder, _Alias) for finder in sys.meta_path):
        sys.meta_path.insert(0, _Alias())
        for package in ABSENT:  # Paddle imports them itself, so they are attributes too.
            importlib.import_module(f"paddle.{package}")
