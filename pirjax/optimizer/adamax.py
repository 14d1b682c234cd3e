"""What Paddle has in `paddle.optimizer.adamax`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.optimizer import Adamax, Optimizer

__all__ = [
    "Adamax",
    "Optimizer",
]
