"""What Paddle has in `paddle.nn.functional.input`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.nn.functional import embedding, one_hot

__all__ = [
    "embedding",
    "one_hot",
]
