"""What Paddle has in `paddle.base`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.base import core as core
from pirjax.base import data_feeder as data_feeder
from pirjax.base import dygraph as dygraph
from pirjax.base import framework as framework
from pirjax.base import layer_helper as layer_helper
from pirjax.base import libpaddle as libpaddle
from pirjax.base import param_attr as param_attr
from pirjax.device import CPUPlace as CPUPlace
from pirjax.device import CUDAPinnedPlace as CUDAPinnedPlace
from pirjax.device import CUDAPlace as CUDAPlace
from pirjax.device import is_compiled_with_cinn as is_compiled_with_cinn
from pirjax.device import is_compiled_with_cuda as is_compiled_with_cuda
from pirjax.device import is_compiled_with_rocm as is_compiled_with_rocm
from pirjax.device import is_compiled_with_xpu as is_compiled_with_xpu
from pirjax.framework import ParamAttr as ParamAttr
from pirjax.framework import Program as Program
from pirjax.framework import Variable as Variable
from pirjax.framework import get_flags as get_flags
from pirjax.framework import in_dygraph_mode as in_dygraph_mode
from pirjax.framework import in_dynamic_or_pir_mode as in_dynamic_or_pir_mode
from pirjax.framework import in_pir_mode as in_pir_mode
from pirjax.framework import set_flags as set_flags
from pirjax.frontend import Tensor as Tensor
from pirjax.static import Executor as Executor
from pirjax.static import default_main_program as default_main_program
from pirjax.static import default_startup_program as default_startup_program
from pirjax.static import global_scope as global_scope
from pirjax.static import gradients as gradients
from pirjax.static import name_scope as name_scope
from pirjax.static import program_guard as program_guard
from pirjax.static import scope_guard as scope_guard
from pirjax.utils import unique_name as unique_name
