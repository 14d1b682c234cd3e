"""Generated from each `__all__` in tensor/ by `make generate`. Do not edit."""

# mypy: disable-error-code="assignment, method-assign"

from pirjax.frontend import Tensor
from pirjax.tensor.activation import softmax
from pirjax.tensor.arithmetic import (
    add,
    add_,
    add_n,
    div,
    div_,
    divide,
    divide_,
    floor_mod,
    floor_mod_,
    hypot,
    hypot_,
    lerp,
    lerp_,
    mod,
    mod_,
    mul,
    mul_,
    pow,
    pow_,
    remainder,
    remainder_,
    sub,
    sub_,
    subtract,
    subtract_,
    true_divide,
)
from pirjax.tensor.array import (
    array_length,
    array_read,
    array_write,
    create_array,
    tensor_array_to_tensor,
)
from pirjax.tensor.comparison import (
    bitwise_and,
    bitwise_and_,
    bitwise_invert,
    bitwise_invert_,
    bitwise_left_shift,
    bitwise_left_shift_,
    bitwise_not,
    bitwise_not_,
    bitwise_or,
    bitwise_or_,
    bitwise_right_shift,
    bitwise_right_shift_,
    bitwise_xor,
    bitwise_xor_,
    eq,
    equal,
    equal_,
    ge,
    greater,
    gt,
    le,
    less,
    less_,
    lt,
    ne,
)
from pirjax.tensor.complex_numbers import isreal, polar, sgn, view_as_complex, view_as_real
from pirjax.tensor.conversion import (
    BFloat16Tensor,
    BoolTensor,
    ByteTensor,
    CharTensor,
    DoubleTensor,
    FloatTensor,
    HalfTensor,
    IntTensor,
    LongTensor,
    ShortTensor,
    Size,
    is_complex,
    is_floating_point,
    is_integer,
    set_printoptions,
    tolist,
)
from pirjax.tensor.diagonals import diagflat, diagonal, eye, tril_indices, triu_indices, vander
from pirjax.tensor.distances import cdist, pdist
from pirjax.tensor.divisors import gcd, gcd_, lcm, lcm_
from pirjax.tensor.dlpack import from_dlpack, to_dlpack
from pirjax.tensor.elementwise import (
    cast,
    cast_,
    clamp,
    clamp_,
    clip,
    clip_,
    clone,
    deg2rad,
    increment,
    neg,
    neg_,
    negative,
    positive,
    rad2deg,
    scale,
    scale_,
)
from pirjax.tensor.filling import (
    arange,
    empty,
    empty_like,
    full,
    full_like,
    linspace,
    logspace,
    meshgrid,
    ones,
    ones_like,
    range,
    rank,
    shape,
    zeros,
    zeros_like,
)
from pirjax.tensor.floats import (
    copysign,
    copysign_,
    frac,
    frac_,
    frexp,
    isneginf,
    isposinf,
    ldexp,
    ldexp_,
    nan_to_num,
    nan_to_num_,
    signbit,
)
from pirjax.tensor.from_data import as_tensor, asarray, assign, from_numpy, is_tensor, to_tensor
from pirjax.tensor.gathering import (
    gather,
    index_sample,
    index_select,
    shard_index,
    take,
    take_along_axis,
    take_along_dim,
)
from pirjax.tensor.generated import (
    abs,
    abs_,
    acos,
    acos_,
    acosh,
    acosh_,
    addmm,
    addmm_,
    all,
    allclose,
    amax,
    amin,
    angle,
    any,
    as_complex,
    as_real,
    asin,
    asin_,
    asinh,
    asinh_,
    atan,
    atan2,
    atan_,
    atanh,
    atanh_,
    baddbmm,
    baddbmm_,
    broadcast_tensors,
    ceil,
    ceil_,
    complex,
    conj,
    cos,
    cos_,
    cosh,
    cosh_,
    diag,
    diag_embed,
    digamma,
    digamma_,
    dist,
    equal_all,
    erf,
    erf_,
    erfinv,
    erfinv_,
    exp,
    exp_,
    expm1,
    expm1_,
    floor,
    floor_,
    floor_divide,
    floor_divide_,
    fmax,
    fmin,
    gammaincc,
    gammaincc_,
    gammaln,
    gammaln_,
    gather_nd,
    greater_equal,
    greater_equal_,
    greater_than,
    greater_than_,
    heaviside,
    histogram,
    i0,
    i0_,
    i0e,
    i1,
    i1e,
    imag,
    inverse,
    is_empty,
    isclose,
    isfinite,
    isinf,
    isnan,
    kron,
    less_equal,
    less_equal_,
    less_than,
    less_than_,
    lgamma,
    lgamma_,
    log,
    log1p,
    log1p_,
    log2,
    log2_,
    log10,
    log10_,
    log_,
    logical_and,
    logical_and_,
    logical_not,
    logical_not_,
    logical_or,
    logical_or_,
    logical_xor,
    logical_xor_,
    logsumexp,
    masked_select,
    max,
    maximum,
    min,
    minimum,
    mode,
    multinomial,
    multiplex,
    multiply,
    multiply_,
    mv,
    nextafter,
    not_equal,
    not_equal_,
    numel,
    poisson,
    real,
    reciprocal,
    reciprocal_,
    reduce_as,
    renorm,
    renorm_,
    round,
    round_,
    rsqrt,
    rsqrt_,
    scatter_nd_add,
    sigmoid,
    sigmoid_,
    sign,
    sin,
    sin_,
    sinh,
    sinh_,
    sqrt,
    sqrt_,
    square,
    square_,
    standard_gamma,
    stanh,
    tan,
    tan_,
    tanh,
    tanh_,
    trace,
    tril,
    tril_,
    triu,
    triu_,
    trunc,
    trunc_,
)
from pirjax.tensor.histograms import bincount, histogram_bin_edges, histogramdd
from pirjax.tensor.joining import (
    cat,
    chunk,
    concat,
    concatenate,
    crop,
    narrow,
    slice,
    split,
    stack,
    strided_slice,
    unbind,
    unstack,
)
from pirjax.tensor.nucleus import top_p_sampling
from pirjax.tensor.products import (
    bmm,
    cross,
    dot,
    einsum,
    ger,
    inner,
    matmul,
    mm,
    outer,
    tensordot,
    vecdot,
)
from pirjax.tensor.quantiles import median, nanmedian, nanquantile, quantile
from pirjax.tensor.reduction import (
    argmax,
    argmin,
    count_nonzero,
    mean,
    nanmean,
    nansum,
    prod,
    std,
    sum,
    var,
)
from pirjax.tensor.repetition import (
    broadcast_shape,
    broadcast_shapes,
    cartesian_prod,
    combinations,
    repeat_interleave,
)
from pirjax.tensor.reshaping import (
    broadcast_to,
    expand,
    expand_as,
    flatten,
    flatten_,
    flip,
    matrix_transpose,
    moveaxis,
    permute,
    ravel,
    repeat,
    reshape,
    reshape_,
    reverse,
    roll,
    rot90,
    squeeze,
    squeeze_,
    swapaxes,
    swapdims,
    t,
    t_,
    tile,
    transpose,
    transpose_,
    unflatten,
    unsqueeze,
    unsqueeze_,
)
from pirjax.tensor.sampling import (
    bernoulli,
    bernoulli_,
    binomial,
    cauchy_,
    exponential_,
    geometric_,
    log_normal,
    log_normal_,
    normal,
    normal_,
    rand,
    rand_like,
    randint,
    randint_like,
    randn,
    randn_like,
    random_,
    randperm,
    standard_normal,
    uniform,
    uniform_,
)
from pirjax.tensor.scans import (
    cummax,
    cummin,
    cumprod,
    cumprod_,
    cumsum,
    cumsum_,
    cumulative_trapezoid,
    diff,
    logcumsumexp,
    trapezoid,
)
from pirjax.tensor.scattering import (
    diagonal_scatter,
    fill_diagonal_,
    fill_diagonal_tensor,
    fill_diagonal_tensor_,
    index_add,
    index_add_,
    index_fill,
    index_fill_,
    index_put,
    index_put_,
    masked_fill,
    masked_fill_,
    masked_scatter,
    masked_scatter_,
    put_along_axis,
    put_along_axis_,
    scatter,
    scatter_,
    scatter_add,
    scatter_add_,
    scatter_nd,
    scatter_reduce,
    select_scatter,
    slice_scatter,
)
from pirjax.tensor.seeds import (
    Generator,
    get_cuda_rng_state,
    get_rng_state,
    manual_seed,
    seed,
    set_cuda_rng_state,
    set_rng_state,
)
from pirjax.tensor.sorting import (
    argsort,
    argwhere,
    bucketize,
    isin,
    kthvalue,
    msort,
    nonzero,
    searchsorted,
    sort,
    topk,
    unique,
    unique_consecutive,
    where,
    where_,
)
from pirjax.tensor.special import (
    gammainc,
    gammainc_,
    logaddexp,
    logit,
    logit_,
    multigammaln,
    multigammaln_,
    polygamma,
    polygamma_,
    sinc,
    sinc_,
)
from pirjax.tensor.stacking import (
    atleast_1d,
    atleast_2d,
    atleast_3d,
    block_diag,
    column_stack,
    dsplit,
    dstack,
    hsplit,
    hstack,
    row_stack,
    split_with_sizes,
    tensor_split,
    vsplit,
    vstack,
)
from pirjax.tensor.strided import as_strided, unfold, view, view_as

