- op: viterbi_decode
  summary: Find each sequence's best tags and their score; the paths are as long as the longest
  operands: {potentials: FloatTensor, transition_params: FloatTensor, lengths: IndexTensor}
  attrs: {include_bos_eos_tag: {type: bool, default: true}}
  results: {scores: Tensor, path: Tensor}
  infer: viterbi_decode
  no_gradient: [potentials, transition_params, scores]
  traits: [pure, sized]

- op: crf_decoding
  summary: Find each padded sequence's best tags or, given labels, mark where those are right
  operands:
    emission: FloatTensor
    transition: FloatTensor
    label: optional IndexTensor
    length: IndexTensor
  results: {viterbi_path: Tensor}
  infer: crf_decoding
  no_gradient: [emission, transition]
  traits: [pure]

- op: legacy.crf_decoding
  summary: Find each packed sequence's best tags or, given labels, mark where those are right
  operands:
    emission: FloatTensor
    lengths: IndexTensor
    transition: FloatTensor
    label: optional IndexTensor
  results: {viterbi_path: Tensor}
  infer: packed_crf_decoding
  no_gradient: [emission, transition]
  traits: [pure, internal]

- op: ctc_align
  summary: Drop the repeats and the blanks from padded sequences of tokens
  operands: {input: IndexTensor, input_length: IndexTensor}
  attrs:
    blank: &zero {type: int, default: 0}
    merge_repeated: &merge {type: bool, default: true}
    padding_value: *zero
  results: {output: Tensor, output_length: Tensor}
  infer: ctc_align
  traits: [pure]

- op: legacy.ctc_align
  summary: Drop the repeats and the blanks from packed tokens; if none is left, give a single -1
  operands: {input: IndexTensor, lengths: IndexTensor}
  attrs: {blank: *zero, merge_repeated: *merge}
  results: {output: Tensor, out_lengths: Tensor}
  infer: packed_ctc_align
  traits: [pure, sized, internal]

- op: gather_tree
  summary: Follow a beam search's parents back from its last step, collecting the ids
  operands: {ids: IndexTensor, parents: IndexTensor}
  results: {out: Tensor}
  infer: gather_tree
  traits: [pure]
