# Paddle's internal modules, from which scripts import names, as in
# `from paddle.nn.layer.norm import LayerNorm`. Under each are its names, by the module of ours that
# has them. `make generate` writes a real module for each, and adds to those of `nn.layer` the
# classes in codegen/layers.yaml.
#
# These are written by hand at Paddle's paths: nn.layer.{rnn,transformer},
# nn.functional.{activation,loss,pooling} and tensor.{creation,logic,manipulation,random,search}.

base:
  pirjax.base: core data_feeder framework param_attr
  pirjax.device: &device CPUPlace CUDAPlace is_compiled_with_cuda is_compiled_with_rocm
    is_compiled_with_xpu
  pirjax.framework: ParamAttr Program Variable get_flags in_dygraph_mode in_dynamic_or_pir_mode
    in_pir_mode set_flags
  pirjax.frontend: Tensor
  pirjax.static: Executor default_main_program default_startup_program global_scope program_guard
  pirjax.utils: unique_name
base.core: &core
  pirjax.device: *device
  pirjax.framework: VarDesc Variable
  pirjax.frontend: Tensor
  pirjax.static: Executor
base.data_feeder:
  pirjax.base: core
  pirjax.framework: EagerParamBase Variable convert_dtype in_dygraph_mode in_pir_mode
  pirjax.static: default_main_program
base.framework:
  pirjax.base: core
  pirjax.device: is_compiled_with_cuda is_compiled_with_rocm is_compiled_with_xpu
  pirjax.framework: Block EagerParamBase Parameter Program Variable get_flags in_dygraph_mode
    in_dynamic_or_pir_mode in_pir_mode set_flags use_pir_api
  pirjax.static: default_main_program default_startup_program program_guard
  pirjax.utils: unique_name
base.param_attr: {pirjax.framework: ParamAttr}
framework.core: *core
framework.io:
  pirjax.framework: EagerParamBase Program Variable core in_dygraph_mode in_pir_mode load save
framework.random: {pirjax.framework: core seed}
jit.api: {pirjax.jit: StaticFunction TranslatedLayer ignore_module load save to_static}
nn.layer.activation: {pirjax.nn.base: Layer, pirjax.nn.layer.special_activations: PReLU Softmax2D}
nn.layer.common:
  pirjax.nn.base: Layer
  pirjax.nn.layer.dense: Bilinear Embedding Flatten Identity Linear
nn.layer.container:
  pirjax.frontend: Parameter
  pirjax.nn.base: Layer
  pirjax.nn.containers: LayerDict LayerList ParameterDict ParameterList Sequential
nn.layer.conv: {pirjax.nn.base: Layer, pirjax.nn.layer.conv_bases: _ConvNd}
nn.layer.layers: {pirjax.frontend: Parameter, pirjax.nn.base: Layer}
nn.layer.loss:
  pirjax.nn.base: Layer
  pirjax.nn.layer.vocabulary: AdaptiveLogSoftmaxWithLoss HSigmoidLoss
nn.layer.norm:
  pirjax.nn.base: Layer
  pirjax.nn.layer.batch_norm: BatchNorm SyncBatchNorm _BatchNormBase
  pirjax.nn.layer.normalization: GroupNorm LayerNorm SpectralNorm
nn.layer.pooling: {pirjax.nn.base: Layer}
nn.functional.common:
  pirjax.nn.functional: alpha_dropout bilinear class_center_sample cosine_similarity dropout
    dropout1d dropout2d dropout3d feature_alpha_dropout fold interpolate label_smooth linear pad
    unfold upsample zeropad2d
nn.functional.conv:
  pirjax.nn.functional: conv1d conv1d_transpose conv2d conv2d_transpose conv3d conv3d_transpose
nn.functional.input: {pirjax.nn.functional: embedding one_hot}
nn.functional.norm:
  pirjax.nn.functional: batch_norm group_norm instance_norm layer_norm local_response_norm normalize
    rms_norm
nn.functional.vision:
  pirjax.nn.functional: affine_grid channel_shuffle grid_sample pixel_shuffle pixel_unshuffle
