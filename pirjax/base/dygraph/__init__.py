"""What Paddle has in `paddle.base.dygraph`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.base.dygraph import base as base
from pirjax.framework import grad as grad
from pirjax.framework import guard as guard
from pirjax.framework import no_grad as no_grad
