"""What Paddle has in `paddle.nn.functional.pooling`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.nn.functional import adaptive_avg_pool1d as adaptive_avg_pool1d
from pirjax.nn.functional import adaptive_avg_pool2d as adaptive_avg_pool2d
from pirjax.nn.functional import adaptive_avg_pool3d as adaptive_avg_pool3d
from pirjax.nn.functional import adaptive_max_pool1d as adaptive_max_pool1d
from pirjax.nn.functional import adaptive_max_pool2d as adaptive_max_pool2d
from pirjax.nn.functional import adaptive_max_pool3d as adaptive_max_pool3d
from pirjax.nn.functional import avg_pool1d as avg_pool1d
from pirjax.nn.functional import avg_pool2d as avg_pool2d
from pirjax.nn.functional import avg_pool3d as avg_pool3d
from pirjax.nn.functional import fractional_max_pool2d as fractional_max_pool2d
from pirjax.nn.functional import fractional_max_pool3d as fractional_max_pool3d
from pirjax.nn.functional import lp_pool1d as lp_pool1d
from pirjax.nn.functional import lp_pool2d as lp_pool2d
from pirjax.nn.functional import max_pool1d as max_pool1d
from pirjax.nn.functional import max_pool2d as max_pool2d
from pirjax.nn.functional import max_pool3d as max_pool3d
from pirjax.nn.functional import max_unpool1d as max_unpool1d
from pirjax.nn.functional import max_unpool2d as max_unpool2d
from pirjax.nn.functional import max_unpool3d as max_unpool3d