optimizer.adadelta: {pirjax.optimizer: Adadelta Optimizer}
optimizer.adagrad: {pirjax.optimizer: Adagrad Optimizer}
optimizer.adam: {pirjax.optimizer: Adam Optimizer}
optimizer.adamax: {pirjax.optimizer: Adamax Optimizer}
optimizer.adamw: {pirjax.optimizer: AdamW Optimizer}
optimizer.asgd: {pirjax.optimizer: ASGD Optimizer}
optimizer.lamb: {pirjax.optimizer: Lamb Optimizer}
optimizer.momentum: {pirjax.optimizer: Momentum Optimizer}
optimizer.nadam: {pirjax.optimizer: NAdam Optimizer}
optimizer.optimizer: {pirjax.optimizer: Optimizer}
optimizer.radam: {pirjax.optimizer: Optimizer RAdam}
optimizer.rmsprop: {pirjax.optimizer: Optimizer RMSProp}
optimizer.rprop: {pirjax.optimizer: Optimizer Rprop}
optimizer.sgd: {pirjax.optimizer: Optimizer SGD}
tensor.attribute:
  pirjax: _C_ops
  pirjax.tensor: assign imag is_complex is_floating_point is_integer rank real shape
tensor.linalg:
  pirjax: _C_ops
  pirjax.linalg: cholesky eigvalsh norm
  pirjax.static.graph: in_dynamic_mode
  pirjax.tensor: bincount bmm broadcast_shape cast cdist cross diagonal dist dot full histogram
    histogram_bin_edges histogramdd matmul matrix_transpose mv permute t t_ transpose transpose_
    vecdot
tensor.math:
  pirjax: _C_ops
  pirjax.static.graph: in_dynamic_mode
  pirjax.tensor: abs abs_ acos acos_ acosh acosh_ add add_ add_n addmm addmm_ all amax amin angle
    any asin asin_ asinh asinh_ atan atan2 atan_ atanh atanh_ baddbmm baddbmm_ bitwise_left_shift
    bitwise_left_shift_ bitwise_right_shift bitwise_right_shift_ broadcast_shape broadcast_shapes
    cartesian_prod cast cast_ ceil ceil_ clip clip_ combinations conj copysign copysign_ cos cos_
    cosh cosh_ count_nonzero cummax cummin cumprod cumprod_ cumsum cumsum_ cumulative_trapezoid
    deg2rad diff digamma digamma_ divide divide_ erf erf_ erfinv erfinv_ exp exp_ expm1 expm1_ floor
    floor_ floor_divide floor_divide_ floor_mod floor_mod_ fmax fmin frac frac_ frexp gammainc
    gammainc_ gammaincc gammaincc_ gammaln gammaln_ gcd gcd_ heaviside hypot hypot_ i0 i0_ i0e i1
    i1e increment inner inverse isfinite isin isinf isnan isneginf isposinf isreal kron lcm lcm_
    ldexp ldexp_ lerp lerp_ lgamma lgamma_ log log10 log10_ log1p log1p_ log2 log2_ log_ logaddexp
    logcumsumexp logit logit_ logsumexp max maximum min minimum mm mod mod_ mul multigammaln
    multigammaln_ multiplex multiply multiply_ nan_to_num nan_to_num_ nanmean nansum neg neg_
    negative nextafter outer polygamma polygamma_ positive pow pow_ prod rad2deg reciprocal
    reciprocal_ reduce_as remainder remainder_ renorm renorm_ round round_ rsqrt rsqrt_ scale scale_
    sgn sigmoid sigmoid_ sign signbit sin sin_ sinc sinc_ sinh sinh_ sqrt sqrt_ square square_ stanh
    subtract subtract_ sum take tan tan_ tanh tanh_ trace trapezoid true_divide trunc trunc_ vander
tensor.stat:
  pirjax: _C_ops
  pirjax.static.graph: in_dynamic_mode
  pirjax.tensor: cast mean median nanmedian nanquantile numel quantile std var
