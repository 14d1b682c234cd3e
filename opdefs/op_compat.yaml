# How each op of ProgramDesc becomes one of ours; docs/legacy.md explains the fields.
# `new (old older)` names the op and the legacy ops that it replaces. Slots and attributes are listed
# only where their names differ by more than case and underscores, and defaults only where ours differ.
# What a table cannot say is in pirjax/formats/legacy/special/.

# Attributes that advise a backend, a device, a parameter server or a quantiser.
- hints: [
    op_*, use_mkldnn, use_onednn, mkldnn_*, onednn_*, use_cudnn, use_quantizer, use_addto, use_gpudnn,
    use_fp32_acc, exhaustive_search, workspace_size_MB, force_cpu, place_type, force_fp32_output,
    fuse_alpha, fuse_beta, Scale_*, Shift_*, support_int8, "?_data_format", data_format, is_test, inplace, in_dtype, enable_int8,
    is_sparse, is_distributed, remote_prefetch, epmap, height_sections, table_*, trainer_id, slot,
    entry, entry_config, grad_inplace, skip_eager_deletion_vars, with_quant_attr, skip_quant,
    "*_threshold", "*_scale", quantization_type, "*_bits", bit_length, "@*@", struct_name,
  ]

# Attributes by which Paddle's passes fuse more work into an op, each with the value that adds none.
# Any other value is an error, unless the op's translation reads it.
- neutral: {
    fuse_activation: "", fuse_activation_type: "", activation_type: "", fuse_relu: false,
    fuse_brelu: false, fuse_with_relu: false, fuse_relu_before_depthwise_conv: false,
    fuse_residual_connection: false, fused_output_scale: 1, activation_scale: 1,
    fused_squeeze2_axes: [], fused_unsqueeze2_axes: [], fused_reshape2_shape: [],
    fused_reshape_X: [], fused_reshape_Y: [], fused_reshape_Out: [],
    fused_transpose_X: [], fused_transpose_Y: [], fused_transpose_Out: [],
    Scale_x: 1, Scale_y: 1, scale_x: 1, scale_y: 1, scale_out: 1,
  }

# Elementwise

- op: [
    exp, expm1, log, log2, log10, log1p, sqrt, rsqrt, reciprocal, square, sign, abs, floor, ceil, round,
    sin, cos, tan, asin, acos, atan, sinh, cosh, tanh, asinh, acosh, atanh, erf, erfinv, lgamma,
    digamma, logit, stanh, logical_not, bitwise_not, isnan (isnan_v2), isinf (isinf_v2),
    isfinite (isfinite_v2), relu, relu6, sigmoid, logsigmoid, silu, swish, hardswish (hard_swish),
    hardsigmoid (hard_sigmoid), gelu, elu, selu, celu, softsign, softplus (softplus soft_relu), tanh_shrink,
    hardshrink (hard_shrink), thresholded_relu, softmax, log_softmax, where, lerp, equal_all,
  ]
- op: [
    angle, conj, real, imag, as_complex, as_real, i0, i0e, i1, i1e, gammaln, gammaincc, polygamma,
    copysign, nextafter, trunc_divide, bitwise_left_shift, bitwise_right_shift, masked_fill, swiglu,
    rrelu, rint, isnan, isinf, isfinite,
  ]
- op: complex
  inputs: {real: X, imag: Y}
- op: trunc
  inputs: {input: X}
- op: leaky_relu
  attrs: {negative_slope: alpha}
- op: hardtanh (brelu)
- op: softshrink
  attrs: {threshold: lambda}
- op: mish
  attrs: {lambda: threshold}
- op: pow
  attrs: {y: factor}
  tensors: {y: [FactorTensor]}
- op: scale
  tensors: {scale: [ScaleTensor]}
- op: clip
  tensors: {min: [Min], max: [Max]}
- op: cast (cast transfer_dtype)
  attrs: {dtype: out_dtype}
