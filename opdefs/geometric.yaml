- op: send_u_recv
  summary: Send rows of x along edges and reduce them at each destination
  operands: {x: RealTensor, src_index: IndexTensor, dst_index: IndexTensor}
  attrs:
    reduce_op: {type: str, default: SUM, choices: [SUM, MEAN, MAX, MIN]}
    out_size: {type: list of int, default: [0], mutable: size}
  results: {out: Tensor, dst_count: optional Tensor}
  infer: send_u_recv
  intermediate: [dst_count]
  traits: [pure]
