"""What Paddle has in `paddle.base.data_feeder`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.base import core as core
from pirjax.framework import EagerParamBase as EagerParamBase
from pirjax.framework import Variable as Variable
from pirjax.framework import check_dtype as check_dtype
from pirjax.framework import check_type as check_type
from pirjax.framework import check_variable_and_dtype as check_variable_and_dtype
from pirjax.framework import convert_dtype as convert_dtype
from pirjax.framework import in_dygraph_mode as in_dygraph_mode
from pirjax.framework import in_pir_mode as in_pir_mode
from pirjax.static import default_main_program as default_main_program
