"""What Paddle has in `paddle.optimizer.sgd`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.optimizer import SGD, Optimizer

__all__ = [
    "SGD",
    "Optimizer",
]
