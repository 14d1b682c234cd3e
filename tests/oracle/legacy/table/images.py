from tests.oracle.legacy.case import Named, case, f32, i32, known, real, unit

X, VOLUME, CHANNELS = real(2, 4, 4, 6), real(2, 2, 4, 4, 2), real(4)
AFFINE = {"Scale": CHANNELS, "Bias": unit(4)}
STATISTICS = {"Mean": real(4, low=-1), "Variance": real(4, low=1)}
LAST = X.transpose(0, 2, 3, 1)
SPREAD = {"strides": [2, 1], "paddings": [1, 0, 1, 2], "dilations": [1, 2]}
SPREAD_3D = {"strides": [2, 1, 1], "paddings": [1, 0, 1], "dilations": [1, 2, 1], "groups": 2}
SAME = {"padding_algorithm": "SAME"}
NORM = "Y MeanOut=Mean VarianceOut=Variance SavedMean~ SavedVariance~ ReserveSpace~"
WINDOWS = {"kernel_sizes": [2, 2], "strides": [2, 1], "paddings": [0, 1, 0, 1], "dilations": [1, 2]}
DEFORMED = {"Input": X, "Offset": real(2, 8, 3, 5), "Filter": real(2, 4, 2, 2)}
DEFORMED_SPREAD = {"Input": X, "Offset": real(2, 16, 3, 4), "Filter": real(2, 2, 2, 2), **SPREAD}
DEFORMED_SPREAD |= {"paddings": [1, 0], "groups": 2, "deformable_groups": 2, "im2col_step": 1}
UNPOOLED = {
    "X": real(1, 1, 1, 2),
    "Indices": i32([[[5, 2]]]),
    "ksize": [2, 2],
    "unpooling_type": "max",
}
UNPOOLED_3D = {"X": real(1, 1, 1, 1, 2), "Indices": i32([[[[5, 2]]]]), "ksize": [2, 2, 2]}
REORGANISED = f32((0, 8, 1, 9, 16, 24, 17, 25, 2, 10, 3, 11, 18, 26, 19, 27)) + f32([0], [4])

