"""What Paddle has in `paddle.base.dygraph.base`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.framework import grad as grad
from pirjax.framework import guard as guard
from pirjax.framework import no_grad as no_grad
from pirjax.frontend.interpreter import in_declarative_mode as in_declarative_mode
