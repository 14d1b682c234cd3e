# Paddle's internal modules, from which scripts import names, as in
# `from paddle.nn.layer.norm import LayerNorm`. Under each are its names, by the module of ours that
# has them. `make generate` writes a real module for each, and adds to those of `nn.layer` the
# classes in codegen/layers.yaml.
#
# nn.layer.rnn and nn.layer.transformer are written by hand.

base:
  pirjax.base: core data_feeder dygraph framework layer_helper libpaddle param_attr
  pirjax.device: &device CPUPlace CUDAPinnedPlace CUDAPlace is_compiled_with_cinn
    is_compiled_with_cuda is_compiled_with_rocm is_compiled_with_xpu
  pirjax.framework: ParamAttr Program Variable get_flags in_dygraph_mode in_dynamic_or_pir_mode
    in_pir_mode set_flags
  pirjax.frontend: Tensor
  pirjax.static: Executor default_main_program default_startup_program global_scope gradients
    name_scope program_guard scope_guard
  pirjax.utils: unique_name
base.core: &core
  pirjax.device: *device
  pirjax.framework: DataType VarDesc Variable
  pirjax.framework.core: eager
  pirjax.framework.decomposition: _set_prim_all_enabled set_prim_eager_enabled
  pirjax.frontend: Tensor
  pirjax.static: Executor
  pirjax.tensor.buffers: frombuffer
  pirjax.tensor.seeds: default_cpu_generator default_cuda_generator
base.data_feeder:
  pirjax.base: core
  pirjax.framework: EagerParamBase Variable check_dtype check_type check_variable_and_dtype
    convert_dtype in_dygraph_mode in_pir_mode
  pirjax.static: default_main_program
base.dygraph:
  pirjax.base.dygraph: base
  pirjax.framework: grad guard no_grad
base.dygraph.base:
  pirjax.framework: grad guard no_grad
  pirjax.frontend.interpreter: in_declarative_mode
base.framework:
  pirjax.base: core
  pirjax.device: is_compiled_with_cuda is_compiled_with_rocm is_compiled_with_xpu
  pirjax.framework: Block EagerParamBase Parameter Program Variable _current_expected_place
    _current_expected_place_ _dygraph_tracer convert_np_dtype_to_dtype_ dygraph_only get_flags
    in_dygraph_mode in_dynamic_or_pir_mode in_pir_mode non_static_only set_flags use_pir_api
  pirjax.static: default_main_program default_startup_program program_guard
  pirjax.utils: unique_name
base.layer_helper: {pirjax.framework: LayerHelper}
base.libpaddle: *core
base.param_attr: {pirjax.framework: ParamAttr}
common_ops_import:
  pirjax: base
  pirjax.base: core
  pirjax.framework: LayerHelper ParamAttr VarDesc Variable _dygraph_tracer check_dtype check_type
    check_variable_and_dtype convert_dtype convert_np_dtype_to_dtype_ dygraph_only in_dygraph_mode
  pirjax.static: default_main_program
distributed.collective: &exchanges
  pirjax.distributed.fleet.hybrid.exchanges: _c_concat _c_identity _c_lookup_table
    _c_softmax_with_cross_entropy _c_split _mp_allreduce
distributed.communication.group:
  pirjax.distributed.groups: Group _get_global_group destroy_process_group get_backend get_group
    is_initialized
distributed.communication.reduce: {pirjax.distributed.collectives: ReduceOp _get_reduce_op reduce}
distributed.fleet.layers: {pirjax.distributed.fleet.layers: mpu}
distributed.fleet.layers.mpu: {pirjax.distributed.fleet.layers.mpu: mp_layers mp_ops random}
distributed.fleet.layers.mpu.mp_layers:
  pirjax.distributed.fleet.hybrid.tensor_parallel: &split ColumnParallelLinear ParallelCrossEntropy
    RowParallelLinear VocabParallelEmbedding
distributed.fleet.layers.mpu.mp_ops: *exchanges
distributed.fleet.layers.mpu.random: &streams
  pirjax.distributed.fleet.hybrid.random: RNGStatesTracker get_rng_state_tracker
