"""What Paddle has in `paddle.tensor.linalg`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax import _C_ops
from pirjax.linalg import cholesky, eigvalsh, norm
from pirjax.static.graph import in_dynamic_mode
from pirjax.tensor import (
    bincount,
    bmm,
    broadcast_shape,
    cast,
    cdist,
    cross,
    diagonal,
    dist,
    dot,
    full,
    histogram,
    histogram_bin_edges,
    histogramdd,
    matmul,
    matrix_transpose,
    mv,
    permute,
    t,
    t_,
    transpose,
    transpose_,
    vecdot,
)

__all__ = [
    "_C_ops",
    "bincount",
    "bmm",
    "broadcast_shape",
    "cast",
    "cdist",
    "cholesky",
    "cross",
    "diagonal",
    "dist",
    "dot",
    "eigvalsh",
    "full",
    "histogram",
    "histogram_bin_edges",
    "histogramdd",
    "in_dynamic_mode",
    "matmul",
    "matrix_transpose",
    "mv",
    "norm",
    "permute",
    "t",
    "t_",
    "transpose",
    "transpose_",
    "vecdot",
]
