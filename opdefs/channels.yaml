- op: affine_channel
  summary: Scale and shift each channel; AnyLayout means that the channels come last
  operands: {x: FloatTensor, scale: FloatTensor, bias: FloatTensor}
  attrs:
    data_layout: {type: str, default: AnyLayout, choices: [NCHW, NHWC, AnyLayout]}
  results: {out: Tensor}
  infer: affine_channel
  inplace: {x: out}
  traits: [pure]

- op: prelu
  summary: Scale negative elements by one alpha, or by one for each channel or each element
  operands: {x: FloatTensor, alpha: FloatTensor}
  attrs:
    data_format: &format {type: str, default: NCHW, choices: [NCHW, NHWC]}
    mode: {type: str, default: all, choices: [all, channel, element]}
  results: {out: Tensor}
  infer: prelu
  traits: [pure]
