"""Random tensors, views, graphs, and the rarer layers and losses."""

import numpy as np

from tests.oracle.legacy.case import Constant, case, f32, i32, i64, real, unit

X, IMAGE, VOLUME = real(3, 4), real(2, 2, 6, 6), real(1, 2, 5, 5, 5)
EDGES = {"src": i32(0, 1, 2, 0), "dst": i32(1, 2, 1, 0)}
MESSAGES = {"X": X, "Y": unit(4, 4), "Src_index": EDGES["src"], "Dst_index": EDGES["dst"]}
ROW, COLPTR, NODES = i64(1, 2, 0, 2, 0), i64(0, 2, 4, 5), i64(2, 0)
"""Every neighbour is sampled, so nothing is random."""
LP = {"x": IMAGE, "norm_type": 2.0, "pooling_type": "lp"}
RESIZE = {"x": IMAGE, "interp_method": "bilinear", "align_corners": False, "align_mode": 0}
TREE = "hierarchical_sigmoid Out PreOut~ W_Out~"
HEAD = {"X": real(1, 14, 2, 2), "GTBox": unit(1, 2, 4), "GTLabel": i32(1, 0)[None]}
HEAD |= {"anchors": [10, 14, 30, 20], "anchor_mask": [0, 1], "class_num": 2}
YOLO = "yolov3_loss Loss ObjectnessMask~ GTMatchMask~"
COSINES, LABELS = real(3, 4, low=-1, high=1), i64(1, 0, 3)

