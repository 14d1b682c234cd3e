"""What Paddle has in `paddle.optimizer.adagrad`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.optimizer import Adagrad as Adagrad
from pirjax.optimizer import Optimizer as Optimizer
