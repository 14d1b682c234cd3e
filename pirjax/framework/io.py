"""What Paddle has in `paddle.framework.io`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.framework import EagerParamBase as EagerParamBase
from pirjax.framework import Program as Program
from pirjax.framework import Variable as Variable
from pirjax.framework import core as core
from pirjax.framework import in_dygraph_mode as in_dygraph_mode
from pirjax.framework import in_pir_mode as in_pir_mode
from pirjax.framework import load as load
from pirjax.framework import save as save
