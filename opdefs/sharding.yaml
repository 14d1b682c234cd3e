- op: dist_op.reshard
  summary: Split x over a mesh of devices, along one axis (or -1, for none) for each of the mesh's dimensions
  operands: {x: Tensor}
  attrs:
    process_ids: list of int
    mesh_shape: list of int
    dim_names: list of str
    axes: list of int
  results: {out: Tensor}
  infer: reshard
  traits: [pure]
