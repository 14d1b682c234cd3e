"""What Paddle has in `paddle.nn.functional.conv`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.nn.functional import conv1d as conv1d
from pirjax.nn.functional import conv1d_transpose as conv1d_transpose
from pirjax.nn.functional import conv2d as conv2d
from pirjax.nn.functional import conv2d_transpose as conv2d_transpose
from pirjax.nn.functional import conv3d as conv3d
from pirjax.nn.functional import conv3d_transpose as conv3d_transpose
