- &batch_norm
  op: batch_norm
  summary: Normalise each channel, by the batch's statistics or by the running ones
  operands:
    x: FloatTensor
    mean: FloatTensor
    variance: FloatTensor
    scale: optional FloatTensor
    bias: optional FloatTensor
  attrs:
    is_test: {type: bool, default: false}
    momentum: {type: float32, default: 0.9}
    epsilon: {type: float32, default: 1.0e-5}
    data_format: {type: str, default: NCHW, choices: [NCHW, NHWC, AnyLayout]}
    use_global_stats: {type: bool, default: false}
    trainable_statistics: {type: bool, default: false}
  results:
    out: Tensor
    mean_out: Tensor
    variance_out: Tensor
    saved_mean: Tensor
    saved_variance: Tensor
    reserve_space: optional Tensor
  infer: batch_norm
  inplace: {mean: mean_out, variance: variance_out}
  no_gradient: [mean, variance, mean_out, variance_out, saved_mean, saved_variance, reserve_space]
  traits: [pure, keeps_statistics]

- <<: *batch_norm
  op: sync_batch_norm_
  summary: Normalise each channel over all devices, which on one device is batch_norm_
  traits: [pure]

- op: layer_norm
  summary: Normalise over the axes from begin_norm_axis on
  operands: {x: FloatTensor, scale: optional FloatTensor, bias: optional FloatTensor}
  attrs:
    epsilon: {type: float32, default: 1.0e-5}
    begin_norm_axis: {type: int, default: 1}
  results: {out: Tensor, mean: Tensor, variance: Tensor}
  infer: layer_norm
  intermediate: [mean, variance]
  traits: [pure]

- op: group_norm
  summary: Normalise each group of channels in each sample
  operands: {x: FloatTensor, scale: optional FloatTensor, bias: optional FloatTensor}
  attrs:
    epsilon: {type: float, default: 1.0e-5}
    groups: {type: int, default: -1}
    data_format: {type: str, default: NCHW, choices: [NCHW, NHWC, AnyLayout]}
  results: {y: Tensor, mean: Tensor, variance: Tensor}
  infer: group_norm
  intermediate: [mean, variance]
  traits: [pure]

- op: instance_norm
  summary: Normalise each channel of each sample; saved_variance is the inverse deviation
  operands: {x: FloatTensor, scale: optional FloatTensor, bias: optional FloatTensor}
  attrs:
    epsilon: {type: float32, default: 1.0e-5}
  results: {y: Tensor, saved_mean: Tensor, saved_variance: Tensor}
  infer: instance_norm
  intermediate: [saved_mean, saved_variance]
  traits: [pure]

- op: lrn
  summary: Divide by (k + alpha * the sum of the squares in the n nearest channels) ** beta
  operands: {x: FloatTensor}
  attrs:
    n: {type: int, default: 5}
    k: {type: float32, default: 2.0}
    alpha: {type: float32, default: 1.0e-4}
    beta: {type: float32, default: 0.75}
    data_format: {type: str, default: AnyLayout, choices: [NCHW, NHWC, AnyLayout]}
  results: {out: Tensor, mid_out: Tensor}
  infer: lrn
  intermediate: [mid_out]
  traits: [pure, internal]

- op: rms_norm
  summary: Divide by the root mean square over the last axes, and give its reciprocal too
  operands: {x: FloatTensor, scale: optional FloatTensor}
  attrs:
    normalized_shape: {type: list of int64, default: []}
    epsilon: {type: float, default: 1.0e-5}
  results: {y: Tensor, invvar: Tensor}
  infer: rms_norm
  no_gradient: [invvar]
  traits: [pure]

- op: spectral_norm
  summary: Divide by the largest singular value, which power iteration from u and v estimates
  operands: {weight: FloatTensor, u: FloatTensor, v: FloatTensor}
  attrs:
    dim: {type: int, default: 0, choices: [0, 1]}
    power_iters: {type: int, default: 1}
    eps: {type: float32, default: 1.0e-12}
  results: {out: Tensor}
  infer: spectral_norm
  no_gradient: [u, v]
  traits: [pure]