- op: increment
  attrs: {value: step}
- op: [assign (assign memcpy memcpy_d2h memcpy_h2d), share_data_ (share_data)]
  ignores: [dst_place_type]
- op: assign (print)
  inputs: {x: In}
  ignores: [
    first_n, message, summarize, is_forward, print_phase, print_tensor_name, print_tensor_type,
    print_tensor_shape, print_tensor_layout, print_tensor_lod,
  ]

- op: [
    add (elementwise_add), subtract (elementwise_sub minus), multiply (elementwise_mul),
    divide (elementwise_div), floor_divide (elementwise_floordiv), remainder (elementwise_mod),
    elementwise_pow, maximum (elementwise_max), minimum (elementwise_min), fmax (elementwise_fmax),
    fmin (elementwise_fmin), heaviside (elementwise_heaviside), equal, not_equal, less_than, less_equal,
    greater_than, greater_equal, logical_and, logical_or, logical_xor, bitwise_and, bitwise_or, bitwise_xor,
  ]
- op: add (grad_add)
  ignores: [axis]
- op: atan2
  inputs: {x: X1, y: X2}
- op: [isclose, allclose]
  inputs: {x: Input, y: Other}
- op: assign (shadow_output)
  ignores: [name]
- op: add_n (sum)
  inputs: {inputs: X}

# Reductions, sorting and products

- op: [
    sum (reduce_sum), mean (reduce_mean), prod (reduce_prod), max (reduce_max), min (reduce_min),
    amax (reduce_amax), amin (reduce_amin), all (reduce_all), any (reduce_any), frobenius_norm,
  ]
  attrs: {axis: dim, keepdim: keep_dim, dtype: out_dtype}
  defaults: {dim: [0]}
  ignores: [out_dtype, AxisTensor, AxisTensorList]
- op: [
    logsumexp, mean_all (mean), p_norm, norm, squared_l2_norm, dist, cumsum, cumprod, argmax (arg_max),
    argmin (arg_min), argsort, kthvalue, searchsorted, bmm, dot, mv, addmm, diag (diag_v2),
  ]
- op: [sum (l1_norm), divide (cos_sim), multiply (clip_by_norm)]
- op: topk (top_k top_k_v2)
  tensors: {k: [K]}
- op: matmul (matmul_v2)
  attrs: {transpose_x: trans_x, transpose_y: trans_y}
  requires: &one_head {head_number: 1}
- op: matmul (matmul mul)
  requires: *one_head
- op: einsum
  inputs: {x: Operands}
- op: [trace, diagonal]
  inputs: {x: Input}
- op: inverse
  inputs: {x: Input}
  outputs: {out: Output}
- op: [
    cummax, cummin, logcumsumexp, mode, std, var, variance, reduce_as, renorm, bincount, segment_pool,
    kron, multi_dot, baddbmm, linear_v2, bilinear (bilinear_tensor_product),
  ]
- op: [median, nansum]
  tensors: {axis: [AxisTensor, AxisTensorList]}
- op: nanmedian
  outputs: {medians: MedianIndex}
- op: [max_with_index, min_with_index]
- op: histogram
  inputs: {input: X}
- op: cross
  attrs: {axis: dim}

# Linear algebra and signals

- op: [
    cholesky, cholesky_solve, solve, triangular_solve, lu_solve, lstsq, qr, svd, svdvals, eigvals,
    eigvalsh, matrix_power, matrix_rank_atol_rtol, slogdet_v2, spectral_norm,
  ]
- op: matrix_rank
  defaults: {tol: 0.0}
- op: [det (determinant), slogdet (slogdeterminant)]
  inputs: {x: Input}
- op: [eig, eigh]
  outputs: {out_w: Eigenvalues, out_v: Eigenvectors}
- op: lu
  attrs: {pivot: pivots}
- op: lu_unpack
  inputs: {y: Pivots}
