import numpy as np

from tests.oracle.legacy.case import case, f32, i64, real, unit

X, P, LABELS = real(3, 4), unit(3, 4), i64([1], [3], [0])
SOFT, BINARY = P[::-1] / P[::-1].sum(1, keepdims=True), np.float32(X > 0)
SOFTMAX_LOSS, NLL = "softmax_with_cross_entropy Loss Softmax", "nll_loss Out Total_weight"
STEP = {"Param": real(4), "Grad": unit(4), "LearningRate": f32(0.1)}
MOMENTUM = "momentum ParamOut=Param VelocityOut=Velocity"
MOMENTS = {
    "Moment1": real(4, low=0),
    "Moment2": real(4, low=1),
    "Beta1Pow": f32(0.8),
    "Beta2Pow": f32(0.9),
}
UPDATED = " ".join(f"{name}Out={name}" for name in ("Param", *MOMENTS))
CUBE, IMAGE, ROW = real(2, 3, 4), real(2, 2, 4, 4), real(3)
NORM = "batch_norm Y MeanOut=Mean VarianceOut=Variance SavedMean SavedVariance ReserveSpace"
NORM_INPUTS = {
    "X": IMAGE,
    "Scale": real(2),
    "Bias": unit(2),
    "Mean": f32(0, 1),
    "Variance": f32(1, 2),
}
MUL = {"X": CUBE, "Y": real(2, 2, 5), "x_num_col_dims": 2, "y_num_col_dims": 2}

CASES = [
    case(SOFTMAX_LOSS, Logits=X, Label=LABELS),
    case(SOFTMAX_LOSS, Logits=X, Label=LABELS, ignore_index=3, numeric_stable_mode=False),
    case(SOFTMAX_LOSS, Logits=X, Label=SOFT, soft_label=True, axis=0),
    case(SOFTMAX_LOSS, Logits=P, Label=LABELS, use_softmax=False),
    case("cross_entropy Y", X=P, Label=LABELS),
    case("cross_entropy Y", X=P, Label=LABELS, ignore_index=3),
    case("cross_entropy Y", X=P, Label=SOFT, soft_label=True),
    case("cross_entropy2 Y XShape~ MatchX~", X=P, Label=LABELS, ignore_index=3),
    case("sigmoid_cross_entropy_with_logits", X=X, Label=P),
    case("sigmoid_cross_entropy_with_logits", X=X, Label=BINARY, normalize=True, ignore_index=0),
    case("sigmoid_cross_entropy_with_logits", X=X, Label=BINARY, pos_weight=P),
    case("bce_loss", X=P, Label=BINARY),
    case(NLL, X=X, Label=LABELS[:, 0]),
    case(NLL, X=X, Label=LABELS[:, 0], Weight=unit(4), ignore_index=3, reduction="sum"),
    case("huber_loss Out Residual", X=X, Y=P, delta=0.5),
    case("log_loss Loss", Predicted=unit(3, 1), Labels=f32([0], [1], [1]), epsilon=0.1),
    case("kldiv_loss Loss", X=X, Target=P),
    case("kldiv_loss Loss", X=X, Target=P, reduction="batchmean", log_target=True),
    case("label_smooth", X=BINARY, epsilon=0.1),
    case("label_smooth", X=BINARY, PriorDist=unit(1, 4), epsilon=0.1),
    case(
        "accuracy Accuracy Correct Total",
        Out=unit(3, 2),
        Indices=i64((1, 0), (2, 1), (3, 0)),
        Label=LABELS,
    ),
    case("sgd ParamOut=Param", **STEP),
    case(MOMENTUM, **STEP, Velocity=real(4, low=0), mu=0.9),
    case(
        MOMENTUM,
        **STEP,
        Velocity=real(4, low=0),
        mu=0.9,
        use_nesterov=True,
        regularization_method="l2_decay",
        regularization_coeff=0.1,
    ),
    case(f"adamw {UPDATED}", **STEP, **MOMENTS, with_decay=True),
    case(f"adamw {UPDATED}", **STEP, **MOMENTS, with_decay=True, coeff=0.3),
    case("conv2d Output", Input=IMAGE, Filter=real(3, 2, 2, 2), strides=[2, 2]).grad(
        "Input Filter", Output=real(2, 3, 2, 2)
    ),
    case(NORM, **NORM_INPUTS).grad("X Scale Bias", Y=unit(2, 2, 4, 4)),
    case(NORM, **NORM_INPUTS, use_global_stats=True).grad("X Scale Bias", Y=unit(2, 2, 4, 4)),
    case("layer_norm Y Mean Variance", X=X, Scale=real(4), Bias=unit(4)).grad("X Scale Bias", Y=P),
    case("matmul_v2", X=CUBE, Y=X, trans_y=True).grad("X Y", Out=real(2, 3, 3)),
    case("matmul", X=X, Y=P, transpose_Y=True, alpha=0.5).grad("X Y", Out=real(3, 3)),
    *(
        case(f"elementwise_{op}", X=CUBE, Y=ROW, axis=1).grad("X Y", Out=unit(2, 3, 4))
        for op in ("add", "mul", "div")
    ),
    case("elementwise_sub", X=ROW, Y=CUBE, axis=1).grad("X Y", Out=unit(2, 3, 4)),
    case("elementwise_mul", X=X, Y=X).grad("X Y", Out=P),
    case("concat", X=[X, P], axis=1).grad("X", Out=real(3, 8)),
    case("reshape2 Out XShape", X=CUBE, shape=[-1, 4]).grad("X", Out=real(6, 4)),
    case("pool2d", X=IMAGE, pooling_type="max", ksize=[2, 2]).grad("X", Out=real(2, 2, 3, 3)),
    case("reduce_mean", X=X, reduce_all=True).grad("X", Out=real()),
    case("transpose2 Out XShape", X=X, axis=[1, 0]).grad("X", Out=real(4, 3)),
    case("slice", Input=X, axes=[1], starts=[1], ends=[2], decrease_axis=[1]).grad(
        "Input", Out=ROW
    ),
    case("stack Y", X=[X, P]).grad("X", Y=CUBE),
    case("relu", X=X).grad("X", Out=P),
    case(SOFTMAX_LOSS, Logits=X, Label=LABELS).grad("Logits", Loss=real(3, 1)),
    case("lookup_table_v2", Ids=i64(1, 2, 1), W=X, padding_idx=2).grad("W", Out=P),
    case("mul", **MUL).grad("X Y", Out=real(2, 3, 5)),
    case("mul", **MUL).grad("X Y", has_forward=False, Out=real(2, 3, 5)),
    case("mul", **MUL).grad("Y", has_forward=False, Out=real(2, 3, 5)),
]
for op in (f"adam {UPDATED}", f"adamw {UPDATED}"):
    rates = {"beta1": 0.5, "beta2": 0.6, "epsilon": 0.1}
    CASES += [
        case(op, **STEP, **MOMENTS),
        case(op, **STEP, **MOMENTS, **rates, lazy_mode=True, min_row_size_to_use_multithread=1),
        case(
            op,
            **STEP,
            **MOMENTS,
            **rates,
            Beta1Tensor=f32(0.3),
            Beta2Tensor=f32(0.4),
            EpsilonTensor=f32(0.2),
        ),
        case(
            f"{op} Moment2MaxOut=Moment2Max",
            **STEP,
            **MOMENTS,
            Moment2Max=unit(4) * 3,
            amsgrad=True,
        ),
        case(op, **STEP, **MOMENTS, use_global_beta_pow=True),
        case(op, **STEP, **MOMENTS, SkipUpdate=np.array([True])),
    ]