distributed.fleet.meta_optimizers:
  pirjax.distributed.fleet.hybrid.optimizers: &both DygraphShardingOptimizer HybridParallelOptimizer
  pirjax.distributed.fleet.meta_optimizers: dygraph_optimizer
distributed.fleet.meta_optimizers.dygraph_optimizer:
  pirjax.distributed.fleet.hybrid.optimizers: *both
  pirjax.distributed.fleet.meta_optimizers.dygraph_optimizer: dygraph_sharding_optimizer
    hybrid_parallel_optimizer
distributed.fleet.meta_optimizers.dygraph_optimizer.dygraph_sharding_optimizer:
  pirjax.distributed.fleet.hybrid.optimizers: DygraphShardingOptimizer
distributed.fleet.meta_optimizers.dygraph_optimizer.hybrid_parallel_optimizer:
  pirjax.distributed.fleet.hybrid.optimizers: HybridParallelOptimizer
distributed.fleet.meta_parallel:
  <<: *streams
  pirjax.distributed.fleet.hybrid.pipeline: LayerDesc PipelineLayer PipelineParallel SharedLayerDesc
  pirjax.distributed.fleet.hybrid.tensor_parallel: *split
  pirjax.distributed.fleet.meta_parallel: parallel_layers sharding
distributed.fleet.meta_parallel.parallel_layers:
  <<: *streams
  pirjax.distributed.fleet.hybrid.pipeline: LayerDesc PipelineLayer SharedLayerDesc
  pirjax.distributed.fleet.hybrid.tensor_parallel: *split
  pirjax.distributed.fleet.meta_parallel.parallel_layers: random
distributed.fleet.meta_parallel.parallel_layers.random: *streams
distributed.fleet.meta_parallel.sharding:
  pirjax.distributed.fleet.meta_parallel.sharding: group_sharded_optimizer_stage2
distributed.fleet.meta_parallel.sharding.group_sharded_optimizer_stage2:
  pirjax.distributed.fleet.hybrid.optimizers: GroupShardedOptimizerStage2
distributed.fleet.model:
  pirjax.distributed.fleet.fleet: distributed_model
  pirjax.distributed.fleet.hybrid.pipeline: PipelineLayer PipelineParallel
distributed.fleet.utils.log_util: {pirjax.distributed.fleet.base.log: logger}
distributed.fleet.utils.sequence_parallel_utils:
  pirjax.distributed.fleet.hybrid.sequence_parallel: AllGatherOp ColumnSequenceParallelLinear
    GatherOp ReduceScatterOp RowSequenceParallelLinear ScatterOp all_gather
    is_sequence_parallel_parameter mark_as_sequence_parallel_parameter reduce_scatter scatter
framework.core: *core
framework.core.eager: {pirjax.frontend: Tensor}
framework.io:
  pirjax.framework: EagerParamBase Program Variable core in_dygraph_mode in_pir_mode load save
framework.random: {pirjax.framework: core seed}
io.dataloader.dataloader_iter: {pirjax.io.dataloader.loader: _DataLoaderIterBase}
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
nn.layer.layers:
  pirjax.frontend: Parameter
  pirjax.frontend.interpreter: in_declarative_mode
  pirjax.nn.base: Layer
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
  pirjax.framework: in_dynamic_mode
  pirjax.tensor: bincount bmm broadcast_shape cast cdist cross diagonal dist dot full histogram
    histogram_bin_edges histogramdd matmul matrix_transpose mv permute t t_ transpose transpose_
    vecdot
tensor.math:
  pirjax: _C_ops
  pirjax.framework: in_dynamic_mode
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
  pirjax.framework: in_dynamic_mode
  pirjax.tensor: cast mean median nanmedian nanquantile numel quantile std var
nn.functional.activation:
  pirjax: _C_ops
  pirjax.nn.functional: celu elu elu_ gelu glu gumbel_softmax hardshrink hardsigmoid hardswish
    hardtanh hardtanh_ leaky_relu leaky_relu_ log_sigmoid log_softmax maxout mish prelu relu relu6
    relu_ rrelu selu sigmoid silu softmax softmax_ softplus softshrink softsign swiglu swish tanh
    tanh_ tanhshrink thresholded_relu thresholded_relu_
