- op: reshape
  summary: Rearrange into a shape, in which 0 copies a size of x and -1 takes what is left
  operands: {x: Tensor}
  attrs: {shape: {type: list of int, mutable: size}}
  results: {out: Tensor}
  infer: reshape
  inplace: {x: out}
  retired_results: [xshape]
  traits: [pure, view]

- op: flatten
  summary: Merge a range of axes into one
  operands: {x: Tensor}
  attrs: {start_axis: {type: int, default: 1}, stop_axis: {type: int, default: 1}}
  results: {out: Tensor}
  infer: flatten
  inplace: {x: out}
  retired_results: [xshape]
  traits: [pure, view]

- op: squeeze
  summary: Remove those of the listed axes, or of all axes, that have size 1
  operands: {x: Tensor}
  attrs: {axis: {type: list of int, default: [], mutable: static}}
  results: {out: Tensor}
  infer: squeeze
  inplace: {x: out}
  retired_results: [xshape]
  traits: [pure, view]

- op: unsqueeze
  summary: Insert axes of size 1, one after another
  operands: {x: Tensor}
  attrs: {axis: {type: list of int, default: [], mutable: static}}
  results: {out: Tensor}
  infer: unsqueeze
  inplace: {x: out}
  retired_results: [xshape]
  traits: [pure, view]

- op: transpose
  summary: Reorder the axes
  operands: {x: Tensor}
  attrs: {perm: list of int}
  results: {out: Tensor}
  infer: transpose
  inplace: {x: out}
  traits: [pure, view]

- op: concat
  summary: Join tensors along an axis
  operands: {x: list of Tensor}
  attrs: {axis: {type: int, default: 0, mutable: static}}
  results: {out: Tensor}
  infer: concat
  traits: [pure]

- op: stack
  summary: Join tensors along a new axis
  operands: {x: list of Tensor}
  attrs: {axis: {type: int, default: 0}}
  results: {out: Tensor}
  infer: stack
  traits: [pure]

- op: split
  summary: Cut along an axis into parts of the given sizes, of which one may be -1
  operands: {x: Tensor}
  attrs:
    sections: {type: list of int, mutable: size}
    axis: {type: int, mutable: static}
  results: {out: list of Tensor}
  infer: split
  traits: [pure]

- op: split_with_num
  summary: Cut along an axis into equal parts
  operands: {x: Tensor}
  attrs: {num: int, axis: {type: int, mutable: static}}
  results: {out: list of Tensor}
  infer: split_with_num
  traits: [pure]

- op: unstack
  summary: List the entries along an axis, of which there must be num unless that is 0
  operands: {x: Tensor}
  attrs:
    axis: {type: int, default: 0}
    num: {type: int, default: 0}
  results: {out: list of Tensor}
  infer: unstack
  traits: [pure]

- op: unbind
  summary: List the entries along an axis
  operands: {input: Tensor}
  attrs:
    axis: {type: int, default: 0}
  results: {out: list of Tensor}
  infer: unstack
  traits: [pure, view]

- op: flip
  summary: Reverse the order along some axes
  operands: {x: Tensor}
  attrs:
    axis: list of int
  results: {out: Tensor}
  infer: flip
  traits: [pure]

- op: reverse
  summary: Reverse the order along some axes, under the older name
  operands: {x: Tensor}
  attrs:
    axis: {type: list of int, mutable: static}
  results: {out: Tensor}
  infer: flip
  traits: [pure]

- op: roll
  summary: Shift cyclically along some axes, or along the flattened tensor if none is listed
  operands: {x: Tensor}
  attrs:
    shifts: {type: list of int, default: [], mutable: size}
    axis: {type: list of int64, default: []}
  results: {out: Tensor}
  infer: roll
  traits: [pure]
