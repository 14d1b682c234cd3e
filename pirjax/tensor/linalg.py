"""What Paddle has in `paddle.tensor.linalg`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax import _C_ops as _C_ops
from pirjax.framework import in_dynamic_mode as in_dynamic_mode
from pirjax.linalg import cholesky as cholesky
from pirjax.linalg import eigvalsh as eigvalsh
from pirjax.linalg import norm as norm
from pirjax.tensor import bincount as bincount
from pirjax.tensor import bmm as bmm
from pirjax.tensor import broadcast_shape as broadcast_shape
from pirjax.tensor import cast as cast
from pirjax.tensor import cdist as cdist
from pirjax.tensor import cross as cross
from pirjax.tensor import diagonal as diagonal
from pirjax.tensor import dist as dist
from pirjax.tensor import dot as dot
from pirjax.tensor import full as full
from pirjax.tensor import histogram as histogram
from pirjax.tensor import histogram_bin_edges as histogram_bin_edges
from pirjax.tensor import histogramdd as histogramdd
from pirjax.tensor import matmul as matmul
from pirjax.tensor import matrix_transpose as matrix_transpose
from pirjax.tensor import mv as mv
from pirjax.tensor import permute as permute
from pirjax.tensor import t as t
from pirjax.tensor import t_ as t_
from pirjax.tensor import transpose as transpose
from pirjax.tensor import transpose_ as transpose_
from pirjax.tensor import vecdot as vecdot
