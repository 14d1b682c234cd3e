"""What Paddle has in `paddle.nn.layer.container`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.frontend import Parameter
from pirjax.nn.base import Layer
from pirjax.nn.containers import LayerDict, LayerList, ParameterDict, ParameterList, Sequential

__all__ = [
    "Layer",
    "LayerDict",
    "LayerList",
    "Parameter",
    "ParameterDict",
    "ParameterList",
    "Sequential",
]
