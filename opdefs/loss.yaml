- op: cross_entropy_with_softmax
  summary: Take the softmax along an axis, and its cross entropy with classes or soft labels
  operands: {input: FloatTensor, label: NumericTensor}
  attrs:
    soft_label: &off {type: bool, default: false}
    use_softmax: &on {type: bool, default: true}
    numeric_stable_mode: *on
    ignore_index: &ignore {type: int, default: -100}
    axis: {type: int, default: -1}
  results: {softmax: Tensor, loss: Tensor}
  infer: cross_entropy_with_softmax
  inplace: {input: softmax}
  no_gradient: [label]
  traits: [pure]

- op: legacy.cross_entropy
  summary: Take the cross entropy of probabilities, along the last axis, with classes or soft labels
  operands: {x: FloatTensor, label: NumericTensor}
  attrs: {soft_label: *off, ignore_index: *ignore}
  results: {out: Tensor}
  infer: cross_entropy
  no_gradient: [label]
  traits: [pure, internal]

- op: nll_loss
  summary: Negate the log-probability, along axis 1, of each label's class
  operands: {input: FloatTensor, label: IndexTensor, weight: optional FloatTensor}
  attrs:
    ignore_index: {type: int64, default: -100}
    reduction: {type: str, default: mean, choices: [none, mean, sum]}
  results: {out: Tensor, total_weight: Tensor}
  infer: nll_loss
  no_gradient: [weight, total_weight]
  traits: [pure]

- op: sigmoid_cross_entropy_with_logits
  summary: Take the binary cross entropy of each logit with its label
  operands: {x: FloatTensor, label: FloatTensor, pos_weight: optional FloatTensor}
  attrs: {normalize: *off, ignore_index: *ignore}
  results: {out: Tensor}
  infer: loss_per_element
  inplace: {x: out}
  no_gradient: [label, pos_weight]
  traits: [pure]

- op: bce_loss
  summary: Take the binary cross entropy of each probability, with no logarithm below -100
  operands: {input: FloatTensor, label: FloatTensor}
  results: {out: Tensor}
  infer: loss_per_element
  inplace: {input: out}
  no_gradient: [label]
  traits: [pure]

- op: log_loss
  summary: Take the binary cross entropy of each probability, adding epsilon in the logarithms
  operands: {input: FloatTensor, label: FloatTensor}
  attrs: {epsilon: float32}
  results: {out: Tensor}
  infer: loss_per_element
  no_gradient: [label]
  traits: [pure]
  api: nn.functional.log_loss(input, label, epsilon=1e-4)
  doc:
    input: Predicted probabilities, usually [batch, 1].
    label: Targets from 0 to 1, with the shape of the input.
    epsilon: A small number that keeps the logarithms finite at 0 and 1.
    out: One loss for each element.

- op: huber_loss
  summary: Penalise each difference quadratically up to delta, and linearly beyond
  operands: {input: FloatTensor, label: FloatTensor}
  attrs: {delta: float32}
  results: {out: Tensor, residual: Tensor}
  infer: huber_loss
  promote: common
  intermediate: [residual]
  traits: [pure]

- op: kldiv_loss
  summary: Take the Kullback-Leibler divergence of log-probabilities from their labels
  operands: {x: FloatTensor, label: FloatTensor}
  attrs:
    reduction: {type: str, default: mean, choices: [none, mean, sum, batchmean]}
    log_target: *off
  results: {out: Tensor}
  infer: kldiv_loss
  no_gradient: [label]
  traits: [pure]

- op: label_smooth
  summary: Mix a share epsilon of a prior, by default the uniform one, into the labels
  operands: {label: FloatTensor, prior_dist: optional FloatTensor}
  attrs: {epsilon: {type: float32, default: 0.0}}
  results: {out: Tensor}
  infer: label_smooth
  no_gradient: [prior_dist]
  traits: [pure]

- op: accuracy
  summary: Count the rows whose label is among their indices, which come from topk
  operands: {x: RealTensor, indices: IndexTensor, label: IndexTensor}
  results: {accuracy: Tensor, correct: Tensor, total: Tensor}
  infer: accuracy
  no_gradient: [x, accuracy]
  traits: [pure]
