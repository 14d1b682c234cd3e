"""Convolution, pooling and normalisation."""

import numpy as np

from tests.helpers import normal, positive
from tests.oracle.api.case import marked

ARRAYS = {
    "sig": normal(2, 4, 9),
    "vol": normal(2, 4, 4, 5, 4),
    "last": normal(2, 7, 6, 4),
    "w1": normal(4, 2, 3),
    "w2": normal(4, 2, 3, 2),
    "w3": normal(4, 2, 2, 3, 2),
    "each": normal(4, 1, 3, 3),
    "row": normal(1, 4),
    "none": normal(0, 4, 7, 9),
    "plus": positive(2, 4, 7, 9),
    "hw": np.int32([16, 19]),
}
LINES = """
F.conv1d(sig, w1, c, 2, [1, 2], 2, 2); paddle.conv1d(input=sig.transpose([0, 2, 1]), weight=w1, bias=c, stride=2, padding="same", groups=2, data_format="NLC")
F.conv1d(sig, w1, padding=[[0, 0], [0, 0], [2, 0]], groups=2); paddle.conv2d(img, each, c, padding=1, groups=4); F.conv2d(none, w2, c, groups=2)
F.conv2d(last, w2, c, padding=[[0, 0], [1, 0], [2, 1], [0, 0]], dilation=(2, 1), groups=2, data_format="NHWC")
paddle.conv3d(vol, w3, c, [1, 2, 1], [1, 0, 0, 1, 2, 2], groups=2); F.conv3d(vol, w3, c, 2, "SAME", groups=2, data_format="NDHWC")
F.conv1d_transpose(sig, w1, c, 2, [1, 0], 1, 2, 2); F.conv1d_transpose(sig, w1, stride=3, output_size=[29]); F.conv1d_transpose(last[0], w1, c[:2], 2, "SAME", data_format="NLC")
F.conv2d_transpose(img, each, c, 2, 1, groups=4); F.conv2d_transpose(img, w2, stride=2, output_size=[i0 * 8, i0 + 17]); F.conv2d_transpose(img, w2, stride=2, output_size=hw)
F.conv2d_transpose(last, w2, c, 2, [0, 1, 1, 0], [1, 0], 2, 2, data_format="NHWC")
F.conv3d_transpose(vol, w3, c, 2, 1, [1, 0, 1], 2); F.conv3d_transpose(vol, w3, stride=2, output_size=[9, 10, 11], data_format="NDHWC")
nn.Conv1D(4, 6, 3, padding=2, padding_mode="circular") <- sig; nn.Conv2d(4, 2, (3, 2), 2, 1, padding_mode="reflect", data_format="NHWC", bias=False) <- last
nn.Conv3D(4, 2, 2, padding=1, groups=2, padding_mode="replicate") <- vol; nn.Conv2D(4, 4, 3, dtype="float64") <- img.astype("float64")
nn.Conv1DTranspose(4, 6, 3, 2, 1, 1, 2) <- sig; nn.Conv2DTranspose(4, 2, 3, 2, 0, 1, bias_attr=False) <- img, [15, 20]; nn.Conv3DTranspose(4, 2, 2, 1, 0, 0, 2) <- vol
[raises] F.conv1d(img, w1); F.conv2d(img, each, groups=4, data_format="NCL"); F.conv2d(img, each, padding=[1, 1, 1], groups=4); F.conv1d(sig, w1, padding="full", groups=2)
[raises] F.conv2d_transpose(img, w2, stride=2, output_size=30); nn.Conv2D(4, 4, 3, padding=[1, 1], padding_mode="reflect"); nn.Conv1D(4, 4, 3, groups=3)

F.max_pool1d(sig, 3, 2, 1, True, True); F.max_pool2d(img, [2, 3], None, [1, 0], True); F.max_pool3d(vol, 2, 1, 1, return_mask=True)
F.max_pool2d(last, 3, 2, [0, 1, 1, 0], data_format="NHWC"); F.max_pool2d(img.round(), 3, 1); F.max_pool2d(none, 2)
F.avg_pool1d(sig, 4, 3, 1, False, True); F.avg_pool3d(vol, 3, 2, 1, True, divisor_override=4, data_format="NDHWC"); F.lp_pool1d(sig, 2, 2, 2, True)
F.lp_pool2d(plus, 1.5, 3, 2, 1); F.lp_pool1d(sig, 4, 3, data_format="NLC")
[values] F.lp_pool2d(img, float("inf"), 2)  # Paddle's gradient is NaN
nn.MaxPool1D(2, padding="same") <- sig; nn.MaxPool2D(3, 2, 1) <- img; nn.MaxPool3D(2, ceil_mode=True) <- vol
nn.AvgPool1D(3, 2, [1, 1]) <- sig; nn.AvgPool2D(3, 1, 1, exclusive=False) <- img; nn.AvgPool3D(2) <- vol
nn.LPPool1d(2, 2, 2, True) <- sig; nn.LPPool2D(3, 2, ceil_mode=True) <- plus
nn.AdaptiveAvgPool1D(4) <- sig; nn.AdaptiveAvgPool2D([3, None], "NHWC") <- last; nn.AdaptiveAvgPool3D([3, None, 1]) <- vol; F.adaptive_avg_pool2d(img, [i0, 4])
nn.AdaptiveMaxPool1d(4, return_indices=True) <- sig; nn.AdaptiveMaxPool2D([None, 4], True) <- img; nn.AdaptiveMaxPool3D(3) <- vol
nn.FractionalMaxPool2D([3, 4], random_u=0.3, return_mask=True) <- img; F.fractional_max_pool2d(img, [4, 5], [2, 3], 0.7, True)
nn.FractionalMaxPool3D([None, 3, 2], random_u=0.9) <- vol
[types] F.fractional_max_pool3d(vol, 2, 2, return_mask=True)
F.max_unpool1d(*F.max_pool1d(sig, 2, return_mask=True), 2, output_size=[2, 4, 9]); F.max_unpool2d(*F.max_pool2d(img, 3, [3, 4], 1, True), 3, [3, 4], 1)
F.max_unpool2d(*F.max_pool2d(img, 2, return_mask=True), 2, output_size=[i0 + 5, 9]); nn.MaxUnPool1D(3) <- *F.max_pool1d(sig, 3, return_mask=True)
nn.MaxUnPool2D(2) <- *F.max_pool2d(img, 2, return_mask=True), (7, 9); nn.MaxUnPool3D(2, output_size=[4, 5, 4]) <- *F.max_pool3d(vol, 2, return_mask=True)
[raises] F.max_pool2d(img, 2, padding="valid", ceil_mode=True); F.max_pool2d(last, 2, return_mask=True, data_format="NHWC"); F.avg_pool1d(sig, 0); F.lp_pool2d(img, 0, 2)
[raises] F.fractional_max_pool2d(img, 2, random_u=1.0); F.fractional_max_pool2d(img, 9, random_u=0.5)
[raises eager] F.max_unpool2d(*F.max_pool2d(img, 2, return_mask=True), 2, output_size=[8, 9])  # the limit needs fixed sizes

nn.BatchNorm1D(4) <- m; nn.BatchNorm1D(4, 0.5, 0.1, False, False, "NLC") <- x; nn.BatchNorm3D(4) <- vol
[values] nn.BatchNorm2D(4, bias_attr=False) <- img  # Paddle gives a lone weight no gradient
nn.BatchNorm1D(4) <- row; nn.BatchNorm2D(4) <- none; nn.BatchNorm2D(4, use_global_stats=True) <- img
nn.BatchNorm(4, "relu") <- img; nn.BatchNorm(4, "sigmoid", True, data_layout="NHWC") <- last
[values] nn.BatchNorm(4, is_test=True, trainable_statistics=True) <- sig; F.batch_norm(img, c + 0, c**2, use_global_stats=False)  # Paddle's gradient is that of fixed statistics
nn.InstanceNorm1D(4) <- sig; nn.InstanceNorm1D(4) <- m; nn.InstanceNorm2D(4, 0.1, weight_attr=False, bias_attr=False) <- img; nn.InstanceNorm3D(4) <- vol
nn.GroupNorm(2, 4, eps=0.1) <- img; nn.GroupNorm(2, 4, bias_attr=False, data_format="NLC") <- x; nn.GroupNorm(1, 4) <- m; paddle.group_norm(vol, 2, c, c * c, 0.5)
[values] nn.GroupNorm(1, 4, affine=False) <- sig  # Paddle's gradient is wrong without a weight
nn.LayerNorm([3, 4]) <- x; nn.LayerNorm(4, eps=1e-3, bias=False) <- x; nn.LayerNorm(4, elementwise_affine=False) <- e; paddle.layer_norm(input=x, normalized_shape=(4,), eps=1e-3)
nn.LocalResponseNorm(3, 0.5) <- img; F.local_response_norm(x, 2, 2.0, 0.5, 2.0, "NLC"); F.local_response_norm(vol, 4, 1.0)
[values] nn.SpectralNorm([4, 2, 3, 2], 1, 2) <- w2  # Paddle's gradient has only the Jacobian's diagonal
[raises] nn.BatchNorm2D(4) <- sig; nn.BatchNorm1D(3) <- sig; nn.InstanceNorm3D(4) <- img; F.group_norm(img, 2, data_format="CHW"); F.local_response_norm(m, 3)
"""


