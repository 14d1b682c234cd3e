- op: assign
  summary: Copy x
  operands: {x: Tensor}
  results: {out: Tensor}
  infer: identity
  inplace: {x: out}
  traits: [pure, elementwise]

- op: share_data_
  summary: Pass x on without its gradient
  operands: {x: Tensor}
  results: {out: Tensor}
  infer: identity
  no_gradient: [x]
  traits: [pure, elementwise]

- op: assign_out_
  summary: Replace output by a copy of x, whatever its shape
  operands: {x: Tensor, output: Tensor}
  results: {out: Tensor}
  infer: identity
  inplace: {output: out}
  no_gradient: [output]
  traits: [pure]

- op: memcpy
  summary: Copy x to another device; here a program runs on one device
  operands: {x: Tensor}
  attrs:
    dst_place_type: int
  results: {out: Tensor}
  infer: identity
  traits: [pure, elementwise]

- op: memcpy_h2d
  summary: Copy x from the host; here a program runs on one device
  operands: {x: Tensor}
  attrs:
    dst_place_type: int
  results: {out: Tensor}
  infer: identity
  traits: [pure, elementwise]

- op: memcpy_d2h
  summary: Copy x to the host; here a program runs on one device
  operands: {x: Tensor}
  attrs:
    dst_place_type: int
  results: {out: Tensor}
  infer: identity
  traits: [pure, elementwise]