- op: [fft_c2c, fft_c2r, fft_r2c, frame, overlap_add, stft]

# Creation

- op: [full (fill_constant), empty]
  tensors: {shape: [ShapeTensor, ShapeTensorList]}
  defaults: {shape: []}
- op: randint
  tensors: &shape {shape: [ShapeTensorList, ShapeTensor]}
  defaults: {shape: []}
  ignores: [seed]
- op: randperm
  ignores: [seed]
- op: full_like (fill_any_like fill_any fill_zeros_like fill_zeros_like2)
  defaults: {value: 0}
- op: full_batch_size_like (fill_constant_batch_size_like)
  defaults: {dtype: 5}
- op: uniform (uniform_random uniform_random_batch_size_like)
  tensors: *shape
  defaults: {shape: [], dtype: 5, min: -1.0, max: 1.0}
  requires: {diag_num: 0}
  ignores: [diag_step, diag_val]
- op: gaussian (gaussian_random gaussian_random_batch_size_like)
  tensors: *shape
  defaults: {shape: [], dtype: 5, mean: 0.0, std: 1.0, seed: 0}
- op: [truncated_gaussian_random, bernoulli, multinomial]
- op: [assign_value, arange (range), eye, shape, is_empty]
- op: [
    binomial, poisson, standard_gamma, dirichlet, gumbel_softmax, random, gaussian_inplace,
    uniform_inplace (uniform_random_inplace),
  ]
- op: exponential_ (exponential)
  attrs: {lam: lambda}
  defaults: {lambda: 1.0}
- op: [range_v2, logspace, shape64, data]
- op: [assign_value (fill), full_int_array]
  defaults: {dtype: 5}
  ignores: [place]
- op: [tril_indices, triu_indices]
  defaults: {rows: 0, cols: 0, row: 0, col: 0, offset: 0, dtype: 3}
- op: linspace
  inputs: {number: Num}
- op: numel (size)
  inputs: {x: Input}
  outputs: {size: Out}
- op: dropout
  inputs: {seed_tensor: Seed}
  attrs: {p: dropout_prob, mode: dropout_implementation}

# Shapes

- op: reshape (reshape reshape2)
  tensors: {shape: [ShapeTensor, Shape]}
  defaults: {shape: []}
- op: [flatten (flatten flatten2 flatten_contiguous_range), tril (tril_triu), flip, reverse]
- op: [squeeze (squeeze squeeze2), unsqueeze (unsqueeze unsqueeze2)]
  attrs: {axis: axes}
  tensors: {axis: [AxesTensor, AxesTensorList]}
- op: transpose (transpose transpose2)
  attrs: {perm: axis}
- op: tile
  tensors: {repeat_times: [RepeatTimes, repeat_times_tensor]}
- op: tile (expand)
  attrs: {repeat_times: expand_times}
  tensors: {repeat_times: [ExpandTimes, expand_times_tensor]}
- op: expand (expand_v2)
  tensors: {shape: [Shape, expand_shapes_tensor]}
- op: expand_as (expand_as expand_as_v2)
- op: [concat, split]
  tensors: {axis: [AxisTensor], sections: [SectionsTensorList]}
  defaults: {axis: 0}
- op: [stack, unstack]
  outputs: {out: Y}
- op: [unbind, broadcast_tensors, meshgrid]
  inputs: {input: X, inputs: X}
- op: roll
  tensors: {shifts: [ShiftsTensor]}
- op: repeat_interleave
  attrs: {axis: dim}
  defaults: {dim: 0}
- op: [
    diag_embed, fill_diagonal, fill_diagonal_tensor, as_strided, tensor_unfold, view_dtype, view_shape,
    depend, npu_identity,
  ]
- op: pad (pad pad_constant_like)
- op: pad3d (pad3d pad2d)
  attrs: {pad_value: value}
  tensors: {paddings: [Paddings]}

# Indexing

