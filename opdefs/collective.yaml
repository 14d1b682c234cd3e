- op: comm.all_reduce
  summary: Combine each tensor with its counterparts in the processes of `ranks`
  operands: {x: list of Tensor}
  attrs:
    ranks: &ranks list of int
    reduction: &reduction {type: str, choices: [sum, max, min, prod, avg]}
  results: {out: list of Tensor}
  infer: same_as_input_list
  no_gradient: [x, out]
  traits: [collective, internal]

- op: comm.broadcast
  summary: Give the tensors that the process at position `root` of `ranks` has
  operands: {x: list of Tensor}
  attrs: {ranks: *ranks, root: int}
  results: {out: list of Tensor}
  infer: same_as_input_list
  no_gradient: [x, out]
  traits: [collective, internal]

- op: comm.all_gather
  summary: List the x of each process
  operands: {x: Tensor}
  attrs: {ranks: *ranks}
  results: {out: list of Tensor}
  infer: all_gather
  no_gradient: [x, out]
  traits: [collective, internal]

- op: comm.all_to_all
  summary: Send a tensor to each process, and list those that they send
  operands: {x: list of Tensor}
  attrs: {ranks: *ranks}
  results: {out: list of Tensor}
  infer: all_to_all
  no_gradient: [x, out]
  traits: [collective, internal]

- op: comm.reduce_scatter
  summary: Send a tensor to each process, and combine those that they send
  operands: {x: list of Tensor}
  attrs: {ranks: *ranks, reduction: *reduction}
  results: {out: Tensor}
  infer: reduce_scatter
  no_gradient: [x, out]
  traits: [collective, internal]

- op: comm.sum
  summary: Add up the x of all processes. Its gradient is that of the sum of their losses
  operands: {x: FloatTensor}
  attrs: {ranks: *ranks}
  results: {out: Tensor}
  infer: same_as_input
  backward: comm.sum_grad
  traits: [collective, internal]

- op: comm.sum_grad
  summary: Add up the gradients that all processes have for their sum
  operands: {out_grad: FloatTensor}
  attrs: {ranks: *ranks}
  results: {x_grad: Tensor}
  infer: same_as_input
  traits: [collective, internal]
