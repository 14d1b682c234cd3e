"""Paddle's inner modules, from which scripts import names that have another home here."""

from __future__ import annotations

import sys
from types import ModuleType
from typing import Any

from pirjax import framework, jit, nn, optimizer
from pirjax.nn.layers.attention import as_bias
from pirjax.nn.layers.batch_norm import _BatchNormBase
from pirjax.nn.layers.convolution import _ConvNd

_ROOT = sys.modules["pirjax"]
_HOMES: list[tuple[str, str, ModuleType]] = [
    ("", "base", framework),
    (".base", "core data_feeder framework param_attr", framework),
    (".framework", "core io random", framework),
    (".jit", "api", jit),
    (".nn", "layer", nn),
    (".nn.layer", "activation common container conv layers loss norm pooling rnn transformer", nn),
    (".nn.functional", "activation common conv input loss norm pooling vision", nn.functional),
    (".optimizer", "adadelta adagrad adam adamax adamw asgd lamb momentum nadam", optimizer),
    (".optimizer", "optimizer radam rmsprop rprop sgd", optimizer),
    (".tensor", "attribute creation linalg logic manipulation math random search stat", _ROOT),
]
"""A package, some of its modules, and where to find the names that those lack."""


def _add(parent: ModuleType, name: str, home: ModuleType) -> None:
    def find(attribute: str) -> Any:
        if attribute.startswith("__") or not hasattr(home, attribute):
            raise AttributeError(f"module {path!r} has no attribute {attribute!r}")
        return getattr(home, attribute)

    path = f"{parent.__name__}.{name}"
    module = sys.modules.setdefault(path, ModuleType(path))
    vars(module)["__getattr__"] = find
    vars(parent).setdefault("__path__", [])  # Only a package can be imported from.
    vars(parent).setdefault(name, module)


for _package, _names, _home in _HOMES:
    for _name in _names.split():
        _add(sys.modules["pirjax" + _package], _name, _home)

# Private in Paddle, but its model libraries use them.
vars(sys.modules["pirjax.nn.layer.conv"]).update(_ConvNd=_ConvNd)
vars(sys.modules["pirjax.nn.layer.norm"]).update(_BatchNormBase=_BatchNormBase)
vars(sys.modules["pirjax.nn.layer.transformer"]).update(_convert_attention_mask=as_bias)
