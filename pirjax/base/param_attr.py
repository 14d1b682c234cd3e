"""What Paddle has in `paddle.base.param_attr`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.framework import ParamAttr as ParamAttr
