"""What Paddle has in `paddle.nn.layer.layers`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.frontend import Parameter as Parameter
from pirjax.frontend.interpreter import in_declarative_mode as in_declarative_mode
from pirjax.nn.base import Layer as Layer