- op: [slice, strided_slice]
  inputs: {x: Input}
  tensors:
    starts: [StartsTensor, StartsTensorList]
    ends: [EndsTensor, EndsTensorList]
    strides: [StridesTensor, StridesTensorList]
  ignores: [infer_flags]
- op: set_value
  inputs: {x: Input, values: ValueTensor}
  tensors: {starts: [StartsTensorList], ends: [EndsTensorList], steps: [StepsTensorList]}
  ignores: [dtype, shape]
- op: crop (crop crop_tensor)
  tensors: {shape: [Shape, ShapeTensor], offsets: [Offsets, OffsetsTensor]}
- op: gather
  tensors: {axis: [Axis]}
  ignores: [overwrite]
- op: [gather_nd, index_sample, scatter_nd_add, index_add, index_put, nonzero (where_index)]
- op: index_select
  attrs: {axis: dim}
- op: scatter
  inputs: {index: Ids}
- op: [take_along_axis, put_along_axis]
  inputs: {arr: Input, indices: Index, values: Value}
  outputs: {out: Result}
- op: masked_select
  outputs: {out: Y}
- op: one_hot (one_hot one_hot_v2)
  attrs: {num_classes: depth}
  tensors: {num_classes: [depth_tensor]}
  requires: {allow_out_of_range: false, dtype: 5}
- op: embedding (lookup_table lookup_table_v2)
  inputs: {x: Ids, weight: W}
- op: unique (unique unique_with_counts)
  outputs: {inverse: Index}
- op: unique_consecutive
- op: sequence_mask
  tensors: {max_len: [MaxLenTensor]}
- op: embedding_with_scaled_gradient
- op: multiplex
  inputs: {inputs: X, index: Ids}
- op: shard_index
  inputs: {input: X}

# Graphs

- op: [send_u_recv (graph_send_recv), send_ue_recv (graph_send_ue_recv)]
  tensors: {out_size: [Out_size]}
- op: [
    send_uv (graph_send_uv), reindex_graph (graph_reindex), graph_sample_neighbors,
    weighted_sample_neighbors,
  ]

# Tensor arrays

- op: [array_write_ (write_to_array), array_read (read_from_array)]
  inputs: {array: X}
- op: [array_length (lod_array_length), array_to_tensor (tensor_array_to_tensor), if (select_input)]
- op: assert
  ignores: [Data]

# Images

- op: [conv2d, depthwise_conv2d, conv3d, conv2d_transpose, depthwise_conv2d_transpose, conv3d_transpose]
  inputs: {x: Input}
  outputs: {out: Output}
- op: deformable_conv (deformable_conv deformable_conv_v1)
  inputs: {x: Input}
  outputs: {out: Output}
- op: [pool2d, pool3d, max_pool2d_with_index, max_pool3d_with_index]
  attrs: {kernel_size: ksize}
- op: lp_pool2d
  tensors: {kernel_size: [KernelSizeTensor, KernelSizeTensorList]}
- op: [fractional_max_pool2d, fractional_max_pool3d, interp_antialias, rms_norm]
- op: unpool
  attrs: {padding: paddings}
  defaults: {strides: [1, 1], paddings: [0, 0]}
  ignores: [unpooling_type]
- op: unpool3d
  defaults: {strides: [1, 1, 1], paddings: [0, 0, 0]}
  ignores: [unpooling_type]
- op: [unfold, fold]
  outputs: {out: Y}
- op: [pixel_shuffle, pixel_unshuffle, channel_shuffle, temporal_shift, maxout, prelu, affine_channel]
- op: [shuffle_channel, pixel_shuffle (space_to_depth)]
- op: batch_norm_ (batch_norm sync_batch_norm)
  outputs: {out: Y}
  attrs: {data_format: data_layout}
- op: [layer_norm, group_norm, instance_norm]
  outputs: {out: Y}
  attrs: {data_format: data_layout}
