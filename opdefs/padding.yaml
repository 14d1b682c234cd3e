- op: pad
  summary: Put pad_value before and after each axis; paddings starts with the first axis's pair
  operands: {x: Tensor}
  attrs:
    paddings: list of int
    pad_value: {type: scalar, default: 0.0, mutable: value}
  results: {out: Tensor}
  infer: pad
  traits: [pure]

- op: pad3d
  summary: Pad volumes on the left, right, top, bottom, front and back
  operands: {x: Tensor}
  attrs:
    paddings: {type: list of int, mutable: size}
    mode: {type: str, default: constant, choices: [constant, reflect, replicate, circular]}
    pad_value: {type: float, default: 0.0}
    data_format: {type: str, default: NCDHW, choices: [NCDHW, NDHWC]}
  results: {out: Tensor}
  infer: pad3d
  traits: [pure]
