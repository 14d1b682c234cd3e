"""What Paddle has in `paddle.base.data_feeder`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.base import core
from pirjax.framework import EagerParamBase, Variable, convert_dtype, in_dygraph_mode, in_pir_mode
from pirjax.static import default_main_program

__all__ = [
    "EagerParamBase",
    "Variable",
    "convert_dtype",
    "core",
    "default_main_program",
    "in_dygraph_mode",
    "in_pir_mode",
]