CASES = [
    case("conv2d Output", Input=X, Filter=real(2, 4, 2, 3)),
    case("conv2d Output", Input=X, Filter=real(2, 2, 2, 3), groups=2, **SPREAD),
    case("conv2d Output", Input=LAST, Filter=real(2, 4, 2, 3), data_format="NHWC", **SAME),
    case("conv2d Output", Input=X, Filter=real(2, 4, 2, 3), data_format="AnyLayout"),
    case("conv2d Output", Input=f32([[[2]]]), Filter=f32([[[3]]], [[[4]]]), Bias=f32(1, 2)).gives(
        f32([[[7]], [[10]]])
    ),
    case("depthwise_conv2d Output", Input=X, Filter=real(8, 1, 2, 3), groups=4, **SPREAD),
    case(
        "depthwise_conv2d Output",
        Input=LAST,
        Filter=real(4, 1, 2, 3),
        groups=4,
        data_format="NHWC",
        **SAME,
    ),
    case("conv3d Output", Input=VOLUME, Filter=real(2, 2, 2, 2, 2)),
    case("conv3d Output", Input=VOLUME, Filter=real(2, 1, 2, 2, 2), **SPREAD_3D),
    case("conv3d Output", Input=VOLUME, Filter=real(3, 2, 2, 2, 2), data_format="NDHWC", **SAME),
    case("conv3d_transpose Output", Input=VOLUME, Filter=real(2, 2, 2, 2, 2)),
    case(
        "conv3d_transpose Output",
        Input=VOLUME,
        Filter=real(2, 1, 2, 2, 2),
        **SPREAD_3D,
        output_padding=[1, 0, 0],
    ),
    case(
        "conv3d_transpose Output",
        Input=VOLUME,
        Filter=real(2, 1, 2, 2, 2),
        strides=[2, 2, 2],
        output_size=[9, 8, 5],
    ),
    case(
        "conv3d_transpose Output",
        Input=VOLUME,
        Filter=real(2, 3, 2, 2, 2),
        data_format="NHWC",
        **SAME,
    ),
    case("deformable_conv Output", **DEFORMED, Mask=unit(2, 4, 3, 5), im2col_step=2),
    case("deformable_conv Output", **DEFORMED_SPREAD, Mask=unit(2, 8, 3, 4)),
    case("deformable_conv_v1 Output", **DEFORMED, im2col_step=2),
    case("deformable_conv_v1 Output", **DEFORMED_SPREAD),
    case("pool2d", X=X, pooling_type="max", ksize=Named(known(2, 3))),
    case(
        "pool2d",
        X=X,
        pooling_type="avg",
        ksize=[-1, -1],
        global_pooling=True,
        data_format="AnyLayout",
    ),
    case("pool2d", X=X, pooling_type="max", ksize=[2, 4], adaptive=True).like(
        case("max_pool2d_with_index Out Mask~", X=X, ksize=[2, 4], adaptive=True)
    ),
    case(
        "unpool",
        **UNPOOLED,
        strides=[2, 2],
        paddings=[0, 0],
        output_size=[2, 4],
        data_format="NCHW",
    ),
    case("unpool", **UNPOOLED, output_size=Named(i32(2, 3))),
    case("unpool", **UNPOOLED).like(case("unpool", **UNPOOLED, output_size=[2, 3])),
    case(
        "unpool3d",
        **UNPOOLED_3D,
        strides=[2, 2, 2],
        paddings=[0, 0, 0],
        output_size=[2, 2, 4],
        data_format="NCDHW",
    ),
    case("unpool3d", **UNPOOLED_3D).like(case("unpool3d", **UNPOOLED_3D, output_size=[2, 2, 3])),
    case("unfold Y", X=X, **WINDOWS),
    case("fold Y", X=real(2, 4, 12), output_sizes=[4, 6], **WINDOWS),
    case("pixel_shuffle", X=X, upscale_factor=2),
    case("pixel_shuffle", X=LAST, upscale_factor=2, data_format="NHWC"),
    case("pixel_unshuffle", X=X, downscale_factor=2),
    case("pixel_unshuffle", X=LAST, downscale_factor=2, data_format="NHWC"),
    case("channel_shuffle", X=X, groups=2),
    case("channel_shuffle", X=X, groups=2, data_format="NHWC"),
    case("space_to_depth", X=f32(*range(32)).reshape(1, 8, 2, 2), blocksize=2).gives(
        REORGANISED.reshape(1, 32, 1, 1)
    ),
    case("shuffle_channel", X=real(2, 6, 1, 2), group=2),
    case("temporal_shift", X=X, seg_num=2),
    case("temporal_shift", X=X, seg_num=2, shift_ratio=0.4, data_format="NHWC"),
    case("maxout", X=X, groups=2),
    case("maxout", X=X, groups=2, axis=3),
    case("prelu", X=X, Alpha=f32(0.1)),
    case("prelu", X=X, Alpha=CHANNELS, mode="channel"),
    case("prelu", X=X, Alpha=real(1, 4, 1, 1), mode="channel"),
    case("prelu", X=LAST, Alpha=CHANNELS, mode="channel", data_format="NHWC"),
    case("prelu", X=X, Alpha=real(1, 4, 4, 6), mode="element"),
    case("affine_channel", X=X, **AFFINE, data_layout="NCHW"),
    case("affine_channel", X=LAST, **AFFINE, data_layout="NHWC"),
    case("affine_channel", X=real(2, 4, 3, 4), **AFFINE),
    case("layer_norm Y Mean Variance", X=X),
    case("layer_norm Y Mean Variance", X=LAST, **AFFINE, begin_norm_axis=3, epsilon=1e-3),
    case("group_norm Y Mean Variance", X=X, groups=2),
    case("group_norm Y Mean Variance", X=LAST, **AFFINE, groups=2, epsilon=0.1, data_layout="NHWC"),
    case("instance_norm Y SavedMean SavedVariance", X=X),
    case("instance_norm Y SavedMean SavedVariance", X=X, **AFFINE, epsilon=0.1),
    case("lrn Out MidOut", X=X),
    case("lrn Out MidOut~", X=X, n=3, k=1.0, alpha=0.1, beta=0.5, data_format="NHWC"),
    case("grid_sampler Output", X=X, Grid=real(2, 2, 3, 2)),
    case(
        "grid_sampler Output",
        X=X,
        Grid=real(2, 2, 3, 2),
        mode="nearest",
        padding_mode="border",
        align_corners=False,
    ),
    case("affine_grid Output", Theta=real(2, 2, 3), output_shape=[2, 1, 2, 3]),
    case(
        "affine_grid Output", Theta=real(2, 2, 3), OutputShape=i32(2, 1, 3, 2), align_corners=False
    ),
]
for op, filter_ in (("conv2d", real(4, 2, 2, 3)), ("depthwise_conv2d", real(4, 1, 2, 3))):
    op, common = f"{op}_transpose Output", {"Filter": filter_, "groups": 2 if op == "conv2d" else 4}
    CASES += [
        case(op, Input=X, **common),
        case(op, Input=X, **common, **SPREAD, output_padding=[1, 0]),
        case(op, Input=X, **common, strides=[2, 2], output_size=[9, 13]),
        case(op, Input=X, **common, strides=[2, 2], output_size=Named(i32(9, 14))),
        case(op, Input=LAST, **common, data_format="NHWC", **SAME),
        case(op, Input=f32([[[2]]]), Filter=f32([[[3]]]), Bias=f32(1)).gives(f32([[[7]]])),
    ]