- op: lrn
- op: [
    nearest_interp (nearest_interp nearest_interp_v2), linear_interp (linear_interp linear_interp_v2),
    bilinear_interp (bilinear_interp bilinear_interp_v2), bicubic_interp (bicubic_interp bicubic_interp_v2),
    trilinear_interp (trilinear_interp trilinear_interp_v2),
  ]
  inputs: {scale_tensor: Scale}
  outputs: {output: Out}
  attrs: {data_format: data_layout}
- op: grid_sample (grid_sampler)
  outputs: {out: Output}
- op: affine_grid
  inputs: {input: Theta}
  tensors: {output_shape: [OutputShape]}

# Detection

- op: [roi_align, roi_pool, psroi_pool]
  inputs: {boxes: ROIs, boxes_num: RoisNum}
  lod: {boxes: boxes_num}
- op: nms
  inputs: {x: Boxes}
  outputs: {out: KeepBoxesIdxs}
  attrs: {threshold: iou_threshold}
- op: legacy.multiclass_nms
  lod: {bboxes: rois_num, out: lengths}
- op: multiclass_nms3 (multiclass_nms2 multiclass_nms3)
  lod: {bboxes: rois_num, out: nms_rois_num, index: nms_rois_num}
- op: matrix_nms
  lod: {out: roisnum, index: roisnum}
- op: [prior_box, legacy.density_prior_box, anchor_generator]
  outputs: {out: Boxes, var: Variances, variances_out: Variances}
- op: [yolo_box, box_coder, legacy.iou_similarity]
- op: legacy.box_clip
  lod: {input: lengths}
- op: [legacy.generate_proposals, generate_proposals (generate_proposals_v2)]
  lod: {rpn_rois: rpn_rois_num, rpn_roi_probs: rpn_rois_num}
- op: collect_fpn_proposals
  lod: {multi_level_rois: multi_level_rois_num, fpn_rois: rois_num}
- op: distribute_fpn_proposals
  lod: {fpn_rois: rois_num, multi_fpn_rois: multi_level_rois_num}
  defaults: {pixel_offset: true}

# Sequences

- op: rnn
  inputs: {x: Input}
- op: viterbi_decode
  inputs: {potentials: Input, transition_params: Transition, lengths: Length}
- op: [legacy.lstm, legacy.gru]
  lod: {input: lengths}
- op: [gru_unit, legacy.lstm_unit, gather_tree, assign (lod_reset)]
- op: [legacy.sequence_pool, legacy.sequence_softmax, legacy.sequence_pad]
  lod: {x: lengths}
- op: legacy.sequence_conv
  lod: {x: lengths}
  requires: {contextStride: 1}
- op: legacy.sequence_reverse
  outputs: {out: Y}
  lod: {x: lengths}
- op: [legacy.sequence_expand, legacy.sequence_expand_as]
  lod: {x: x_lengths, y: y_lengths, out: out_lengths}
- op: [legacy.sequence_concat, legacy.sequence_unpad]
  lod: {x: lengths, out: out_lengths}
- op: legacy.im2sequence
  lod: {out: out_lengths}
  ignores: [out_stride]
- op: legacy.crf_decoding
  lod: {emission: lengths}
- op: legacy.ctc_align
  lod: {input: lengths, output: out_lengths}
  ignores: [padding_value]

# Training

- op: cross_entropy_with_softmax (softmax_with_cross_entropy)
  inputs: {input: Logits}
- op: legacy.cross_entropy (cross_entropy cross_entropy2)
  outputs: {out: Y}
- op: [sigmoid_cross_entropy_with_logits, bce_loss, nll_loss]
  inputs: {input: X}
- op: huber_loss
  inputs: {input: X, label: Y}
- op: log_loss
  inputs: {input: Predicted, label: Labels}
  outputs: {out: Loss}
- op: kldiv_loss
  inputs: {label: Target}
  outputs: {out: Loss}
- op: label_smooth
  inputs: {label: X}
