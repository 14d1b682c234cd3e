"""What Paddle has in `paddle.nn.layer.container`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.frontend import Parameter as Parameter
from pirjax.nn.base import Layer as Layer
from pirjax.nn.containers import LayerDict as LayerDict
from pirjax.nn.containers import LayerList as LayerList
from pirjax.nn.containers import ParameterDict as ParameterDict
from pirjax.nn.containers import ParameterList as ParameterList
from pirjax.nn.containers import Sequential as Sequential
