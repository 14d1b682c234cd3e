"""What Paddle has in `paddle.common_ops_import`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax import base as base
from pirjax.base import core as core
from pirjax.framework import LayerHelper as LayerHelper
from pirjax.framework import ParamAttr as ParamAttr
from pirjax.framework import VarDesc as VarDesc
from pirjax.framework import Variable as Variable
from pirjax.framework import _dygraph_tracer as _dygraph_tracer
from pirjax.framework import check_dtype as check_dtype
from pirjax.framework import check_type as check_type
from pirjax.framework import check_variable_and_dtype as check_variable_and_dtype
from pirjax.framework import convert_dtype as convert_dtype
from pirjax.framework import convert_np_dtype_to_dtype_ as convert_np_dtype_to_dtype_
from pirjax.framework import dygraph_only as dygraph_only
from pirjax.framework import in_dygraph_mode as in_dygraph_mode
from pirjax.static import default_main_program as default_main_program
