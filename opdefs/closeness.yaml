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

- op: equal_all
  summary: Test that the shapes and all elements are equal
  operands: {x: Tensor, y: Tensor}
  results: {out: Tensor}
  infer: equal_all
  traits: [pure]
  api: tensor.equal_all
