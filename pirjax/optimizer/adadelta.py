"""What Paddle has in `paddle.optimizer.adadelta`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.optimizer import Adadelta as Adadelta
from pirjax.optimizer import Optimizer as Optimizer