def case_printed_layers(paddle):
    nn = paddle.nn
    layers = [
        nn.Conv1D(2, 4, 3),
        nn.Conv2D(2, 4, [3, 1], 2, 1, 2, 2, padding_mode="reflect"),
        nn.Conv3DTranspose(2, 4, 3, 2, "SAME", 1, data_format="NDHWC"),
        nn.MaxPool2D(3, 2),
        nn.LPPool1D(2, 3),
        nn.AdaptiveAvgPool2D(1),
        nn.AdaptiveMaxPool1D(2),
        nn.MaxUnPool2D(2),
        nn.BatchNorm(2),
        nn.BatchNorm1D(2),
        nn.BatchNorm2D(2, name="shown"),
        nn.InstanceNorm2D(2),
        nn.GroupNorm(1, 2),
        nn.LayerNorm(2),
        nn.LocalResponseNorm(3, data_format="NHWC"),
        nn.Upsample(scale_factor=2),
        nn.UpsamplingBilinear2D([2, 3]),
        nn.PixelShuffle(2),
        nn.Fold(4, 2, paddings=1),
    ]
    return list(map(repr, layers))


def case_settings_are_attributes(paddle):
    conv, norm = paddle.nn.Conv2D(2, 4, 3, 2, 1), paddle.nn.BatchNorm2D(2, name="norm")
    settings = conv._in_channels, conv._kernel_size, conv._stride, conv._padding, conv._groups
    others = paddle.nn.MaxPool2D(2).ksize, norm._epsilon, norm._mean.name, norm._mean.trainable
    return str([settings, others])


@marked("eager", why="its layers are made inside")
def case_conversion_to_sync_batch_norm_shares_parameters(paddle):
    nn = paddle.nn
    norm = nn.BatchNorm2D(2, 0.5)
    model = nn.Sequential(
        nn.Sequential(norm, nn.BatchNorm1D(3, 0.9, 0.1, False, False)), nn.BatchNorm(2)
    )
    model = nn.SyncBatchNorm.convert_sync_batchnorm(model)
    frozen = [parameter.stop_gradient for parameter in model.parameters()]
    return [repr(model), model.state_dict(), frozen, model[0][0].weight is norm.weight]
