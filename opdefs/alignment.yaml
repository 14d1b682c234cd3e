- op: warpctc
  summary: Take the CTC loss of logits, which are [steps, batch, classes]; it is 0 if nothing aligns
  operands:
    logits: FloatTensor
    label: IndexTensor
    logits_length: IndexTensor
    labels_length: IndexTensor
  attrs:
    blank: {type: int, default: 0}
    norm_by_times: {type: bool, default: false}
  results: {loss: Tensor, warpctcgrad: Tensor}
  infer: warpctc
  intermediate: [warpctcgrad]
  no_gradient: [warpctcgrad]
  traits: [pure]

- op: warprnnt
  summary: Take the transducer loss of log-probabilities of [batch, steps, labels + 1, classes]
  operands:
    input: FloatTensor
    label: IndexTensor
    input_lengths: IndexTensor
    label_lengths: IndexTensor
  attrs:
    blank: {type: int, default: 0}
    fastemit_lambda: {type: float32, default: 0.0}
  results: {loss: Tensor, warprnntgrad: Tensor}
  infer: warprnnt
  intermediate: [warprnntgrad]
  no_gradient: [warprnntgrad]
  traits: [pure]
