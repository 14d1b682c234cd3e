"""What Paddle has in `paddle.tensor.attribute`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax import _C_ops
from pirjax.tensor import assign, imag, is_complex, is_floating_point, is_integer, rank, real, shape

__all__ = [
    "_C_ops",
    "assign",
    "imag",
    "is_complex",
    "is_floating_point",
    "is_integer",
    "rank",
    "real",
    "shape",
]
