- op: unfold
  summary: Make a column of each window; paddings is top, left, bottom, right
  operands: {x: Tensor}
  attrs:
    kernel_sizes: list of int
    strides: list of int
    paddings: list of int
    dilations: list of int
  results: {out: Tensor}
  infer: unfold
  traits: [pure]

- op: fold
  summary: Add each column into its window of an image; the adjoint of unfold
  operands: {x: InexactTensor}
  attrs:
    output_sizes: list of int
    kernel_sizes: list of int
    strides: list of int
    paddings: list of int
    dilations: list of int
  results: {out: Tensor}
  infer: fold
  traits: [pure]
