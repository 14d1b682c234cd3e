- op: sum
  summary: Add up along axes, or along all if none is listed
  operands: {x: Tensor}
  attrs:
    axis: {type: list of int, default: [], mutable: static}
    dtype: {type: dtype, default: null}
    keepdim: {type: bool, default: false}
  results: {out: Tensor}
  infer: sum
  traits: [pure]

- op: mean
  summary: Average along axes
  operands: {x: Tensor}
  attrs:
    axis: {type: list of int, default: [], mutable: static}
    keepdim: {type: bool, default: false}
  results: {out: Tensor}
  infer: reduce
  traits: [pure]

- op: prod
  summary: Multiply along axes
  operands: {x: NumericTensor}
  attrs:
    axis: {type: list of int, default: [], mutable: static}
    keepdim: {type: bool, default: false}
    reduce_all: {type: bool, default: false}
  results: {out: Tensor}
  infer: reduce
  traits: [pure]

- op: max
  summary: Take the largest element along axes, or NaN
  operands: {x: RealTensor}
  attrs:
    axis: {type: list of int, default: [], mutable: static}
    keepdim: {type: bool, default: false}
  results: {out: Tensor}
  infer: extremum
  traits: [pure]
  api: tensor.max(x, axis=None, keepdim=False)
  doc: &reduction
    x: Real numbers of any shape.
    axis: The axis or list of axes to reduce. With None or an empty list, all of them.
    keepdim: Keep the reduced axes in the result, with size 1.

- op: min
  summary: Take the smallest element along axes, or NaN
  operands: {x: RealTensor}
  attrs:
    axis: {type: list of int, default: [], mutable: static}
    keepdim: {type: bool, default: false}
  results: {out: Tensor}
  infer: extremum
  traits: [pure]
  api: tensor.min(x, axis=None, keepdim=False)
  doc: *reduction

- op: all
  summary: Test that every element along axes is nonzero
  operands: {x: Tensor}
  attrs:
    axis: {type: list of int64, default: []}
    keepdim: {type: bool, default: false}
  results: {out: Tensor}
  infer: reduce_to_bool
  traits: [pure]
  api: tensor.all(x, axis=None, keepdim=False)
  doc: &truth
    <<: *reduction
    x: A tensor in which anything but 0 counts as true.

- op: any
  summary: Test that some element along axes is nonzero
  operands: {x: Tensor}
  attrs:
    axis: {type: list of int64, default: []}
    keepdim: {type: bool, default: false}
  results: {out: Tensor}
  infer: reduce_to_bool
  traits: [pure]
  api: tensor.any(x, axis=None, keepdim=False)
  doc: *truth

- op: argmax
  summary: Find the first of the largest elements along an axis
  operands: {x: RealTensor}
  attrs:
    axis: {type: int, mutable: static}
    keepdims: {type: bool, default: false}
    flatten: {type: bool, default: false}
    dtype: {type: dtype, default: int64, choices: [int32, int64]}
  results: {out: Tensor}
  infer: arg_extremum
  traits: [pure]

- op: argmin
  summary: Find the first of the smallest elements along an axis
  operands: {x: RealTensor}
  attrs:
    axis: {type: int, mutable: static}
    keepdims: {type: bool, default: false}
    flatten: {type: bool, default: false}
    dtype: {type: dtype, default: int64, choices: [int32, int64]}
  results: {out: Tensor}
  infer: arg_extremum
  traits: [pure]

- op: mean_all
  summary: Average all elements
  operands: {x: InexactTensor}
  results: {out: Tensor}
  infer: reduce_all
  traits: [pure]

- op: amax
  summary: Take the largest element along fixed axes, or NaN
  operands: {x: RealTensor}
  attrs:
    axis: {type: list of int64, default: []}
    keepdim: {type: bool, default: false}
  results: {out: Tensor}
  infer: extremum
  traits: [pure]
  api: tensor.amax(x, axis=None, keepdim=False)
  doc: *reduction

- op: amin
  summary: Take the smallest element along fixed axes, or NaN
  operands: {x: RealTensor}
  attrs:
    axis: {type: list of int64, default: []}
    keepdim: {type: bool, default: false}
  results: {out: Tensor}
  infer: extremum
  traits: [pure]
  api: tensor.amin(x, axis=None, keepdim=False)
  doc: *reduction

- op: logsumexp
  summary: Take the logarithm of the sum of exponentials along axes, without overflow
  operands: {x: FloatTensor}
  attrs:
    axis: {type: list of int, default: []}
    keepdim: {type: bool, default: false}
    reduce_all: {type: bool, default: false}
  results: {out: Tensor}
  infer: reduce
  traits: [pure]
  promote: float
  api: tensor.logsumexp(x, axis=None, keepdim=False)
  doc:
    <<: *reduction
    x: Real numbers of any shape. Integers become float32.
    reduce_all: Reduce every axis, whatever `axis` says.

- op: reduce_as
  summary: Add up the axes along which target would be broadcast to x
  operands: {x: Tensor, target: Tensor}
  results: {out: Tensor}
  infer: reduce_as
  no_gradient: [target]
  traits: [pure]
  api: tensor.reduce_as
  doc:
    x: The tensor to add up.
    target: A tensor that broadcasts to the shape of x. Its elements are not read.
    out: Sums in the shape of the target.

- op: nansum
  summary: Add up along axes, counting NaN as 0
  operands: {x: Tensor}
  attrs:
    axis: {type: list of size, default: []}
    dtype: {type: dtype, default: null}
    keepdim: {type: bool, default: false}
  results: {out: Tensor}
  infer: sum
  traits: [pure]

- op: var
  summary: Divide the sum of squared deviations along axes by their number less `correction`
  operands: {x: FloatTensor}
  attrs: &spread
    axis: {type: list of int64, default: []}
    keepdim: {type: bool, default: false}
    unbiased: {type: bool, default: true}
    correction: {type: float, default: 1.0}
  results: {out: Tensor}
  infer: spread
  traits: [pure]

- op: std
  summary: Take the square root of var
  operands: {x: FloatTensor}
  attrs: *spread
  results: {out: Tensor}
  infer: spread
  traits: [pure]