- op: [hinge_loss, identity_loss, margin_cross_entropy, warprnnt, yolo_loss (yolov3_loss)]
- op: warpctc
  inputs: {labels_length: LabelLength}
- op: hsigmoid_loss (hierarchical_sigmoid)
  inputs: {path: PathTable, code: PathCode}
  defaults: {num_classes: 2}
- op: accuracy
  inputs: {x: Out}
- op: [sgd_ (sgd), momentum_ (momentum)]
- op: [adam_ (adam), adamw_ (adamw)]
  tensors: {beta1: [Beta1Tensor], beta2: [Beta2Tensor], epsilon: [EpsilonTensor]}

# Simulated quantisation, as at inference. Each entry names the main op of its composition.

- op: [
    round (fake_quantize_abs_max fake_channel_wise_quantize_abs_max),
    round (fake_quantize_dequantize_abs_max fake_channel_wise_quantize_dequantize_abs_max),
  ]
- op: [fake_dequantize_max_abs, fake_channel_wise_dequantize_max_abs, dequantize_abs_max]
- op: [
    round (fake_quantize_range_abs_max fake_quantize_moving_average_abs_max),
    round (fake_quantize_dequantize_moving_average_abs_max), assign (moving_average_abs_max_scale),
  ]
  defaults: {is_test: false}
  requires: {is_test: true}
  ignores: [InAccum, InState, Iter, moving_rate, window_size]
- op: round (quantize_linear)
  requires: {is_test: true}
  ignores: &linear [InAccum, InState, ZeroPoint, moving_rate]  # Paddle never reads ZeroPoint.
- op: multiply (dequantize_linear)
  ignores: *linear

# Ops that Paddle's passes and fused layers write. Most name an expansion, not a declared op.

- op: [quantize, dequantize, requantize, transfer_layout]
- op: [
    fused_conv2d, fused_conv3d, fused_conv2d_add_act (fused_conv2d_add_act conv2d_fusion),
    max_pool2d_v2,
  ]
- op: [depthwise_conv2d_bias, depthwise_conv3d_bias]
  outputs: {output: out}
- op: conv2d_transpose_bias
  inputs: {x: Input}
- op: [
    fc, gemm_epilogue, fused_matmul, fused_gemm_epilogue, fusion_repeated_fc_relu,
    fusion_squared_mat_sub,
  ]
- op: [
    fused_elementwise_add, fused_elementwise_sub, fused_elementwise_mul, fused_elementwise_div,
    fused_elemwise_activation, fused_elemwise_add_activation, fused_dropout_add, fused_bias_act,
    fused_softplus, fused_transpose, fusion_transpose_flatten_concat,
  ]
- op: [
    skip_layernorm, fused_embedding_eltwise_layernorm, fused_fc_elementwise_layernorm,
    fused_bias_residual_layernorm, fused_bias_dropout_residual_layer_norm, fused_rms_norm_quant,
    fused_rms_norm_ext, fast_rms_norm, fast_ln, add_group_norm_silu,
  ]
- op: [fused_batch_norm_act, fused_bn_add_activation]
  outputs: {out: Y}
- op: [
    flash_attn, memory_efficient_attention, multihead_matmul, self_dp_attention, fused_attention,
    fused_softmax_mask, fused_softmax_mask_upper_triangle, fused_rotary_position_embedding,
  ]
- op: fused_feedforward
  attrs: {
    dropout1_prob: dropout1_rate, dropout2_prob: dropout2_rate, dropout1_seed_val: dropout1_seed,
    dropout2_seed_val: dropout2_seed,
  }
- op: [legacy.gru (fusion_gru), legacy.lstm (fusion_lstm)]
  inputs: {weight: WeightH}
- op: legacy.sequence_conv (fusion_seqconv_eltadd_relu)
  lod: {x: lengths}
  requires: {contextStride: 1}
- op: legacy.sequence_pool (fusion_seqpool_concat)