__all__ = [
    "BFloat16Tensor",
    "BoolTensor",
    "ByteTensor",
    "CharTensor",
    "DoubleTensor",
    "FloatTensor",
    "Generator",
    "HalfTensor",
    "IntTensor",
    "LongTensor",
    "ShortTensor",
    "Size",
    "abs",
    "abs_",
    "acos",
    "acos_",
    "acosh",
    "acosh_",
    "add",
    "add_",
    "add_n",
    "addmm",
    "addmm_",
    "all",
    "allclose",
    "amax",
    "amin",
    "angle",
    "any",
    "arange",
    "argmax",
    "argmin",
    "argsort",
    "argwhere",
    "array_length",
    "array_read",
    "array_write",
    "as_complex",
    "as_real",
    "as_strided",
    "as_tensor",
    "asarray",
    "asin",
    "asin_",
    "asinh",
    "asinh_",
    "assign",
    "atan",
    "atan2",
    "atan_",
    "atanh",
    "atanh_",
    "atleast_1d",
    "atleast_2d",
    "atleast_3d",
    "baddbmm",
    "baddbmm_",
    "bernoulli",
    "bernoulli_",
    "bincount",
    "binomial",
    "bitwise_and",
    "bitwise_and_",
    "bitwise_invert",
    "bitwise_invert_",
    "bitwise_left_shift",
    "bitwise_left_shift_",
    "bitwise_not",
    "bitwise_not_",
    "bitwise_or",
    "bitwise_or_",
    "bitwise_right_shift",
    "bitwise_right_shift_",
    "bitwise_xor",
    "bitwise_xor_",
    "block_diag",
    "bmm",
    "broadcast_shape",
    "broadcast_shapes",
    "broadcast_tensors",
    "broadcast_to",
    "bucketize",
    "cartesian_prod",
    "cast",
    "cast_",
    "cat",
    "cauchy_",
    "cdist",
    "ceil",
    "ceil_",
    "chunk",
    "clamp",
    "clamp_",
    "clip",
    "clip_",
    "clone",
    "column_stack",
    "combinations",
    "complex",
    "concat",
    "concatenate",
    "conj",
    "copysign",
    "copysign_",
    "cos",
    "cos_",
    "cosh",
    "cosh_",
    "count_nonzero",
    "create_array",
    "crop",
    "cross",
    "cummax",
    "cummin",
    "cumprod",
    "cumprod_",
    "cumsum",
    "cumsum_",
    "cumulative_trapezoid",
    "deg2rad",
    "diag",
    "diag_embed",
    "diagflat",
    "diagonal",
    "diagonal_scatter",
    "diff",
    "digamma",
    "digamma_",
    "dist",
    "div",
    "div_",
    "divide",
    "divide_",
    "dot",
    "dsplit",
    "dstack",
    "einsum",
    "empty",
    "empty_like",
    "eq",
    "equal",
    "equal_",
    "equal_all",
    "erf",
    "erf_",
    "erfinv",
    "erfinv_",
    "exp",
    "exp_",
    "expand",
    "expand_as",
    "expm1",
    "expm1_",
    "exponential_",
    "eye",
    "fill_diagonal_",
    "fill_diagonal_tensor",
    "fill_diagonal_tensor_",
    "flatten",
    "flatten_",
    "flip",
    "floor",
    "floor_",
    "floor_divide",
    "floor_divide_",
    "floor_mod",
    "floor_mod_",
    "fmax",
    "fmin",
    "frac",
    "frac_",
    "frexp",
    "from_dlpack",
    "from_numpy",
    "full",
    "full_like",
    "gammainc",
    "gammainc_",
    "gammaincc",
    "gammaincc_",
    "gammaln",
    "gammaln_",
    "gather",
    "gather_nd",
    "gcd",
    "gcd_",
    "ge",
    "geometric_",
    "ger",
    "get_cuda_rng_state",
    "get_rng_state",
    "greater",
    "greater_equal",
    "greater_equal_",
    "greater_than",
    "greater_than_",
    "gt",
    "heaviside",
    "histogram",
    "histogram_bin_edges",
    "histogramdd",
    "hsplit",
    "hstack",
    "hypot",
    "hypot_",
    "i0",
    "i0_",
    "i0e",
    "i1",
    "i1e",
    "imag",
    "increment",
    "index_add",
    "index_add_",
    "index_fill",
    "index_fill_",
    "index_put",
    "index_put_",
    "index_sample",
    "index_select",
    "inner",
    "inverse",
    "is_complex",
    "is_empty",
    "is_floating_point",
    "is_integer",
    "is_tensor",
    "isclose",
    "isfinite",
    "isin",
    "isinf",
    "isnan",
    "isneginf",
    "isposinf",
    "isreal",
    "kron",
    "kthvalue",
    "lcm",
    "lcm_",
    "ldexp",
    "ldexp_",
    "le",
    "lerp",
    "lerp_",
    "less",
    "less_",
    "less_equal",
    "less_equal_",
    "less_than",
    "less_than_",
    "lgamma",
    "lgamma_",
    "linspace",
    "log",
    "log1p",
    "log1p_",
    "log2",
    "log2_",
    "log10",
    "log10_",
    "log_",
    "log_normal",
    "log_normal_",
    "logaddexp",
    "logcumsumexp",
    "logical_and",
    "logical_and_",
    "logical_not",
    "logical_not_",
    "logical_or",
    "logical_or_",
    "logical_xor",
    "logical_xor_",
    "logit",
    "logit_",
    "logspace",
    "logsumexp",
    "lt",
    "manual_seed",
    "masked_fill",
    "masked_fill_",
    "masked_scatter",
    "masked_scatter_",
    "masked_select",
    "matmul",
    "matrix_transpose",
    "max",
    "maximum",
    "mean",
    "median",
    "meshgrid",
    "min",
    "minimum",
    "mm",
    "mod",
    "mod_",
    "mode",
    "moveaxis",
    "msort",
    "mul",
    "mul_",
    "multigammaln",
    "multigammaln_",
    "multinomial",
    "multiplex",
    "multiply",
    "multiply_",
    "mv",
    "nan_to_num",
    "nan_to_num_",
    "nanmean",
    "nanmedian",
    "nanquantile",
    "nansum",
    "narrow",
    "ne",
    "neg",
    "neg_",
    "negative",
    "nextafter",
    "nonzero",
    "normal",
    "normal_",
    "not_equal",
    "not_equal_",
    "numel",
    "ones",
    "ones_like",
    "outer",
    "pdist",
    "permute",
    "poisson",
    "polar",
    "polygamma",
    "polygamma_",
    "positive",
    "pow",
    "pow_",
    "prod",
    "put_along_axis",
    "put_along_axis_",
    "quantile",
    "rad2deg",
    "rand",
    "rand_like",
    "randint",
    "randint_like",
    "randn",
    "randn_like",
    "random_",
    "randperm",
    "range",
    "rank",
    "ravel",
    "real",
    "reciprocal",
    "reciprocal_",
    "reduce_as",
    "remainder",
    "remainder_",
    "renorm",
    "renorm_",
    "repeat",
    "repeat_interleave",
    "reshape",
    "reshape_",
    "reverse",
    "roll",
    "rot90",
    "round",
    "round_",
    "row_stack",
    "rsqrt",
    "rsqrt_",
    "scale",
    "scale_",
    "scatter",
    "scatter_",
    "scatter_add",
    "scatter_add_",
    "scatter_nd",
    "scatter_nd_add",
    "scatter_reduce",
    "searchsorted",
    "seed",
    "select_scatter",
    "set_cuda_rng_state",
    "set_printoptions",
    "set_rng_state",
    "sgn",
    "shape",
    "shard_index",
    "sigmoid",
    "sigmoid_",
    "sign",
    "signbit",
    "sin",
    "sin_",
    "sinc",
    "sinc_",
    "sinh",
    "sinh_",
    "slice",
    "slice_scatter",
    "softmax",
    "sort",
    "split",
    "split_with_sizes",
    "sqrt",
    "sqrt_",
    "square",
    "square_",
    "squeeze",
    "squeeze_",
    "stack",
    "standard_gamma",
    "standard_normal",
    "stanh",
    "std",
    "strided_slice",
    "sub",
    "sub_",
    "subtract",
    "subtract_",
    "sum",
    "swapaxes",
    "swapdims",
    "t",
    "t_",
    "take",
    "take_along_axis",
    "take_along_dim",
    "tan",
    "tan_",
    "tanh",
    "tanh_",
    "tensor_array_to_tensor",
    "tensor_split",
    "tensordot",
    "tile",
    "to_dlpack",
    "to_tensor",
    "tolist",
    "top_p_sampling",
    "topk",
    "trace",
    "transpose",
    "transpose_",
    "trapezoid",
    "tril",
    "tril_",
    "tril_indices",
    "triu",
    "triu_",
    "triu_indices",
    "true_divide",
    "trunc",
    "trunc_",
    "unbind",
    "unflatten",
    "unfold",
    "uniform",
    "uniform_",
    "unique",
    "unique_consecutive",
    "unsqueeze",
    "unsqueeze_",
    "unstack",
    "vander",
    "var",
    "vecdot",
    "view",
    "view_as",
    "view_as_complex",
    "view_as_real",
    "vsplit",
    "vstack",
    "where",
    "where_",
    "zeros",
    "zeros_like",
]

