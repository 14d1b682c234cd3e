"""What Paddle has in `paddle.base.core`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.device import CPUPlace as CPUPlace
from pirjax.device import CUDAPinnedPlace as CUDAPinnedPlace
from pirjax.device import CUDAPlace as CUDAPlace
from pirjax.device import is_compiled_with_cinn as is_compiled_with_cinn
from pirjax.device import is_compiled_with_cuda as is_compiled_with_cuda
from pirjax.device import is_compiled_with_rocm as is_compiled_with_rocm
from pirjax.device import is_compiled_with_xpu as is_compiled_with_xpu
from pirjax.framework import DataType as DataType
from pirjax.framework import VarDesc as VarDesc
from pirjax.framework import Variable as Variable
from pirjax.framework.core import eager as eager
from pirjax.framework.decomposition import _set_prim_all_enabled as _set_prim_all_enabled
from pirjax.framework.decomposition import set_prim_eager_enabled as set_prim_eager_enabled
from pirjax.frontend import Tensor as Tensor
from pirjax.static import Executor as Executor
from pirjax.tensor.buffers import frombuffer as frombuffer
from pirjax.tensor.seeds import default_cpu_generator as default_cpu_generator
from pirjax.tensor.seeds import default_cuda_generator as default_cuda_generator
