"""What Paddle has in `paddle.tensor.stat`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax import _C_ops as _C_ops
from pirjax.framework import in_dynamic_mode as in_dynamic_mode
from pirjax.tensor import cast as cast
from pirjax.tensor import mean as mean
from pirjax.tensor import median as median
from pirjax.tensor import nanmedian as nanmedian
from pirjax.tensor import nanquantile as nanquantile
from pirjax.tensor import numel as numel
from pirjax.tensor import quantile as quantile
from pirjax.tensor import std as std
from pirjax.tensor import var as var
