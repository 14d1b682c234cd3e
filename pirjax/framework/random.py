"""What Paddle has in `paddle.framework.random`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.framework import core as core
from pirjax.framework import seed as seed
