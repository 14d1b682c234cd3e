- op: affine_channel
  summary: Scale and shift each channel; AnyLayout means that the channels come last
  operands: {x: FloatTensor, scale: FloatTensor, bias: FloatTensor}
  attrs:
    data_layout: {type: str, default: AnyLayout, choices: [NCHW, NHWC, AnyLayout]}
  results: {out: Tensor}
  infer: affine_channel
  inplace: {x: out}
  traits: [pure]

- op: prelu
  summary: Scale negative elements by one alpha, or by one for each channel or each element
  operands: {x: FloatTensor, alpha: FloatTensor}
  attrs:
    data_format: &format {type: str, default: NCHW, choices: [NCHW, NHWC]}
    mode: {type: str, default: all, choices: [all, channel, element]}
  results: {out: Tensor}
  infer: prelu
  traits: [pure]

- op: maxout
  summary: Take the maximum of every run of `groups` channels
  operands: {x: FloatTensor}
  attrs:
    groups: int
    axis: {type: int, default: 1, choices: [1, -1, 3]}
  results: {out: Tensor}
  infer: maxout
  traits: [pure]
  api: nn.functional.maxout
  doc:
    x: Images, [batch, channels, height, width] or with the channels last.
    groups: How many neighbouring channels give one. It must divide the number of channels.
    axis: The channel axis, which is 1, or 3 or -1 for the last.
    out: The shape of x, with channels / groups channels.

- op: channel_shuffle
  summary: Interleave the channels of equal groups
  operands: {x: Tensor}
  attrs: {groups: int, data_format: *format}
  results: {out: Tensor}
  infer: channel_shuffle
  api: nn.functional.channel_shuffle
  doc:
    x: Images of rank 4.
    groups: How many equal groups the channels form. It must divide their number.
    data_format: &layout Either "NCHW" for [batch, channels, height, width], or "NHWC" for channels
      last.
  traits: [pure]

- op: shuffle_channel
  summary: Interleave the channels of equal groups; the older form of channel_shuffle
  operands: {x: Tensor}
  attrs: {group: {type: int, default: 1}}
  results: {out: Tensor}
  infer: shuffle_channel
  traits: [pure]

- op: pixel_shuffle
  summary: Spread runs of channels out into square blocks of pixels
  operands: {x: Tensor}
  attrs: {upscale_factor: {type: int, default: 1}, data_format: *format}
  results: {out: Tensor}
  infer: pixel_shuffle
  api: nn.functional.pixel_shuffle(x, upscale_factor, data_format="NCHW")
  doc:
    x: Images of rank 4, whose number of channels is a multiple of the factor squared.
    upscale_factor: How many times larger the height and the width become.
    data_format: *layout
    out: For "NCHW", [batch, channels / factor**2, height * factor, width * factor].
  traits: [pure]

- op: pixel_unshuffle
  summary: Gather square blocks of pixels into runs of channels
  operands: {x: Tensor}
  attrs: {downscale_factor: {type: int, default: 1}, data_format: *format}
  results: {out: Tensor}
  infer: pixel_unshuffle
  api: nn.functional.pixel_unshuffle(x, downscale_factor, data_format="NCHW")
  doc:
    x: Images of rank 4, whose height and width are multiples of the factor.
    downscale_factor: How many times smaller the height and the width become.
    data_format: *layout
    out: For "NCHW", [batch, channels * factor**2, height / factor, width / factor].
  traits: [pure]

- op: temporal_shift
  summary: In clips of seg_num frames, delay some channels by a frame and advance as many
  operands: {x: FloatTensor}
  attrs:
    seg_num: int
    shift_ratio: {type: float32, default: 0.25}
    data_format: *format
  results: {out: Tensor}
  infer: temporal_shift
  traits: [pure]
