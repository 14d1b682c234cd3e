- op: embedding
  summary: Look up rows of a table; the ids padding_idx and -1 give zeros
  operands: {x: IndexTensor, weight: Tensor}
  attrs:
    padding_idx: {type: int64, default: -1}
    sparse: {type: bool, default: false}
  results: {out: Tensor}
  infer: embedding
  traits: [pure]

- op: legacy.sequence_pool
  summary: Reduce each sequence to one row, which is pad_value if it is empty
  operands: {x: FloatTensor, lengths: IndexTensor}
  attrs:
    pooltype: {type: str, default: AVERAGE, choices: [AVERAGE, SUM, SQRT, MAX, FIRST, LAST]}
    pad_value: {type: float32, default: 0.0}
  results: {out: Tensor}
  infer: sequence_pool
  traits: [pure, internal]

- op: legacy.sequence_softmax
  summary: Take the softmax of each sequence of numbers
  operands: {x: FloatTensor, lengths: IndexTensor}
  results: {out: Tensor}
  infer: sequence_softmax
  traits: [pure, internal]

- op: legacy.sequence_conv
  summary: Multiply a window of rows by a filter, reading padding_data or zeros outside a sequence
  operands:
    x: FloatTensor
    lengths: IndexTensor
    padding_data: optional FloatTensor
    filter: FloatTensor
  attrs: {context_length: int, context_start: {type: int, default: 0}}
  results: {out: Tensor}
  infer: sequence_conv
  traits: [pure, internal]

- op: legacy.sequence_reverse
  summary: Reverse the rows of each sequence
  operands: {x: Tensor, lengths: IndexTensor}
  results: {out: Tensor}
  infer: sequence_reverse
  traits: [pure, internal]

- op: legacy.sequence_expand_as
  summary: Repeat each row of x once for each row of the matching sequence of y
  operands: {x: Tensor, y: Tensor, y_lengths: IndexTensor}
  results: {out: Tensor}
  infer: sequence_expand_as
  no_gradient: [y]
  traits: [pure, internal]

- op: legacy.sequence_expand
  summary: Repeat each sequence of x, or else each row, once for each row of its match in y
  operands:
    x: Tensor
    x_lengths: optional IndexTensor
    y: Tensor
    y_lengths: IndexTensor
    out_rows: optional SizeTensor
  results: {out: Tensor, out_lengths: optional Tensor}
  infer: sequence_expand
  no_gradient: [y]
  traits: [pure, internal]

- op: legacy.sequence_concat
  summary: Join the matching sequences of several batches
  operands: {x: list of Tensor, lengths: list of IndexTensor}
  results: {out: Tensor, out_lengths: Tensor}
  infer: sequence_concat
  traits: [pure, internal]

- op: legacy.sequence_pad
  summary: Turn packed rows into a batch of sequences of padded_length steps
  operands: {x: Tensor, lengths: IndexTensor, pad_value: Tensor}
  attrs: {padded_length: {type: int, mutable: size}}
  results: {out: Tensor, length: Tensor}
  infer: sequence_pad
  no_gradient: [pad_value]
  traits: [pure, internal]

- op: legacy.sequence_unpad
  summary: Pack the first length steps of each sequence of a batch
  operands: {x: Tensor, length: IndexTensor}
  results: {out: Tensor, out_lengths: Tensor}
  infer: sequence_unpad
  traits: [pure, sized, internal]

- op: legacy.im2sequence
  summary: Turn each image into a sequence of its windows; paddings are top, left, bottom and right
  operands: {x: FloatTensor}
  attrs:
    kernels: list of int
    strides: {type: list of int, default: [1, 1]}
    paddings: {type: list of int, default: [0, 0, 0, 0]}
  results: {out: Tensor, out_lengths: Tensor}
  infer: im2sequence
  traits: [pure, internal]
