"""What Paddle has in `paddle.nn.functional.input`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.nn.functional import embedding as embedding
from pirjax.nn.functional import one_hot as one_hot
