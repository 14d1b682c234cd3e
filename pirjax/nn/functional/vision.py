"""What Paddle has in `paddle.nn.functional.vision`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.nn.functional import affine_grid as affine_grid
from pirjax.nn.functional import channel_shuffle as channel_shuffle
from pirjax.nn.functional import grid_sample as grid_sample
from pirjax.nn.functional import pixel_shuffle as pixel_shuffle
from pirjax.nn.functional import pixel_unshuffle as pixel_unshuffle
