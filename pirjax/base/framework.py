"""What Paddle has in `paddle.base.framework`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.base import core as core
from pirjax.device import is_compiled_with_cuda as is_compiled_with_cuda
from pirjax.device import is_compiled_with_rocm as is_compiled_with_rocm
from pirjax.device import is_compiled_with_xpu as is_compiled_with_xpu
from pirjax.framework import Block as Block
from pirjax.framework import EagerParamBase as EagerParamBase
from pirjax.framework import Parameter as Parameter
from pirjax.framework import Program as Program
from pirjax.framework import Variable as Variable
from pirjax.framework import _current_expected_place as _current_expected_place
from pirjax.framework import _current_expected_place_ as _current_expected_place_
from pirjax.framework import _dygraph_tracer as _dygraph_tracer
from pirjax.framework import convert_np_dtype_to_dtype_ as convert_np_dtype_to_dtype_
from pirjax.framework import dygraph_only as dygraph_only
from pirjax.framework import get_flags as get_flags
from pirjax.framework import in_dygraph_mode as in_dygraph_mode
from pirjax.framework import in_dynamic_or_pir_mode as in_dynamic_or_pir_mode
from pirjax.framework import in_pir_mode as in_pir_mode
from pirjax.framework import non_static_only as non_static_only
from pirjax.framework import set_flags as set_flags
from pirjax.framework import use_pir_api as use_pir_api
from pirjax.static import default_main_program as default_main_program
from pirjax.static import default_startup_program as default_startup_program
from pirjax.static import program_guard as program_guard
from pirjax.utils import unique_name as unique_name