CASES = [
    case("binomial out", count=f32(3, 3), prob=unit(2)).within(0, 3),
    case("poisson", X=0 * X),
    case("standard_gamma out", x=unit(3)).within(0, 100),
    case("dirichlet", Alpha=1 + unit(2, 3)).within(0, 1),
    case("gumbel_softmax", X=100 * X, temperature=0.5, hard=True, axis=0).within(0, 1),
    case("exponential", X=X, **{"lambda": 100.0}).within(0, 1),
    case("random out", x=X, **{"from": 3, "to": 6}).within(3, 5),
    case("gaussian_inplace out", x=X, mean=9.0, std=0.1, seed=1).within(8, 10),
    case(
        "uniform_random_inplace",
        X=X,
        min=3.0,
        max=4.0,
        seed=1,
        diag_num=0,
        diag_step=0,
        diag_val=1.0,
    ).within(3, 4),
    case("range_v2", Start=f32(1), End=f32(4), Step=f32(0.75)),
    case("logspace", Start=f32(0), Stop=f32(2), Num=i32(3), Base=f32(3), dtype=5),
    case("fill", value=[1.0, 2.0, 3.0, 4.0], shape=[2, 2], dtype=2).gives(
        i32(1, 2, 3, 4).reshape(2, 2)
    ),
    case("full_int_array out", value=[3, 1], dtype=3).gives(i64(3, 1)),
    case("shape64 out", input=X),
    case("tril_indices out", rows=3, cols=4, offset=1, dtype=3),
    case("triu_indices out", row=3, col=4, offset=1, dtype=2),
    # Rearranging
    case("diag_embed", Input=X, offset=1, dim1=0, dim2=2),
    case("fill_diagonal", X=real(7, 3), value=5.0, offset=1, wrap=True),
    case("fill_diagonal_tensor", X=X, Y=real(2), offset=1, dim1=1, dim2=0),
    case("as_strided out", input=X, dims=[2, 2], stride=[1, 4], offset=4).gives(X[:2, 1:3].T),
    case("tensor_unfold out", input=X, axis=1, size=2, step=2).gives(X.reshape(3, 2, 2)),
    case("view_dtype out", input=X, dtype=2).gives(X.view(np.int32)),
    case("view_shape out", input=X, dims=[2, 6]).gives(X.reshape(2, 6)),
    case("depend Out=X", X=X, Dep=[real(2)]),
    case("shadow_output out", x=X, name="y").gives(X),
    case("npu_identity out", x=X, format=-1),
    case("multiplex", X=[X, unit(3, 4)], Ids=i32(1, 0, 1)[:, None]),
    case(
        "shard_index", X=i64(1, 6, 9)[:, None], index_num=10, nshards=2, shard_id=1, ignore_value=7
    ),
    case("embedding_with_scaled_gradient out", x=i64(2, 0, 1), weight=X, padding_idx=1),
    # Graphs
    case("graph_send_ue_recv Out Dst_count~", **MESSAGES, message_op="MUL", reduce_op="MEAN"),
    case("graph_send_ue_recv Out Dst_count~", **MESSAGES, out_size=[5]),
    case("graph_send_ue_recv Out Dst_count~", **MESSAGES, Out_size=i32(4)),
    case(
        "graph_send_uv out",
        x=X,
        y=unit(3, 4),
        src_index=EDGES["src"],
        dst_index=EDGES["dst"],
        message_op="MUL",
    ),
    case(
        "graph_reindex Reindex_Src Reindex_Dst Out_Nodes",
        X=i64(5, 1),
        Neighbors=i64(8, 1, 4, 8),
        Count=i32(1, 3),
        HashTable_Value=np.full(9, -1, np.int32),
        HashTable_Index=np.full(9, -1, np.int32),
    ),
    case(
        "graph_sample_neighbors Out Out_Count Out_Eids",
        Row=ROW,
        Col_Ptr=COLPTR,
        X=NODES,
        Eids=ROW + 10,
        Perm_Buffer=np.arange(5),
        sample_size=2,
        return_eids=True,
        flag_perm_buffer=False,
    ),
    case(
        "weighted_sample_neighbors out_neighbors out_count out_eids",
        row=ROW,
        colptr=COLPTR,
        edge_weight=unit(5),
        input_nodes=NODES,
        eids=ROW + 10,
        sample_size=2,
        return_eids=True,
    ),
    # Layers
    case(
        "lp_pool2d out", **LP, kernel_size=[3, 3], strides=[2, 2], paddings=[1, 1], ceil_mode=True
    ),
    case(
        "lp_pool2d out",
        **LP,
        kernel_size=[1, 1],
        KernelSizeTensor=Constant(i64(2, 2)),
        data_format="NHWC",
        padding_algorithm="VALID",
    ),
    case(
        "lp_pool2d out",
        **LP,
        kernel_size=[1, 1],
        KernelSizeTensorList=[Constant(i64(2)), Constant(i64(3))],
        exclusive=False,
        adaptive=False,
        global_pooling=False,
    ),
    *(
        case(
            f"fractional_max_pool{rank}d out mask",
            x=x,
            output_size=[3] * rank,
            kernel_size=[2] * rank,
            random_u=0.3,
            return_mask=True,
        )
        for rank, x in ((2, IMAGE), (3, VOLUME))
    ),
    case("interp_antialias output", **RESIZE, out_d=0, out_h=3, out_w=4, data_format="NCHW"),
    case("interp_antialias output", **RESIZE, scale=[0.5, 0.5]),
    case("interp_antialias output", **RESIZE, out_size=i32(3, 2)),
    case("interp_antialias output", **RESIZE, size_tensor=[i32(2), i32(3)]),
    case("interp_antialias output", **RESIZE, scale_tensor=f32(0.5, 0.5)),
    case("rms_norm y invvar~", x=X, scale=real(4), normalized_shape=[4], epsilon=0.1).gives(
        X / np.sqrt((X * X).mean(1, keepdims=True) + np.float32(0.1)) * real(4)
    ),
    # Losses
    case("hinge_loss Loss", Logits=real(3, 1), Labels=f32(1, 0, 1)[:, None]),
    *(case("identity_loss", X=X, reduction=code) for code in range(3)),
    case(TREE, X=X, W=real(4, 4), Label=i64(0, 4, 2)[:, None], Bias=real(4, 1), num_classes=5),
    case(
        TREE,
        X=X,
        W=real(4, 4),
        Label=LABELS[:, None],
        PathTable=i64(0, 1, 0, 2, 0, 3).reshape(3, 2),
        PathCode=i64(0, 1, 1, 0, 1, 1).reshape(3, 2),
    ),
    case(
        "warpctc Loss WarpCTCGrad~",
        Logits=real(4, 2, 3),
        Label=i32(1, 0, 1, 1).reshape(2, 2),
        LogitsLength=i64(4, 3),
        LabelLength=i64(2, 1),
        blank=2,
        norm_by_times=True,
    ),
    case(
        "warprnnt loss warprnntgrad~",
        input=np.log(unit(1, 3, 3, 4)),
        label=i32(1, 2)[None],
        input_lengths=i32(3),
        label_lengths=i32(2),
        blank=3,
        fastemit_lambda=0.0,
    ),
    case(YOLO, **HEAD),
    case(
        YOLO,
        **HEAD,
        GTScore=unit(1, 2),
        ignore_thresh=0.3,
        downsample_ratio=16,
        use_label_smooth=False,
        scale_x_y=1.2,
    ),
]


def margin_loss(first, second, third, scale):
    logits, rows = np.float64(COSINES), np.arange(3)
    logits[rows, LABELS] = np.cos(first * np.arccos(logits[rows, LABELS]) + second) - third
    shares = np.exp(scale * logits) / np.exp(scale * logits).sum(1, keepdims=True)
    return np.float32(shares), np.float32(-np.log(shares[rows, LABELS, None]))


MARGINS = {"margin1": 1.5, "margin2": 0.25, "margin3": 0.125, "scale": 2.0}
CASES.append(
    case(
        "margin_cross_entropy Softmax Loss",
        Logits=COSINES,
        Label=LABELS,
        **MARGINS,
        return_softmax=True,
        ring_id=0,
        rank=0,
        nranks=1,
    ).gives(*margin_loss(*MARGINS.values()))
)
