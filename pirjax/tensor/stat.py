"""What Paddle has in `paddle.tensor.stat`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax import _C_ops
from pirjax.static.graph import in_dynamic_mode
from pirjax.tensor import cast, mean, median, nanmedian, nanquantile, numel, quantile, std, var

__all__ = [
    "_C_ops",
    "cast",
    "in_dynamic_mode",
    "mean",
    "median",
    "nanmedian",
    "nanquantile",
    "numel",
    "quantile",
    "std",
    "var",
]
