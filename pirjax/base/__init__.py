"""What Paddle has in `paddle.base`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.base import core, data_feeder, framework, param_attr
from pirjax.device import (
    CPUPlace,
    CUDAPlace,
    is_compiled_with_cuda,
    is_compiled_with_rocm,
    is_compiled_with_xpu,
)
from pirjax.framework import (
    ParamAttr,
    Program,
    Variable,
    get_flags,
    in_dygraph_mode,
    in_dynamic_or_pir_mode,
    in_pir_mode,
    set_flags,
)
from pirjax.frontend import Tensor
from pirjax.static import (
    Executor,
    default_main_program,
    default_startup_program,
    global_scope,
    program_guard,
)
from pirjax.utils import unique_name

__all__ = [
    "CPUPlace",
    "CUDAPlace",
    "Executor",
    "ParamAttr",
    "Program",
    "Tensor",
    "Variable",
    "core",
    "data_feeder",
    "default_main_program",
    "default_startup_program",
    "framework",
    "get_flags",
    "global_scope",
    "in_dygraph_mode",
    "in_dynamic_or_pir_mode",
    "in_pir_mode",
    "is_compiled_with_cuda",
    "is_compiled_with_rocm",
    "is_compiled_with_xpu",
    "param_attr",
    "program_guard",
    "set_flags",
    "unique_name",
]
