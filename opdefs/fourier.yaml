- op: fft_c2c
  summary: Take the discrete Fourier transform of complex numbers along axes, or its inverse
  operands: {x: InexactTensor}
  attrs:
    axes: list of int64
    normalization: &normalization {type: str, choices: [backward, forward, ortho]}
    forward: bool
  results: {out: Tensor}
  infer: fft_c2c
  traits: [pure]

- op: fft_r2c
  summary: Transform real numbers; onesided leaves out the redundant half of the last of the axes
  operands: {x: FloatTensor}
  attrs:
    axes: list of int64
    normalization: *normalization
    forward: bool
    onesided: bool
  results: {out: Tensor}
  infer: fft_r2c
  traits: [pure]

- op: fft_c2r
  summary: Transform half of a Hermitian sequence into real numbers, by default an even count
  operands: {x: InexactTensor}
  attrs:
    axes: list of int64
    normalization: *normalization
    forward: bool
    last_dim_size: {type: int64, default: 0}
  results: {out: Tensor}
  infer: fft_c2r
  traits: [pure]

- op: frame
  summary: Cut the last axis into frames [length, count], or the first into [count, length]
  operands: {x: NumericTensor}
  attrs:
    frame_length: int
    hop_length: int
    axis: {type: int, default: -1, choices: [0, -1]}
  results: {out: Tensor}
  infer: frame
  traits: [pure]

- op: overlap_add
  summary: Add up frames, laid out as frame gives them, that start hop_length apart
  operands: {x: NumericTensor}
  attrs:
    hop_length: int
    axis: {type: int, default: -1, choices: [0, -1]}
  results: {out: Tensor}
  infer: overlap_add
  traits: [pure]
