import numpy as np

from tests.oracle.legacy.case import Named, case, each_i32, f32, i32, i64, known, real, unit

X, Y, CUBE, THIN, ROW = real(2, 3), unit(2, 3), real(2, 3, 4), real(2, 1, 3, 1), real(3)
IMAGE, VOLUME = real(2, 2, 3, 4), real(2, 3, 3, 3, 3)
FLATTEN, SQUEEZE, UNSQUEEZE = (f"{op}2 Out XShape~" for op in ("flatten", "squeeze", "unsqueeze"))
FLATTEN_RANGE = "flatten_contiguous_range Out XShape~"


def padded(mode, is_channels_last=False, **options):
    """Neither Paddle has a kernel for `pad2d`."""
    sides = [(0, 0), (0, 0), (1, 0), (2, 3)]
    if is_channels_last:
        sides.append(sides.pop(1))
    return np.pad(IMAGE, sides, mode, **options)


CASES = [
    case(FLATTEN, X=IMAGE),
    *(case(FLATTEN, X=IMAGE, axis=axis) for axis in (0, 2, 3, 4)),
    case("flatten", X=IMAGE, axis=2).like(case(FLATTEN, X=IMAGE, axis=2)),
    case(FLATTEN_RANGE, X=IMAGE).in_paddle2(),
    case(FLATTEN_RANGE, X=IMAGE, start_axis=0, stop_axis=-2),
    case(SQUEEZE, X=THIN),
    case(SQUEEZE, X=X),
    case(SQUEEZE, X=THIN, axes=[-1, 2]),
    case(SQUEEZE, X=THIN, axes=Named(known(1))),
    case("squeeze", X=THIN, axes=[1]).like(case(SQUEEZE, X=THIN, axes=[1])),
    case(UNSQUEEZE, X=X, axes=[0, -1, 2]),
    case(UNSQUEEZE, X=X, AxesTensor=known(0, 2)),
    case(UNSQUEEZE, X=X, AxesTensorList=[known(1), known(3)]),
    case(UNSQUEEZE, X=X, AxesTensor=known(0), AxesTensorList=[known(1)]),
    case(UNSQUEEZE, X=X, AxesTensor=known(0), axes=[2]),
    case("unsqueeze", X=X, axes=[1]).like(case(UNSQUEEZE, X=X, axes=[1])),
    *(
        case(op, X=IMAGE, axis=[1, 2, 0, 3], data_format="AnyLayout")
        for op in ("transpose", "transpose2 Out XShape~")
    ),
    case("tril_triu", X=CUBE),
    case("tril_triu", X=CUBE, lower=True, diagonal=1),
    *(case(op, X=CUBE, axis=[0, -1]) for op in ("flip", "reverse")),
    case("reverse", X=CUBE, axis=Named(known(1))),
    case("tile", X=X, repeat_times=[2, 1, 2]),
    case("tile", X=X, repeat_times=Named(i32(2, 2))),
    case("tile", X=X, repeat_times=[-1, -1], repeat_times_tensor=each_i32(2, 3)),
    case("tile", X=X, RepeatTimes=i32(1, 2), repeat_times_tensor=each_i32(2, 3)),
    case("expand", X=X, expand_times=[2, 3]),
    case("expand", X=X, expand_times=[-1, -1], expand_times_tensor=each_i32(2, 3)),
    case("expand", X=X, ExpandTimes=i32(1, 2), expand_times_tensor=each_i32(2, 3)),
    case("expand_v2", X=THIN, shape=[2, -1, 2, 3, 2]),
    case("expand_v2", X=ROW, shape=[-1, -1], expand_shapes_tensor=each_i32(2, 3)),
    case("expand_v2", X=ROW, Shape=i32(4, -1), expand_shapes_tensor=each_i32(2, 3)),
    case("expand_as_v2", X=ROW, target_shape=[2, 3]),
    case("expand_as_v2", Y=X, X=ROW, target_shape=[-1, 3]),
    case("expand_as", X=X, target_tensor=real(4, 6)).like(case("tile", X=X, repeat_times=[2, 2])),
    case("concat", X=[X, Y, X]),
    case("concat", X=[X], axis=-1),
    case("concat", X=[X, Y], AxisTensor=known(1), axis=0),
    case("split Out*2", X=CUBE, num=2),
    # Paddle's kernel copies the wrong elements if the axis is negative.
    case("split Out*2", X=CUBE, sections=[1, -1], axis=-1).like(
        case("split Out*2", X=CUBE, sections=[1, -1], axis=2)
    ),
    case("split Out*2", X=CUBE, num=2, AxisTensor=known(2)),
    case("split Out*2", X=CUBE, sections=[-1, -1], SectionsTensorList=each_i32(1, 2), axis=1),
    case("stack Y", X=[X, Y]),
    case("stack Y", X=[X, Y], axis=-1),
    case("stack Y", X=[real(), unit()]),
    case("unstack Y*2", X=CUBE, num=2),
    case("unstack Y*3", X=CUBE, axis=1, num=3),
    case("unbind Out*3", X=ROW),
    case("unbind Out*4", X=CUBE, axis=-1),
    case("broadcast_tensors Out*2", X=[X, ROW]),
    case("meshgrid Out*2", X=[ROW, real(2)]),
    case("roll", X=X, shifts=[2]),
    case("roll", X=X, shifts=[1, -1], axis=[0, 1]),
    case("roll", X=X, ShiftsTensor=i64(2), axis=[1]),
    case("repeat_interleave", X=X, Repeats=2),
    case("repeat_interleave", X=X, RepeatsTensor=i32(1, 0, 2), dim=1),
    case("repeat_interleave", X=X, Repeats=2, dim=1, output_size=6),
    case("pad", X=X, paddings=[1, 0, 0, 2]),
    case("pad", X=X, paddings=[1, 0, 0, 2], pad_value=3.0),
    case("pad", X=X, paddings=[1, 0, 0, 2], pad_value=Named(f32(3))),
    case("pad_constant_like", X=real(3, 5), Y=X, pad_value=3.0).like(
        case("pad", X=X, paddings=[0, 1, 0, 2], pad_value=3.0)
    ),
    case("pad3d", X=VOLUME, paddings=[1, 0, 0, 2, 1, 1]),
    case("pad3d", X=VOLUME, paddings=[1, 0, 0, 2, 1, 1], value=3.0, data_format="NDHWC"),
    case("pad3d", X=VOLUME, paddings=[0] * 6, Paddings=i32(1, 0, 0, 2, 1, 1), mode="reflect"),
    case("pad2d", X=IMAGE, paddings=[1, 0, 2, 3]).gives(padded("constant")),
    case("pad2d", X=IMAGE, paddings=[1, 0, 2, 3], pad_value=3.0, data_format="NHWC").gives(
        padded("constant", is_channels_last=True, constant_values=3)
    ),
    case("pad2d", X=IMAGE, paddings=[1, 0, 2, 3], mode="edge").gives(padded("edge")),
    case("pad2d", X=IMAGE, paddings=[0] * 4, Paddings=i32(1, 0, 2, 3), mode="reflect").gives(
        padded("reflect")
    ),
]
for op in ("reshape", "reshape2 Out XShape~"):
    CASES += [
        case(op, X=CUBE, shape=[0, -1, 2]),
        case(op, X=CUBE, shape=[-1, 2], Shape=i32(4, 6)),
        case(op, X=CUBE, Shape=i32(4, 6), ShapeTensor=each_i32(0, -1, 3)),
        case(op, X=CUBE, ShapeTensor=each_i32(24)),
    ]
