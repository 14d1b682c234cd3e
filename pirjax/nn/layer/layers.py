"""What Paddle has in `paddle.nn.layer.layers`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.frontend import Parameter as Parameter
from pirjax.nn.base import Layer as Layer
