"""What Paddle has in `paddle.framework.core.eager`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.frontend import Tensor as Tensor
