- op: bincount
  summary: Count how often each integer from 0 up occurs, or add up its weights
  operands: {x: CountTensor, weights: optional RealTensor}
  attrs:
    minlength: {type: int, default: 0, mutable: size}
  results: {out: Tensor}
  infer: bincount
  no_gradient: [weights]
  traits: [pure]

- op: histogram
  summary: Count the elements in equal bins from min to max; if these are equal, over all elements
  operands: {input: RealTensor, weight: optional RealTensor}
  attrs:
    bins: {type: int64, default: 100}
    min: {type: float32, default: 0.0}
    max: {type: float32, default: 0.0}
    density: {type: bool, default: false}
  results: {out: Tensor}
  infer: histogram
  no_gradient: [input, weight]
  traits: [pure]
  api: tensor.histogram(input, bins=100, min=0.0, max=0.0, weight=None, density=False)
  doc:
    input: Real numbers of any shape. Those outside the range are not counted.
    weight: What each element adds to its bin, with the shape of the input. With None, 1.
    bins: The number of bins.
    min: The lower edge of the first bin.
    max: The upper edge of the last bin, which includes it.
    density: Scale the result so that its integral over the range is 1.
    out: One number for each bin, in int64 for plain counts and otherwise as floats.
