# The layers whose source is generated, under the module of `pirjax.nn.layer` that defines them.
#
# A layer with a `function` keeps that function's arguments and calls it in `forward`. A layer
# without one only gives its `base` another constructor. Types, defaults and the `Args:` entries come
# from the function or the base. `Row` in layers.py explains each key.
#
# A name with <n> stands for a layer of each rank. Its row may use <n>, and <format> for the data
# format with the channels first: NCL, NCHW or NCDHW.

activation:
  CELU: {function: celu}
  ELU: {function: elu}
  GELU: {function: gelu}
  GLU: {function: glu, aliases: {axis: dim}}
  Hardshrink: {function: hardshrink, aliases: {threshold: lambd}}
  Hardsigmoid: {function: hardsigmoid, takes: name}
  Hardswish: {function: hardswish}
  Hardtanh: {function: hardtanh}
  LeakyReLU: {function: leaky_relu}
  LogSigmoid: {function: log_sigmoid}
  LogSoftmax: {function: log_softmax, takes: axis name}
  Maxout: {function: maxout}
  Mish: {function: mish}
  RReLU: {function: rrelu, base: RandomSlopeLayer}
  ReLU: {function: relu}
  ReLU6: {function: relu6}
  SELU: {function: selu}
  Sigmoid: {function: sigmoid}
  Silu: {function: silu, also: SiLU}
  Softmax: {function: softmax, takes: axis name}
  Softplus: {function: softplus, defaults: {beta: 1, threshold: 20}}
  Softshrink: {function: softshrink, aliases: {threshold: lambd}}
  Softsign: {function: softsign}
  Swish: {function: swish}
  Tanh: {function: tanh}
  Tanhshrink: {function: tanhshrink}
  ThresholdedReLU: {function: thresholded_relu}

common:
  AlphaDropout: {function: alpha_dropout, renames: &input {x: input}}
  Dropout:
    function: dropout
    renames: *input
    takes: p inplace axis mode name
    shows: p axis mode name? inplace
  Dropout<n>D: {function: dropout<n>d, ranks: [2, 3], renames: *input}
  FeatureAlphaDropout: {function: feature_alpha_dropout, renames: *input}

  Pad<n>D:
    function: pad
    base: PadLayer
    renames: {pad: padding}
    takes: padding mode value data_format name
    defaults: {data_format: <format>}
    summary: Pads the spatial axes of <n>-D data.
    args:
      padding: >-
        The amounts before and after each spatial axis, last axis first, or one int for them all.
      data_format: '"<format>", or the same with "C" last.'
  ZeroPad<n>D:
    base: Pad<n>D
    takes: &unfilled padding data_format name
    also: ZeroPad<n>d
    summary: Pads the spatial axes of <n>-D data with zeros.
  ConstantPad<n>D:
    base: Pad<n>D
    takes: padding value data_format name
    defaults: {value: required}
    also: ConstantPad<n>d
    summary: Pads the spatial axes of <n>-D data with one value.
    args: {value: What the new elements hold.}
  ReflectionPad<n>D:
    base: Pad<n>D
    takes: *unfilled
    defaults: {mode: reflect}
    also: ReflectionPad<n>d
    summary: Pads the spatial axes of <n>-D data with its mirror image, without repeating the edge.
  ReplicationPad<n>D:
    base: Pad<n>D
    takes: *unfilled
    defaults: {mode: replicate}
    also: ReplicationPad<n>d
    summary: Pads the spatial axes of <n>-D data with copies of the edge.
  CircularPad<n>D:
    base: Pad<n>D
    takes: *unfilled
    defaults: {mode: circular}
    also: CircularPad<n>d
    summary: Pads the spatial axes of <n>-D data with the elements from the opposite end.

  Upsample:
    function: interpolate
    takes: size scale_factor mode align_corners align_mode data_format recompute_scale_factor name
    shows: size? scale_factor? mode align_corners align_mode data_format name?
  UpsamplingNearest2D: &upsampling
    base: Upsample
    takes: size scale_factor data_format name
    shows: size? scale_factor? data_format name?
    defaults: {data_format: NCHW}
    also: UpsamplingNearest2d
    summary: Resizes images by taking the nearest pixel.
    args: {data_format: '"NCHW" or "NHWC".'}
  UpsamplingBilinear2D:
    <<: *upsampling
    defaults: {data_format: NCHW, mode: bilinear, align_corners: true}
    also: UpsamplingBilinear2d
    summary: Resizes images bilinearly, with their corners aligned.
  Unfold: &patches
    function: unfold
    renames: *input
    takes: kernel_sizes dilations paddings strides name
    shows: kernel_size dilation padding stride name?
    aliases: &singular
      {kernel_sizes: kernel_size, dilations: dilation, paddings: padding, strides: stride}
  Fold:
    <<: *patches
    function: fold
    takes: output_sizes kernel_sizes dilations paddings strides name
    aliases: {<<: *singular, output_sizes: output_size}
  CosineSimilarity: {function: cosine_similarity, aliases: {axis: dim}}
  Unflatten: {function: unflatten, package: tensor, renames: *input}

distance:
  PairwiseDistance:
    function: pairwise_distance
    aliases: {x: x1, y: x2, p: norm, epsilon: eps}
    shows: p epsilon? keepdim? name?

vision:
  ChannelShuffle: {function: channel_shuffle, shows: "groups data_format? name?"}
  PixelShuffle: {function: pixel_shuffle, shows: "upscale_factor data_format? name?"}
  PixelUnshuffle: {function: pixel_unshuffle, shows: "downscale_factor data_format? name?"}

