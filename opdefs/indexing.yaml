- op: gather
  summary: Take the entries at some positions along an axis
  operands: {x: Tensor, index: IndexTensor}
  attrs: {axis: {type: int, default: 0, mutable: static}}
  results: {out: Tensor}
  infer: gather
  traits: [pure]

- op: gather_nd
  summary: Take the entries whose leading coordinates are the rows of index
  operands: {x: Tensor, index: IndexTensor}
  results: {out: Tensor}
  infer: gather_nd
  traits: [pure]
  api: tensor.gather_nd
  doc:
    x: The tensor to read.
    index: Integers, [..., k]. Each row holds positions along the first k axes of x.
    out: The shape index.shape[:-1] + x.shape[k:].

- op: index_select
  summary: Take the entries at the listed positions along an axis
  operands: {x: Tensor, index: IndexTensor}
  attrs:
    axis: {type: int, default: 0}
  results: {out: Tensor}
  infer: gather
  traits: [pure]

- op: take_along_axis
  summary: For each index, take the element at its own place but at that position along an axis
  operands: {arr: Tensor, indices: IndexTensor}
  attrs:
    axis: int
  results: {out: Tensor}
  infer: take_along_axis
  traits: [pure]

- op: index_sample
  summary: From each row of x, take the columns that the same row of index lists
  operands: {x: Tensor, index: IndexTensor}
  results: {out: Tensor}
  infer: index_sample
  traits: [pure]

- op: one_hot
  summary: Give each index a float32 row that is 1 at that position and 0 elsewhere
  operands: {x: IndexTensor}
  attrs: {num_classes: {type: int, mutable: size}}
  results: {out: Tensor}
  infer: one_hot
  traits: [pure]

- op: sequence_mask
  summary: Give each length a row that starts with that many ones; a negative max_len is the largest
  operands: {x: CountTensor}
  attrs:
    max_len: {type: int, default: -1, mutable: size}
    out_dtype: {type: dtype, default: int64}
  results: {y: Tensor}
  infer: sequence_mask
  traits: [pure]

- op: multiplex
  summary: Take each row from the input that the same row of index names
  operands: {inputs: list of Tensor, index: IndexTensor}
  results: {out: Tensor}
  infer: multiplex
  traits: [pure]
  api: tensor.multiplex
  doc:
    inputs: Tensors of one shape, [rows, ...].
    index: For each row, the position of an input in the list, [rows, 1].

- op: shard_index
  summary: Give each index its position in one of nshards equal ranges, or ignore_value outside it
  operands: {input: IndexTensor}
  attrs:
    index_num: int
    nshards: int
    shard_id: int
    ignore_value: {type: int, default: -1}
  results: {out: Tensor}
  infer: shard_index
  traits: [pure]
