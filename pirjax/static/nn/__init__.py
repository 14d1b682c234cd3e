"""Control flow, and layers as functions that make their own parameters."""

from pirjax.static.nn.control_flow import *
from pirjax.static.nn.layers import *
from pirjax.static.nn.retired import retired as _retired

_PADDED = "on a padded batch, with a mask from paddle.nn.functional.sequence_mask"

bilinear_tensor_product = _retired("bilinear_tensor_product", "paddle.nn.Bilinear")
deform_conv2d = _retired("deform_conv2d", "paddle.vision.ops.DeformConv2D")
embedding = _retired("embedding", "paddle.nn.Embedding")
nce = _retired("nce", "paddle.nn.HSigmoidLoss or paddle.nn.AdaptiveLogSoftmaxWithLoss")
prelu = _retired("prelu", "paddle.nn.PReLU")
row_conv = _retired("row_conv", "paddle.nn.Conv1D with a group for each channel")
sequence_conv = _retired("sequence_conv", f"paddle.nn.Conv1D {_PADDED}")
sequence_expand = _retired("sequence_expand", "paddle.repeat_interleave")
sequence_first_step = _retired("sequence_first_step", "x[:, 0] on a padded batch")
sequence_last_step = _retired("sequence_last_step", "paddle.take_along_axis on a padded batch")
sequence_pad = _retired("sequence_pad", "paddle.nn.functional.pad on each, and then paddle.stack")
sequence_pool = _retired("sequence_pool", f"paddle.sum or paddle.max {_PADDED}")
sequence_softmax = _retired("sequence_softmax", f"paddle.nn.functional.softmax {_PADDED}")
sparse_embedding = _retired("sparse_embedding", "paddle.nn.Embedding")
