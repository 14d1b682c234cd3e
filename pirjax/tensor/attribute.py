"""What Paddle has in `paddle.tensor.attribute`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax import _C_ops as _C_ops
from pirjax.tensor import assign as assign
from pirjax.tensor import imag as imag
from pirjax.tensor import is_complex as is_complex
from pirjax.tensor import is_floating_point as is_floating_point
from pirjax.tensor import is_integer as is_integer
from pirjax.tensor import rank as rank
from pirjax.tensor import real as real
from pirjax.tensor import shape as shape
