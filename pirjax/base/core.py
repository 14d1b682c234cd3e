"""What Paddle has in `paddle.base.core`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.device import CPUPlace as CPUPlace
from pirjax.device import CUDAPlace as CUDAPlace
from pirjax.device import is_compiled_with_cuda as is_compiled_with_cuda
from pirjax.device import is_compiled_with_rocm as is_compiled_with_rocm
from pirjax.device import is_compiled_with_xpu as is_compiled_with_xpu
from pirjax.framework import VarDesc as VarDesc
from pirjax.framework import Variable as Variable
from pirjax.frontend import Tensor as Tensor
from pirjax.static import Executor as Executor
