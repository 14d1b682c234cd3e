"""What Paddle has in `paddle.base.framework`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.base import core
from pirjax.device import is_compiled_with_cuda, is_compiled_with_rocm, is_compiled_with_xpu
from pirjax.framework import (
    Block,
    EagerParamBase,
    Parameter,
    Program,
    Variable,
    get_flags,
    in_dygraph_mode,
    in_dynamic_or_pir_mode,
    in_pir_mode,
    set_flags,
    use_pir_api,
)
from pirjax.static import default_main_program, default_startup_program, program_guard
from pirjax.utils import unique_name

__all__ = [
    "Block",
    "EagerParamBase",
    "Parameter",
    "Program",
    "Variable",
    "core",
    "default_main_program",
    "default_startup_program",
    "get_flags",
    "in_dygraph_mode",
    "in_dynamic_or_pir_mode",
    "in_pir_mode",
    "is_compiled_with_cuda",
    "is_compiled_with_rocm",
    "is_compiled_with_xpu",
    "program_guard",
    "set_flags",
    "unique_name",
    "use_pir_api",
]
