# The names that ProgramDesc gives to operands and results, where they differ by more than case.
# `lod` names the operand that takes over the lengths which an operand used to carry as LoD.

- op: roi_align
  inputs: &roi_inputs {x: X, boxes: ROIs, boxes_num: RoisNum}
  lod: {boxes: boxes_num}

- op: roi_pool
  inputs: *roi_inputs
  outputs: {arg_max: Argmax}
  lod: {boxes: boxes_num}
