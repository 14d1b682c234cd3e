"""What Paddle has in `paddle.tensor.search`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax import _C_ops as _C_ops
from pirjax.framework import in_dynamic_mode as in_dynamic_mode
from pirjax.tensor import argmax as argmax
from pirjax.tensor import argmin as argmin
from pirjax.tensor import argsort as argsort
from pirjax.tensor import argwhere as argwhere
from pirjax.tensor import assign as assign
from pirjax.tensor import bucketize as bucketize
from pirjax.tensor import index_sample as index_sample
from pirjax.tensor import index_select as index_select
from pirjax.tensor import kthvalue as kthvalue
from pirjax.tensor import masked_select as masked_select
from pirjax.tensor import mode as mode
from pirjax.tensor import msort as msort
from pirjax.tensor import nonzero as nonzero
from pirjax.tensor import searchsorted as searchsorted
from pirjax.tensor import sort as sort
from pirjax.tensor import topk as topk
from pirjax.tensor import where as where
from pirjax.tensor import where_ as where_