for op, x, last in (("pool2d", X, "NHWC"), ("pool3d", VOLUME, "NDHWC")):
    ones, twos, threes = ([size] * (x.ndim - 2) for size in (1, 2, 3))
    padded = {"pooling_type": "avg", "ksize": threes, "strides": twos, "paddings": ones}
    indexed = f"max_{op}_with_index Out Mask"
    CASES += [
        case(op, X=x, pooling_type="max", ksize=twos),
        case(op, X=x, **padded, ceil_mode=True),
        case(op, X=x, **padded, exclusive=False),
        case(op, X=x, **padded, **SAME, data_format=last),
        case(op, X=x, **padded, global_pooling=True),
        case(op, X=x, pooling_type="avg", ksize=twos, adaptive=True),
        case(indexed, X=x, ksize=twos),
        case(indexed, X=x, ksize=threes, strides=twos, paddings=ones, ceil_mode=True),
        case(indexed, X=x, ksize=twos, global_pooling=True),
        case(indexed, X=x, ksize=twos, adaptive=True),
    ]
for x, options in (
    (X, {}),
    (X, {"is_test": True}),
    (X, {"use_global_stats": True, "epsilon": 1e-3}),
    (X, {"is_test": True, "trainable_statistics": True}),
    (X, {"MomentumTensor": f32(0.5), "momentum": 0.7}),
    (LAST, {"data_layout": "NHWC", "momentum": 0.7}),
):
    plain = case(f"batch_norm {NORM}", X=x, **AFFINE, **STATISTICS, **options)
    synchronised = case(f"sync_batch_norm {NORM}", X=x, **AFFINE, **STATISTICS, **options)
    meant = plain
    if "MomentumTensor" in options:  # Paddle has come to ignore it.
        meant = case(f"batch_norm {NORM}", X=x, **AFFINE, **STATISTICS, momentum=0.5)
    CASES += [plain.like(meant), synchronised.like(meant)]