Tensor.abs = abs
Tensor.abs_ = abs_
Tensor.acos = acos
Tensor.acos_ = acos_
Tensor.acosh = acosh
Tensor.acosh_ = acosh_
Tensor.add = add
Tensor.add_ = add_
Tensor.addmm = addmm
Tensor.addmm_ = addmm_
Tensor.all = all
Tensor.allclose = allclose
Tensor.amax = amax
Tensor.amin = amin
Tensor.angle = angle
Tensor.any = any
Tensor.argmax = argmax
Tensor.argmin = argmin
Tensor.argsort = argsort
Tensor.argwhere = argwhere
Tensor.as_complex = as_complex
Tensor.as_real = as_real
Tensor.as_strided = as_strided
Tensor.asin = asin
Tensor.asin_ = asin_
Tensor.asinh = asinh
Tensor.asinh_ = asinh_
Tensor.atan = atan
Tensor.atan2 = atan2
Tensor.atan_ = atan_
Tensor.atanh = atanh
Tensor.atanh_ = atanh_
Tensor.atleast_1d = atleast_1d
Tensor.atleast_2d = atleast_2d
Tensor.atleast_3d = atleast_3d
Tensor.baddbmm = baddbmm
Tensor.baddbmm_ = baddbmm_
Tensor.bernoulli = bernoulli
Tensor.bernoulli_ = bernoulli_
Tensor.bincount = bincount
Tensor.binomial = binomial
Tensor.bitwise_and = bitwise_and
Tensor.bitwise_and_ = bitwise_and_
Tensor.bitwise_invert = bitwise_invert
Tensor.bitwise_invert_ = bitwise_invert_
Tensor.bitwise_left_shift = bitwise_left_shift
Tensor.bitwise_left_shift_ = bitwise_left_shift_
Tensor.bitwise_not = bitwise_not
Tensor.bitwise_not_ = bitwise_not_
Tensor.bitwise_or = bitwise_or
Tensor.bitwise_or_ = bitwise_or_
Tensor.bitwise_right_shift = bitwise_right_shift
Tensor.bitwise_right_shift_ = bitwise_right_shift_
Tensor.bitwise_xor = bitwise_xor
Tensor.bitwise_xor_ = bitwise_xor_
Tensor.bmm = bmm
Tensor.broadcast_to = broadcast_to
Tensor.bucketize = bucketize
Tensor.cast = cast
Tensor.cast_ = cast_
Tensor.cauchy_ = cauchy_
Tensor.cdist = cdist
Tensor.ceil = ceil
Tensor.ceil_ = ceil_
Tensor.chunk = chunk
Tensor.clamp = clamp
Tensor.clamp_ = clamp_
Tensor.clip = clip
Tensor.clip_ = clip_
Tensor.clone = clone
Tensor.combinations = combinations
Tensor.complex = complex
Tensor.conj = conj
Tensor.copysign = copysign
Tensor.copysign_ = copysign_
Tensor.cos = cos
Tensor.cos_ = cos_
Tensor.cosh = cosh
Tensor.cosh_ = cosh_
Tensor.count_nonzero = count_nonzero
Tensor.crop = crop
Tensor.cross = cross
Tensor.cummax = cummax
Tensor.cummin = cummin
Tensor.cumprod = cumprod
Tensor.cumprod_ = cumprod_
Tensor.cumsum = cumsum
Tensor.cumsum_ = cumsum_
Tensor.cumulative_trapezoid = cumulative_trapezoid
Tensor.deg2rad = deg2rad
Tensor.diag = diag
Tensor.diag_embed = diag_embed
Tensor.diagflat = diagflat
Tensor.diagonal = diagonal
Tensor.diagonal_scatter = diagonal_scatter
Tensor.diff = diff
Tensor.digamma = digamma
Tensor.digamma_ = digamma_
Tensor.dist = dist
Tensor.div = div
Tensor.div_ = div_
Tensor.divide = divide
Tensor.divide_ = divide_
Tensor.dot = dot
Tensor.dsplit = dsplit
Tensor.empty_like = empty_like
Tensor.eq = eq
Tensor.equal = equal
Tensor.equal_ = equal_
Tensor.equal_all = equal_all
Tensor.erf = erf
Tensor.erf_ = erf_
Tensor.erfinv = erfinv
Tensor.erfinv_ = erfinv_
Tensor.exp = exp
Tensor.exp_ = exp_
Tensor.expand = expand
Tensor.expand_as = expand_as
Tensor.expm1 = expm1
Tensor.expm1_ = expm1_
Tensor.exponential_ = exponential_
Tensor.fill_diagonal_ = fill_diagonal_
Tensor.fill_diagonal_tensor = fill_diagonal_tensor
Tensor.fill_diagonal_tensor_ = fill_diagonal_tensor_
Tensor.flatten = flatten
Tensor.flatten_ = flatten_
Tensor.flip = flip
Tensor.floor = floor
Tensor.floor_ = floor_
Tensor.floor_divide = floor_divide
Tensor.floor_divide_ = floor_divide_
Tensor.floor_mod = floor_mod
Tensor.floor_mod_ = floor_mod_
Tensor.fmax = fmax
Tensor.fmin = fmin
Tensor.frac = frac
Tensor.frac_ = frac_
Tensor.frexp = frexp
Tensor.full_like = full_like
Tensor.gammainc = gammainc
Tensor.gammainc_ = gammainc_
Tensor.gammaincc = gammaincc
Tensor.gammaincc_ = gammaincc_
Tensor.gammaln = gammaln
Tensor.gammaln_ = gammaln_
Tensor.gather = gather
Tensor.gather_nd = gather_nd
Tensor.gcd = gcd
Tensor.gcd_ = gcd_
Tensor.ge = ge
Tensor.geometric_ = geometric_
Tensor.ger = ger
Tensor.greater = greater
Tensor.greater_equal = greater_equal
Tensor.greater_equal_ = greater_equal_
Tensor.greater_than = greater_than
Tensor.greater_than_ = greater_than_
Tensor.gt = gt
Tensor.heaviside = heaviside
Tensor.histogram = histogram
Tensor.histogram_bin_edges = histogram_bin_edges
Tensor.histogramdd = histogramdd
Tensor.hsplit = hsplit
Tensor.hypot = hypot
Tensor.hypot_ = hypot_
Tensor.i0 = i0
Tensor.i0_ = i0_
Tensor.i0e = i0e
Tensor.i1 = i1
Tensor.i1e = i1e
Tensor.imag = imag
Tensor.increment = increment
Tensor.index_add = index_add
Tensor.index_add_ = index_add_
Tensor.index_fill = index_fill
Tensor.index_fill_ = index_fill_
Tensor.index_put = index_put
Tensor.index_put_ = index_put_
Tensor.index_sample = index_sample
Tensor.index_select = index_select
Tensor.inner = inner
Tensor.inverse = inverse
Tensor.is_complex = is_complex
Tensor.is_empty = is_empty
Tensor.is_floating_point = is_floating_point
Tensor.is_integer = is_integer
Tensor.isclose = isclose
Tensor.isfinite = isfinite
Tensor.isin = isin
Tensor.isinf = isinf
Tensor.isnan = isnan
Tensor.isneginf = isneginf
Tensor.isposinf = isposinf
Tensor.isreal = isreal
Tensor.kron = kron
Tensor.kthvalue = kthvalue
Tensor.lcm = lcm
Tensor.lcm_ = lcm_
Tensor.ldexp = ldexp
Tensor.ldexp_ = ldexp_
Tensor.le = le
Tensor.lerp = lerp
Tensor.lerp_ = lerp_
Tensor.less = less
Tensor.less_ = less_
Tensor.less_equal = less_equal
Tensor.less_equal_ = less_equal_
Tensor.less_than = less_than
Tensor.less_than_ = less_than_
Tensor.lgamma = lgamma
Tensor.lgamma_ = lgamma_
Tensor.log = log
Tensor.log10 = log10
Tensor.log10_ = log10_
Tensor.log1p = log1p
Tensor.log1p_ = log1p_
Tensor.log2 = log2
Tensor.log2_ = log2_
Tensor.log_ = log_
Tensor.log_normal_ = log_normal_
Tensor.logaddexp = logaddexp
Tensor.logcumsumexp = logcumsumexp
Tensor.logical_and = logical_and
Tensor.logical_and_ = logical_and_
Tensor.logical_not = logical_not
Tensor.logical_not_ = logical_not_
Tensor.logical_or = logical_or
Tensor.logical_or_ = logical_or_
Tensor.logical_xor = logical_xor
Tensor.logical_xor_ = logical_xor_
Tensor.logit = logit
Tensor.logit_ = logit_
Tensor.logsumexp = logsumexp
Tensor.lt = lt
Tensor.masked_fill = masked_fill
Tensor.masked_fill_ = masked_fill_
Tensor.masked_scatter = masked_scatter
Tensor.masked_scatter_ = masked_scatter_
Tensor.masked_select = masked_select
Tensor.matmul = matmul
Tensor.matrix_transpose = matrix_transpose
Tensor.max = max
Tensor.maximum = maximum
Tensor.mean = mean
Tensor.median = median
Tensor.min = min
Tensor.minimum = minimum
Tensor.mm = mm
Tensor.mod = mod
Tensor.mod_ = mod_
Tensor.mode = mode
Tensor.moveaxis = moveaxis
Tensor.msort = msort
Tensor.mul = mul
Tensor.mul_ = mul_
Tensor.multigammaln = multigammaln
Tensor.multigammaln_ = multigammaln_
Tensor.multinomial = multinomial
Tensor.multiply = multiply
Tensor.multiply_ = multiply_
Tensor.mv = mv
Tensor.nan_to_num = nan_to_num
Tensor.nan_to_num_ = nan_to_num_
Tensor.nanmean = nanmean
Tensor.nanmedian = nanmedian
Tensor.nanquantile = nanquantile
Tensor.nansum = nansum
Tensor.narrow = narrow
Tensor.ne = ne
Tensor.neg = neg
Tensor.neg_ = neg_
Tensor.negative = negative
Tensor.nextafter = nextafter
Tensor.nonzero = nonzero
Tensor.normal_ = normal_
Tensor.not_equal = not_equal
Tensor.not_equal_ = not_equal_
Tensor.numel = numel
Tensor.ones_like = ones_like
Tensor.outer = outer
Tensor.pdist = pdist
Tensor.permute = permute
Tensor.poisson = poisson
Tensor.polar = polar
Tensor.polygamma = polygamma
Tensor.polygamma_ = polygamma_
Tensor.positive = positive
Tensor.pow = pow
Tensor.pow_ = pow_
Tensor.prod = prod
Tensor.put_along_axis = put_along_axis
Tensor.put_along_axis_ = put_along_axis_
Tensor.quantile = quantile
Tensor.rad2deg = rad2deg
Tensor.rand_like = rand_like
Tensor.randint_like = randint_like
Tensor.randn_like = randn_like
Tensor.random_ = random_
Tensor.rank = rank
Tensor.ravel = ravel
Tensor.real = real
Tensor.reciprocal = reciprocal
Tensor.reciprocal_ = reciprocal_
Tensor.reduce_as = reduce_as
Tensor.remainder = remainder
Tensor.remainder_ = remainder_
Tensor.renorm = renorm
Tensor.renorm_ = renorm_
Tensor.repeat = repeat
Tensor.repeat_interleave = repeat_interleave
Tensor.reshape = reshape
Tensor.reshape_ = reshape_
Tensor.reverse = reverse
Tensor.roll = roll
Tensor.rot90 = rot90
Tensor.round = round
Tensor.round_ = round_
Tensor.rsqrt = rsqrt
Tensor.rsqrt_ = rsqrt_
Tensor.scale = scale
Tensor.scale_ = scale_
Tensor.scatter = scatter
Tensor.scatter_ = scatter_
Tensor.scatter_add = scatter_add
Tensor.scatter_add_ = scatter_add_
Tensor.scatter_nd = scatter_nd
Tensor.scatter_nd_add = scatter_nd_add
Tensor.scatter_reduce = scatter_reduce
Tensor.searchsorted = searchsorted
Tensor.select_scatter = select_scatter
Tensor.sgn = sgn
Tensor.shard_index = shard_index
Tensor.sigmoid = sigmoid
Tensor.sigmoid_ = sigmoid_
Tensor.sign = sign
Tensor.signbit = signbit
Tensor.sin = sin
Tensor.sin_ = sin_
Tensor.sinc = sinc
Tensor.sinc_ = sinc_
Tensor.sinh = sinh
Tensor.sinh_ = sinh_
Tensor.slice = slice
Tensor.slice_scatter = slice_scatter
Tensor.softmax = softmax
Tensor.sort = sort
Tensor.split = split
Tensor.split_with_sizes = split_with_sizes
Tensor.sqrt = sqrt
Tensor.sqrt_ = sqrt_
Tensor.square = square
Tensor.square_ = square_
Tensor.squeeze = squeeze
Tensor.squeeze_ = squeeze_
Tensor.standard_gamma = standard_gamma
Tensor.stanh = stanh
Tensor.std = std
Tensor.strided_slice = strided_slice
Tensor.sub = sub
Tensor.sub_ = sub_
Tensor.subtract = subtract
Tensor.subtract_ = subtract_
Tensor.sum = sum
Tensor.swapaxes = swapaxes
Tensor.swapdims = swapdims
Tensor.t = t
Tensor.t_ = t_
Tensor.take = take
Tensor.take_along_axis = take_along_axis
Tensor.take_along_dim = take_along_dim
Tensor.tan = tan
Tensor.tan_ = tan_
Tensor.tanh = tanh
Tensor.tanh_ = tanh_
Tensor.tensor_split = tensor_split
Tensor.tensordot = tensordot
Tensor.tile = tile
Tensor.top_p_sampling = top_p_sampling
Tensor.topk = topk
Tensor.trace = trace
Tensor.transpose = transpose
Tensor.transpose_ = transpose_
Tensor.trapezoid = trapezoid
Tensor.tril = tril
Tensor.tril_ = tril_
Tensor.triu = triu
Tensor.triu_ = triu_
Tensor.true_divide = true_divide
Tensor.trunc = trunc
Tensor.trunc_ = trunc_
Tensor.unbind = unbind
Tensor.unflatten = unflatten
Tensor.unfold = unfold
Tensor.uniform_ = uniform_
Tensor.unique = unique
Tensor.unique_consecutive = unique_consecutive
Tensor.unsqueeze = unsqueeze
Tensor.unsqueeze_ = unsqueeze_
Tensor.unstack = unstack
Tensor.vander = vander
Tensor.var = var
Tensor.vecdot = vecdot
Tensor.view = view
Tensor.view_as = view_as
Tensor.view_as_complex = view_as_complex
Tensor.view_as_real = view_as_real
Tensor.vsplit = vsplit
Tensor.where = where
Tensor.where_ = where_
Tensor.zeros_like = zeros_like