conv:
  Conv<n>D:
    base: _Conv
    defaults: &channels_first {data_format: <format>}
    attributes: {_rank: <n>, _function: staticmethod(F.conv<n>d)}
    also: Conv<n>d
    summary: A <n>-D convolution, `conv<n>d`, with a weight and a bias of its own.
    args: &format {data_format: '"<format>", or the same with "C" last.'}
  Conv<n>DTranspose: &transposed
    ranks: [2, 3]
    base: _ConvTranspose
    defaults: *channels_first
    attributes: {_rank: <n>, _function: staticmethod(F.conv<n>d_transpose)}
    summary: A transposed <n>-D convolution, `conv<n>d_transpose`, with a weight and a bias of its own.
    args: *format
  Conv1DTranspose:
    <<: *transposed
    ranks: [1]
    takes: in_channels out_channels kernel_size stride padding output_padding groups dilation
      weight_attr bias_attr data_format

norm:
  BatchNorm<n>D:
    base: _BatchNormBase
    defaults: *channels_first
    attributes: {_rank: <n>}
    summary: Applies `batch_norm` to <n>-D data, with a weight, a bias and running statistics.
    args: *format
  InstanceNorm<n>D:
    base: _InstanceNormBase
    defaults: *channels_first
    attributes: {_rank: <n>}
    summary: Applies `instance_norm` to <n>-D data, with a `scale` and a bias.
  LocalResponseNorm:
    function: local_response_norm
    renames: *input
    shows: size alpha beta k data_format? name?

pooling:
  MaxPool<n>D: &sliding
    function: max_pool<n>d
    ranks: [2, 3]
    aliases: &ksize {kernel_size: ksize}
    shows: kernel_size stride padding
  MaxPool1D: {<<: *sliding, ranks: [1], renames: *input}
  AvgPool1D: {<<: *sliding, function: avg_pool1d, ranks: [1]}
  AvgPool<n>D:
    {<<: *sliding, function: avg_pool<n>d, aliases: {<<: *ksize, divisor_override: divisor}}
  LPPool<n>D:
    function: lp_pool<n>d
    ranks: [1, 2]
    aliases: *ksize
    decorator: ceil_mode_fifth
    then: self.norm_type = float(norm_type)
    shows: norm_type kernel_size stride padding
    also: LPPool<n>d
  AdaptiveAvgPool<n>D: &averages
    {function: adaptive_avg_pool<n>d, ranks: [2, 3], shows: output_size, also: AdaptiveAvgPool<n>d}
  AdaptiveAvgPool1D: {<<: *averages, ranks: [1], renames: *input}
  AdaptiveMaxPool<n>D: &maxima
    function: adaptive_max_pool<n>d
    ranks: [2, 3]
    aliases: {return_mask: return_indices}
    shows: output_size return_mask
    also: AdaptiveMaxPool<n>d
  AdaptiveMaxPool1D: {<<: *maxima, ranks: [1], renames: *input}
  FractionalMaxPool<n>D:
    {function: fractional_max_pool<n>d, ranks: [2, 3], shows: output_size return_mask}
  MaxUnPool<n>D:
    function: max_unpool<n>d
    per_call: output_size
    aliases: *ksize
    shows: output_size
    also: MaxUnpool<n>d

loss:
  BCELoss: {function: binary_cross_entropy, base: LossLayer}
  BCEWithLogitsLoss: {function: binary_cross_entropy_with_logits, base: LossLayer}
  CTCLoss:
    function: ctc_loss
    base: LossLayer
    takes: blank reduction zero_infinity
    per_call: norm_by_times
  CosineEmbeddingLoss:
    function: cosine_embedding_loss
    base: LossLayer
    then: require(-1 <= margin <= 1, f"margin must lie between -1 and 1, not {margin}")
  CrossEntropyLoss: {function: cross_entropy, base: LossLayer}
  GaussianNLLLoss: {function: gaussian_nll_loss, base: LossLayer}
  HingeEmbeddingLoss: {function: hinge_embedding_loss, base: LossLayer}
  KLDivLoss:
    function: kl_div
    base: LossLayer
    takes: reduction log_target
    attributes: {_reductions: '(*LossLayer._reductions, "batchmean")'}
  L1Loss: {function: l1_loss, base: LossLayer}
  MSELoss: {function: mse_loss, base: LossLayer, takes: reduction}
  MarginRankingLoss: {function: margin_ranking_loss, base: LossLayer}
  MultiLabelMarginLoss: {function: multi_label_margin_loss, base: LossLayer}
  MultiLabelSoftMarginLoss: {function: multi_label_soft_margin_loss, base: LossLayer}
  MultiMarginLoss: {function: multi_margin_loss, base: LossLayer}
  NLLLoss: {function: nll_loss, base: LossLayer}
  PoissonNLLLoss:
    function: poisson_nll_loss
    base: LossLayer
    then: require(epsilon > 0, f"epsilon must be positive, not {epsilon}")
  RNNTLoss: {function: rnnt_loss, base: LossLayer}
  SmoothL1Loss: {function: smooth_l1_loss, base: LossLayer, also: HuberLoss}
  SoftMarginLoss: {function: soft_margin_loss, base: LossLayer}
  TripletMarginLoss: {function: triplet_margin_loss, base: LossLayer, defaults: {p: 2.0}}
  TripletMarginWithDistanceLoss: {function: triplet_margin_with_distance_loss, base: LossLayer}