nn.functional.loss:
  pirjax: _C_ops
  pirjax.nn.functional: adaptive_log_softmax_with_loss binary_cross_entropy
    binary_cross_entropy_with_logits cosine_embedding_loss cross_entropy ctc_loss dice_loss
    gaussian_nll_loss hinge_embedding_loss hsigmoid_loss kl_div l1_loss log_loss
    margin_cross_entropy margin_ranking_loss mse_loss multi_label_margin_loss
    multi_label_soft_margin_loss multi_margin_loss nll_loss npair_loss poisson_nll_loss rnnt_loss
    sigmoid_focal_loss smooth_l1_loss soft_margin_loss softmax_with_cross_entropy square_error_cost
    triplet_margin_loss triplet_margin_with_distance_loss
nn.functional.pooling:
  pirjax.nn.functional: adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d
    adaptive_max_pool1d adaptive_max_pool2d adaptive_max_pool3d avg_pool1d avg_pool2d avg_pool3d
    fractional_max_pool2d fractional_max_pool3d lp_pool1d lp_pool2d max_pool1d max_pool2d max_pool3d
    max_unpool1d max_unpool2d max_unpool3d
tensor.creation:
  pirjax: _C_ops tensor
  pirjax.framework: ParamAttr in_dynamic_mode
  pirjax.static: create_parameter
  pirjax.tensor: BFloat16Tensor BoolTensor ByteTensor CharTensor DoubleTensor FloatTensor HalfTensor
    IntTensor LongTensor ShortTensor arange asarray assign cauchy_ clone complex diag diag_embed
    diagflat empty empty_like eye from_numpy full full_like geometric_ linspace logspace meshgrid
    ones ones_like polar range split_with_sizes to_tensor tril tril_ tril_indices triu triu_
    triu_indices zeros zeros_like
tensor.logic:
  pirjax: _C_ops
  pirjax.framework: in_dynamic_mode
  pirjax.tensor: allclose bitwise_and bitwise_and_ bitwise_invert bitwise_invert_ bitwise_not
    bitwise_not_ bitwise_or bitwise_or_ bitwise_xor bitwise_xor_ broadcast_shape equal equal_
    equal_all full greater_equal greater_equal_ greater_than greater_than_ gt is_empty is_tensor
    isclose less_ less_equal less_equal_ less_than less_than_ logical_and logical_and_ logical_not
    logical_not_ logical_or logical_or_ logical_xor logical_xor_ not_equal not_equal_
tensor.manipulation:
  pirjax: _C_ops
  pirjax.framework: in_dynamic_mode
  pirjax.tensor: as_complex as_real as_strided atleast_1d atleast_2d atleast_3d block_diag
    broadcast_tensors broadcast_to cast cast_ chunk column_stack concat crop diagonal_scatter dsplit
    dstack expand expand_as fill_diagonal_ fill_diagonal_tensor fill_diagonal_tensor_ flatten
    flatten_ flip gather gather_nd hsplit hstack index_add index_add_ index_fill index_fill_
    index_put index_put_ masked_fill masked_fill_ masked_scatter masked_scatter_ moveaxis narrow
    put_along_axis put_along_axis_ ravel repeat repeat_interleave reshape reshape_ roll rot90
    row_stack scatter scatter_ scatter_add scatter_add_ scatter_nd scatter_nd_add scatter_reduce
    select_scatter shard_index slice slice_scatter split squeeze squeeze_ stack strided_slice
    take_along_axis tensor_array_to_tensor tensor_split tensordot tile tolist transpose unbind
    unflatten unfold unique unique_consecutive unsqueeze unsqueeze_ unstack view view_as
    view_as_complex view_as_real vsplit vstack zeros
tensor.random:
  pirjax.tensor.sampling: gaussian
  pirjax: _C_ops
  pirjax.framework: in_dynamic_mode
  pirjax.tensor: bernoulli bernoulli_ binomial exponential_ log_normal log_normal_
    multinomial normal normal_ poisson rand rand_like randint randint_like randn randn_like random_
    randperm standard_gamma standard_normal uniform uniform_
tensor.search:
  pirjax: _C_ops
  pirjax.framework: in_dynamic_mode
  pirjax.tensor: argmax argmin argsort argwhere assign bucketize index_sample index_select kthvalue
    masked_select mode msort nonzero searchsorted sort topk where where_
