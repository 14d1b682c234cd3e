- op: isclose
  summary: Test |x - y| <= atol + rtol * |y|
  operands: {x: Tensor, y: Tensor}
  attrs:
    rtol: {type: scalar, default: 1.0e-5, mutable: value}
    atol: {type: scalar, default: 1.0e-8, mutable: value}
    equal_nan: {type: bool, default: false}
  results: {out: Tensor}
  infer: isclose
  traits: [pure, elementwise]
  api: tensor.isclose
  doc: &closeness
    x: The values to test.
    y: The reference values, with the shape and type of x.
    rtol: The difference allowed, as a fraction of |y|.
    atol: The difference allowed on top of that, which matters near 0.
    equal_nan: Whether NaN counts as close to NaN.

- op: allclose
  summary: Test that isclose holds everywhere
  operands: {x: Tensor, y: Tensor}
  attrs:
    rtol: {type: scalar, default: 1.0e-5, mutable: value}
    atol: {type: scalar, default: 1.0e-8, mutable: value}
    equal_nan: {type: bool, default: false}
  results: {out: Tensor}
  infer: allclose
  traits: [pure]
  api: tensor.allclose
  doc:
    <<: *closeness
    out: A 0-D bool tensor.

- op: equal_all
  summary: Test that the shapes and all elements are equal
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: equal_all
  traits: [pure]
  api: tensor.equal_all
  doc:
    x: A tensor of any shape.
    y: A tensor of the type of x. It is not broadcast.
    out: A 0-D bool tensor.
