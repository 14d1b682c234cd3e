"""What Paddle has in `paddle.tensor.logic`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax import _C_ops as _C_ops
from pirjax.framework import in_dynamic_mode as in_dynamic_mode
from pirjax.tensor import allclose as allclose
from pirjax.tensor import bitwise_and as bitwise_and
from pirjax.tensor import bitwise_and_ as bitwise_and_
from pirjax.tensor import bitwise_invert as bitwise_invert
from pirjax.tensor import bitwise_invert_ as bitwise_invert_
from pirjax.tensor import bitwise_not as bitwise_not
from pirjax.tensor import bitwise_not_ as bitwise_not_
from pirjax.tensor import bitwise_or as bitwise_or
from pirjax.tensor import bitwise_or_ as bitwise_or_
from pirjax.tensor import bitwise_xor as bitwise_xor
from pirjax.tensor import bitwise_xor_ as bitwise_xor_
from pirjax.tensor import broadcast_shape as broadcast_shape
from pirjax.tensor import equal as equal
from pirjax.tensor import equal_ as equal_
from pirjax.tensor import equal_all as equal_all
from pirjax.tensor import full as full
from pirjax.tensor import greater_equal as greater_equal
from pirjax.tensor import greater_equal_ as greater_equal_
from pirjax.tensor import greater_than as greater_than
from pirjax.tensor import greater_than_ as greater_than_
from pirjax.tensor import gt as gt
from pirjax.tensor import is_empty as is_empty
from pirjax.tensor import is_tensor as is_tensor
from pirjax.tensor import isclose as isclose
from pirjax.tensor import less_ as less_
from pirjax.tensor import less_equal as less_equal
from pirjax.tensor import less_equal_ as less_equal_
from pirjax.tensor import less_than as less_than
from pirjax.tensor import less_than_ as less_than_
from pirjax.tensor import logical_and as logical_and
from pirjax.tensor import logical_and_ as logical_and_
from pirjax.tensor import logical_not as logical_not
from pirjax.tensor import logical_not_ as logical_not_
from pirjax.tensor import logical_or as logical_or
from pirjax.tensor import logical_or_ as logical_or_
from pirjax.tensor import logical_xor as logical_xor
from pirjax.tensor import logical_xor_ as logical_xor_
from pirjax.tensor import not_equal as not_equal
from pirjax.tensor import not_equal_ as not_equal_
