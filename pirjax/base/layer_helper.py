"""What Paddle has in `paddle.base.layer_helper`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.framework import LayerHelper as LayerHelper
