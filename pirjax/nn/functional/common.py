"""What Paddle has in `paddle.nn.functional.common`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.nn.functional import alpha_dropout as alpha_dropout
from pirjax.nn.functional import bilinear as bilinear
from pirjax.nn.functional import class_center_sample as class_center_sample
from pirjax.nn.functional import cosine_similarity as cosine_similarity
from pirjax.nn.functional import dropout as dropout
from pirjax.nn.functional import dropout1d as dropout1d
from pirjax.nn.functional import dropout2d as dropout2d
from pirjax.nn.functional import dropout3d as dropout3d
from pirjax.nn.functional import feature_alpha_dropout as feature_alpha_dropout
from pirjax.nn.functional import fold as fold
from pirjax.nn.functional import interpolate as interpolate
from pirjax.nn.functional import label_smooth as label_smooth
from pirjax.nn.functional import linear as linear
from pirjax.nn.functional import pad as pad
from pirjax.nn.functional import unfold as unfold
from pirjax.nn.functional import upsample as upsample
from pirjax.nn.functional import zeropad2d as zeropad2d
