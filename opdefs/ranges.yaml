- op: arange
  summary: Count from start up to, but not including, end
  operands: {start: SizeTensor, end: SizeTensor, step: SizeTensor}
  attrs:
    dtype: {type: dtype, default: int64}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: arange
  traits: [pure]

- op: range_v2
  summary: Count from start up to and including end
  operands: {start: SizeTensor, end: SizeTensor, step: SizeTensor}
  attrs:
    dtype: {type: dtype, default: float64}
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: closed_range
  traits: [pure]

- op: linspace
  summary: Space a number of values evenly from start to stop, both included
  operands: {start: NumericTensor, stop: NumericTensor, number: SizeTensor}
  attrs:
    dtype: dtype
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: linspace
  no_gradient: [start, stop]
  traits: [pure]

- op: logspace
  summary: Raise base to a number of powers spaced evenly from start to stop
  operands: {start: NumericTensor, stop: NumericTensor, num: SizeTensor, base: NumericTensor}
  attrs:
    dtype: dtype
    place: {type: place, default: null}
  results: {out: Tensor}
  infer: logspace
  no_gradient: [start, stop, base]
  traits: [pure]
