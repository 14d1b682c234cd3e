- op: send_u_recv
  summary: Send rows of x along edges and reduce them at each destination
  operands: {x: RealTensor, src_index: IndexTensor, dst_index: IndexTensor}
  attrs:
    reduce_op: &reduction {type: str, default: SUM, choices: [SUM, MEAN, MAX, MIN]}
    out_size: &size {type: list of int, default: [0], mutable: size}
  results: {out: Tensor, dst_count: optional Tensor}
  infer: send_u_recv
  intermediate: [dst_count]
  traits: [pure]

- op: send_ue_recv
  summary: Combine rows of x with their edges' rows of y, and reduce them at each destination
  operands: &operands {x: RealTensor, y: RealTensor, src_index: IndexTensor, dst_index: IndexTensor}
  attrs:
    message_op: &message {type: str, default: ADD, choices: [ADD, MUL]}
    reduce_op: *reduction
    out_size: *size
  results: {out: Tensor, dst_count: optional Tensor}
  infer: send_ue_recv
  intermediate: [dst_count]
  traits: [pure]

- op: send_uv
  summary: For each edge, combine its source's row of x with its destination's row of y
  operands: *operands
  attrs: {message_op: *message}
  results: {out: Tensor}
  infer: send_uv
  traits: [pure]

- op: segment_pool
  summary: Reduce the rows that share an id into the row of that number; the ids must be sorted
  operands: {x: RealTensor, segment_ids: CountTensor}
  attrs: {pooltype: *reduction}
  results: {out: Tensor, summed_ids: optional Tensor}
  infer: segment_pool
  intermediate: [summed_ids]
  no_gradient: [summed_ids]
  traits: [pure]

- op: reindex_graph
  summary: Number the nodes x from 0 and then their neighbours, and give the edges by these numbers
  operands:
    x: IndexTensor
    neighbors: IndexTensor
    count: IndexTensor
    hashtable_value: optional IndexTensor
    hashtable_index: optional IndexTensor
  results: {reindex_src: Tensor, reindex_dst: Tensor, out_nodes: Tensor}
  infer: reindex_graph
  traits: [pure, sized]

- op: graph_sample_neighbors
  summary: Draw distinct neighbours of the nodes x, or take all if sample_size is negative
  operands:
    row: IndexTensor
    colptr: CountTensor
    x: CountTensor
    eids: optional IndexTensor
    perm_buffer: optional IndexTensor
  attrs: {sample_size: int, return_eids: bool, flag_perm_buffer: bool}
  results: {out: Tensor, out_count: Tensor, out_eids: optional Tensor}
  infer: sample_neighbors
  traits: [pure, random]

- op: weighted_sample_neighbors
  summary: Draw distinct neighbours of the input nodes, in proportion to their edges' weights
  operands:
    row: IndexTensor
    colptr: CountTensor
    edge_weight: FloatTensor
    input_nodes: CountTensor
    eids: optional IndexTensor
  attrs: {sample_size: int, return_eids: bool}
  results: {out_neighbors: Tensor, out_count: Tensor, out_eids: optional Tensor}
  infer: weighted_sample_neighbors
  no_gradient: [edge_weight]
  traits: [pure, random]
