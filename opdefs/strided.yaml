- op: as_strided
  summary: Read the flattened input in steps of stride along each axis, from an offset in bytes
  operands: {input: Tensor}
  attrs:
    dims: {type: list of int64, default: []}
    stride: {type: list of int64, default: []}
    offset: {type: int64, default: 0}
  results: {out: Tensor}
  infer: as_strided
  traits: [pure, view]

- op: tensor_unfold
  summary: Slide a window along an axis, and lay each window's entries along a new last axis
  operands: {input: Tensor}
  attrs: {axis: int64, size: int64, step: int64}
  results: {out: Tensor}
  infer: tensor_unfold
  traits: [pure, view]

- op: view_dtype
  summary: Read the same bytes as another element type, which scales the last axis
  operands: {input: Tensor}
  attrs: {dtype: dtype}
  results: {out: Tensor}
  infer: view_dtype
  traits: [pure, view]
