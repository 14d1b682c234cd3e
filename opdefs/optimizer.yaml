- op: clip_by_norm
  summary: Scale a tensor down to a Euclidean norm of max_norm, if it has a larger one
  operands: {x: FloatTensor}
  attrs: {max_norm: float32}
  results: {out: Tensor}
  infer: clip_by_norm
  no_gradient: [x]
  traits: [pure]

- op: sgd_
  summary: Move a parameter against its gradient
  operands:
    param: FloatTensor
    learning_rate: FloatTensor
    grad: FloatTensor
    master_param: optional FloatTensor
  attrs: {multi_precision: &off {type: bool, default: false}}
  results: {param_out: Tensor, master_param_out: optional Tensor}
  infer: sgd
  inplace: {param: param_out, master_param: master_param_out}
  no_gradient: [param, learning_rate, grad, master_param]
  traits: [pure, overwrites_leaves]

- op: momentum_
  summary: Add a gradient to a decaying velocity, and move a parameter against that
  operands:
    param: FloatTensor
    grad: FloatTensor
    velocity: FloatTensor
    learning_rate: FloatTensor
    master_param: optional FloatTensor
  attrs:
    mu: float32
    use_nesterov: *off
    regularization_method: {type: str, default: "", choices: ["", l2_decay]}
    regularization_coeff: {type: float32, default: 0.0}
    multi_precision: *off
    rescale_grad: {type: float32, default: 1.0}
  results: {param_out: Tensor, velocity_out: Tensor, master_param_out: optional Tensor}
  infer: momentum
  inplace: {param: param_out, velocity: velocity_out, master_param: master_param_out}
  no_gradient: [param, grad, velocity, learning_rate, master_param]
  traits: [pure, overwrites_leaves]

- op: adam_
  summary: Update a parameter and the running moments of its gradient by Adam's rule
  operands: &adam_operands
    param: FloatTensor
    grad: FloatTensor
    learning_rate: FloatTensor
    moment1: FloatTensor
    moment2: FloatTensor
    moment2_max: optional FloatTensor
    beta1_pow: FloatTensor
    beta2_pow: FloatTensor
    master_param: optional FloatTensor
    skip_update: optional BoolTensor
  attrs:
    beta1: &beta1 {type: scalar, default: 0.9, mutable: value}
    beta2: &beta2 {type: scalar, default: 0.999, mutable: value}
    epsilon: &epsilon {type: scalar, default: 1.0e-8, mutable: value}
    lazy_mode: *off
    min_row_size_to_use_multithread: &rows {type: int64, default: 1000}
    multi_precision: *off
    use_global_beta_pow: *off
    amsgrad: *off
  results: &adam_results
    param_out: Tensor
    moment1_out: Tensor
    moment2_out: Tensor
    moment2_max_out: optional Tensor
    beta1_pow_out: Tensor
    beta2_pow_out: Tensor
    master_param_out: optional Tensor
  infer: adam
  inplace: &adam_updates
    param: param_out
    moment1: moment1_out
    moment2: moment2_out
    moment2_max: moment2_max_out
    beta1_pow: beta1_pow_out
    beta2_pow: beta2_pow_out
    master_param: master_param_out
  no_gradient: &adam_constants
    [param, grad, learning_rate, moment1, moment2, moment2_max, beta1_pow, beta2_pow, master_param]
  traits: [pure, overwrites_leaves]

- op: adamw_
  summary: Shrink a parameter by its weight decay, then update it as adam_ does
  operands: *adam_operands
  attrs:
    beta1: *beta1
    beta2: *beta2
    epsilon: *epsilon
    lr_ratio: {type: float32, default: 1.0}
    coeff: {type: float32, default: 0.01}
    with_decay: *off
    lazy_mode: *off
    min_row_size_to_use_multithread: *rows
    multi_precision: *off
    use_global_beta_pow: *off
    amsgrad: *off
  results: *adam_results
  infer: adam
  inplace: *adam_updates
  no_gradient: *adam_constants
  traits: [pure, overwrites_leaves]
