"""What Paddle has in `paddle.optimizer.rprop`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.optimizer import Optimizer, Rprop

__all__ = [
    "Optimizer",
    "Rprop",
]
