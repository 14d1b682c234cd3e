"""Generated from the `api` entries in opdefs/ by `make generate`. Do not edit."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax import _C_ops
from pirjax.frontend import Tensor, TensorLike
from pirjax.tensor.arguments import Ints, as_ints, operands, operands_in_place
from pirjax.tensor.conventions import public

__all__ = [
    "abs",
    "abs_",
    "acos",
    "acos_",
    "acosh",
    "acosh_",
    "addmm",
    "addmm_",
    "all",
    "allclose",
    "amax",
    "amin",
    "angle",
    "any",
    "as_complex",
    "as_real",
    "asin",
    "asin_",
    "asinh",
    "asinh_",
    "atan",
    "atan2",
    "atan_",
    "atanh",
    "atanh_",
    "baddbmm",
    "baddbmm_",
    "broadcast_tensors",
    "ceil",
    "ceil_",
    "complex",
    "conj",
    "cos",
    "cos_",
    "cosh",
    "cosh_",
    "diag",
    "diag_embed",
    "digamma",
    "digamma_",
    "dist",
    "equal_all",
    "erf",
    "erf_",
    "erfinv",
    "erfinv_",
    "exp",
    "exp_",
    "expm1",
    "expm1_",
    "floor",
    "floor_",
    "floor_divide",
    "floor_divide_",
    "fmax",
    "fmin",
    "gammaincc",
    "gammaincc_",
    "gammaln",
    "gammaln_",
    "gather_nd",
    "greater_equal",
    "greater_equal_",
    "greater_than",
    "greater_than_",
    "heaviside",
    "histogram",
    "i0",
    "i0_",
    "i0e",
    "i1",
    "i1e",
    "imag",
    "inverse",
    "is_empty",
    "isclose",
    "isfinite",
    "isinf",
    "isnan",
    "kron",
    "less_equal",
    "less_equal_",
    "less_than",
    "less_than_",
    "lgamma",
    "lgamma_",
    "log",
    "log1p",
    "log1p_",
    "log2",
    "log2_",
    "log10",
    "log10_",
    "log_",
    "logical_and",
    "logical_and_",
    "logical_not",
    "logical_not_",
    "logical_or",
    "logical_or_",
    "logical_xor",
    "logical_xor_",
    "logsumexp",
    "masked_select",
    "max",
    "maximum",
    "min",
    "minimum",
    "mode",
    "multinomial",
    "multiplex",
    "multiply",
    "multiply_",
    "mv",
    "nextafter",
    "not_equal",
    "not_equal_",
    "numel",
    "poisson",
    "real",
    "reciprocal",
    "reciprocal_",
    "reduce_as",
    "renorm",
    "renorm_",
    "round",
    "round_",
    "rsqrt",
    "rsqrt_",
    "scatter_nd_add",
    "sigmoid",
    "sigmoid_",
    "sign",
    "sin",
    "sin_",
    "sinh",
    "sinh_",
    "sqrt",
    "sqrt_",
    "square",
    "square_",
    "standard_gamma",
    "stanh",
    "tan",
    "tan_",
    "tanh",
    "tanh_",
    "trace",
    "tril",
    "tril_",
    "triu",
    "triu_",
    "trunc",
    "trunc_",
]


@public
def abs(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the magnitude."""
    return _C_ops.abs(x)


@public
def abs_(x: TensorLike, name: str | None = None) -> Tensor:
    """`abs`, updating the first argument in place."""
    return _C_ops.abs_(x)


@public
def acos(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the inverse cosine."""
    return _C_ops.acos(x)


@public
def acos_(x: TensorLike, name: str | None = None) -> Tensor:
    """`acos`, updating the first argument in place."""
    return _C_ops.acos_(x)


@public
def acosh(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the inverse hyperbolic cosine."""
    return _C_ops.acosh(x)


@public
def acosh_(x: TensorLike, name: str | None = None) -> Tensor:
    """`acosh`, updating the first argument in place."""
    return _C_ops.acosh_(x)


@public
def addmm(
    input: TensorLike,
    x: TensorLike,
    y: TensorLike,
    beta: float = 1.0,
    alpha: float = 1.0,
    name: str | None = None,
) -> Tensor:
    """Add beta times input to alpha times the product of two matrices."""
    return _C_ops.addmm(input, x, y, beta, alpha)


@public
def addmm_(
    input: TensorLike,
    x: TensorLike,
    y: TensorLike,
    beta: float = 1.0,
    alpha: float = 1.0,
    name: str | None = None,
) -> Tensor:
    """`addmm`, updating the first argument in place."""
    return _C_ops.addmm_(input, x, y, beta, alpha)


@public
def all(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Test that every element along axes is nonzero."""
    return _C_ops.all(x, as_ints(axis), keepdim)


@public
def allclose(
    x: TensorLike,
    y: TensorLike,
    rtol: TensorLike = 1e-5,
    atol: TensorLike = 1e-8,
    equal_nan: bool = False,
    name: str | None = None,
) -> Tensor:
    """Test that isclose holds everywhere."""
    return _C_ops.allclose(x, y, rtol, atol, equal_nan)


@public
def amax(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Take the largest element along fixed axes, or NaN."""
    return _C_ops.amax(x, as_ints(axis), keepdim)


@public
def amin(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Take the smallest element along fixed axes, or NaN."""
    return _C_ops.amin(x, as_ints(axis), keepdim)


@public
def angle(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the angle to the positive real axis, from -pi to pi."""
    return _C_ops.angle(x)


@public
def any(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Test that some element along axes is nonzero."""
    return _C_ops.any(x, as_ints(axis), keepdim)


@public
def as_complex(x: TensorLike, name: str | None = None) -> Tensor:
    """Read the pairs along the last axis as complex numbers."""
    return _C_ops.as_complex(x)


@public
def as_real(x: TensorLike, name: str | None = None) -> Tensor:
    """Put the real and imaginary parts along a new last axis."""
    return _C_ops.as_real(x)


@public
def asin(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the inverse sine."""
    return _C_ops.asin(x)


@public
def asin_(x: TensorLike, name: str | None = None) -> Tensor:
    """`asin`, updating the first argument in place."""
    return _C_ops.asin_(x)


@public
def asinh(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the inverse hyperbolic sine."""
    return _C_ops.asinh(x)


@public
def asinh_(x: TensorLike, name: str | None = None) -> Tensor:
    """`asinh`, updating the first argument in place."""
    return _C_ops.asinh_(x)


@public
def atan(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the inverse tangent."""
    return _C_ops.atan(x)


@public
def atan2(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the angle of the point (y, x); integers give float64."""
    return _C_ops.atan2(*operands(x, y))


@public
def atan_(x: TensorLike, name: str | None = None) -> Tensor:
    """`atan`, updating the first argument in place."""
    return _C_ops.atan_(x)


@public
def atanh(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the inverse hyperbolic tangent."""
    return _C_ops.atanh(x)


@public
def atanh_(x: TensorLike, name: str | None = None) -> Tensor:
    """`atanh`, updating the first argument in place."""
    return _C_ops.atanh_(x)


@public
def baddbmm(
    input: TensorLike,
    x: TensorLike,
    y: TensorLike,
    beta: float = 1.0,
    alpha: float = 1.0,
    name: str | None = None,
) -> Tensor:
    """Add beta times input to alpha times the products of two batches of matrices."""
    return _C_ops.baddbmm(input, x, y, beta, alpha)


@public
def baddbmm_(
    input: TensorLike,
    x: TensorLike,
    y: TensorLike,
    beta: float = 1.0,
    alpha: float = 1.0,
    name: str | None = None,
) -> Tensor:
    """`baddbmm`, updating the first argument in place."""
    return _C_ops.baddbmm_(input, x, y, beta, alpha)


@public
def broadcast_tensors(input: Sequence[TensorLike], name: str | None = None) -> list[Tensor]:
    """Broadcast tensors to their common shape."""
    return _C_ops.broadcast_tensors(input)


@public
def ceil(x: TensorLike, name: str | None = None) -> Tensor:
    """Round up."""
    return _C_ops.ceil(x)


@public
def ceil_(x: TensorLike, name: str | None = None) -> Tensor:
    """`ceil`, updating the first argument in place."""
    return _C_ops.ceil_(x)


@public
def complex(real: TensorLike, imag: TensorLike, name: str | None = None) -> Tensor:
    """Make complex numbers of their real and imaginary parts."""
    return _C_ops.complex(real, imag)


@public
def conj(x: TensorLike, name: str | None = None) -> Tensor:
    """Negate the imaginary part."""
    return _C_ops.conj(x)


@public
def cos(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the cosine."""
    return _C_ops.cos(x)


@public
def cos_(x: TensorLike, name: str | None = None) -> Tensor:
    """`cos`, updating the first argument in place."""
    return _C_ops.cos_(x)


@public
def cosh(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the hyperbolic cosine."""
    return _C_ops.cosh(x)


@public
def cosh_(x: TensorLike, name: str | None = None) -> Tensor:
    """`cosh`, updating the first argument in place."""
    return _C_ops.cosh_(x)


@public
def diag(
    x: TensorLike,
    offset: int = 0,
    padding_value: float = 0,
    name: str | None = None,
) -> Tensor:
    """Put a vector on a diagonal of a new matrix, or take a diagonal of a matrix."""
    return _C_ops.diag(x, offset, padding_value)


@public
def diag_embed(
    input: TensorLike,
    offset: int = 0,
    dim1: int = -2,
    dim2: int = -1,
    name: str | None = None,
) -> Tensor:
    """Put the last axis on a diagonal of two new axes, with zeros elsewhere."""
    return _C_ops.diag_embed(input, offset, dim1, dim2)


@public
def digamma(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the derivative of lgamma."""
    return _C_ops.digamma(x)


@public
def digamma_(x: TensorLike, name: str | None = None) -> Tensor:
    """`digamma`, updating the first argument in place."""
    return _C_ops.digamma_(x)


@public
def dist(x: TensorLike, y: TensorLike, p: float = 2.0, name: str | None = None) -> Tensor:
    """Take the norm of order p of all the elements of x - y."""
    return _C_ops.dist(x, y, p)


@public
def equal_all(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test that the shapes and all elements are equal."""
    return _C_ops.equal_all(x, y)


@public
def erf(x: TensorLike, name: str | None = None) -> Tensor:
    """Apply the error function."""
    return _C_ops.erf(x)


@public
def erf_(x: TensorLike, name: str | None = None) -> Tensor:
    """`erf`, updating the first argument in place."""
    return _C_ops.erf_(x)


@public
def erfinv(x: TensorLike, name: str | None = None) -> Tensor:
    """Invert the error function."""
    return _C_ops.erfinv(x)


@public
def erfinv_(x: TensorLike, name: str | None = None) -> Tensor:
    """`erfinv`, updating the first argument in place."""
    return _C_ops.erfinv_(x)


@public
def exp(x: TensorLike, name: str | None = None) -> Tensor:
    """Raise e to the power x."""
    return _C_ops.exp(x)


@public
def exp_(x: TensorLike, name: str | None = None) -> Tensor:
    """`exp`, updating the first argument in place."""
    return _C_ops.exp_(x)


@public
def expm1(x: TensorLike, name: str | None = None) -> Tensor:
    """Raise e to the power x and subtract 1."""
    return _C_ops.expm1(x)


@public
def expm1_(x: TensorLike, name: str | None = None) -> Tensor:
    """`expm1`, updating the first argument in place."""
    return _C_ops.expm1_(x)


@public
def floor(x: TensorLike, name: str | None = None) -> Tensor:
    """Round down."""
    return _C_ops.floor(x)


@public
def floor_(x: TensorLike, name: str | None = None) -> Tensor:
    """`floor`, updating the first argument in place."""
    return _C_ops.floor_(x)


@public
def floor_divide(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Divide and round down."""
    return _C_ops.floor_divide(*operands(x, y))


@public
def floor_divide_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`floor_divide`, updating the first argument in place."""
    return _C_ops.floor_divide_(*operands_in_place(x, y))


@public
def fmax(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the larger element, or the one that is not NaN."""
    return _C_ops.fmax(*operands(x, y))


@public
def fmin(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the smaller element, or the one that is not NaN."""
    return _C_ops.fmin(*operands(x, y))


@public
def gammaincc(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the regularised upper incomplete gamma function of order x at y."""
    return _C_ops.gammaincc(x, y)


@public
def gammaincc_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`gammaincc`, updating the first argument in place."""
    return _C_ops.gammaincc_(x, y)


@public
def gammaln(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the logarithm of the gamma function's magnitude, as lgamma does."""
    return _C_ops.gammaln(x)


@public
def gammaln_(x: TensorLike, name: str | None = None) -> Tensor:
    """`gammaln`, updating the first argument in place."""
    return _C_ops.gammaln_(x)


@public
def gather_nd(x: TensorLike, index: TensorLike, name: str | None = None) -> Tensor:
    """Take the entries whose leading coordinates are the rows of index."""
    return _C_ops.gather_nd(x, index)


@public
def greater_equal(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test x >= y."""
    return _C_ops.greater_equal(*operands(x, y))


@public
def greater_equal_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`greater_equal`, updating the first argument in place."""
    return _C_ops.greater_equal_(*operands_in_place(x, y))


@public
def greater_than(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test x > y."""
    return _C_ops.greater_than(*operands(x, y))


@public
def greater_than_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`greater_than`, updating the first argument in place."""
    return _C_ops.greater_than_(*operands_in_place(x, y))


@public
def heaviside(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Give 1 where x is positive, y where it is 0, and 0 elsewhere."""
    return _C_ops.heaviside(*operands(x, y))


@public
def histogram(
    input: TensorLike,
    bins: int = 100,
    min: float = 0.0,
    max: float = 0.0,
    weight: TensorLike | None = None,
    density: bool = False,
    name: str | None = None,
) -> Tensor:
    """Count the elements in equal bins from min to max; if these are equal, over all elements."""
    return _C_ops.histogram(input, weight, bins, min, max, density)


@public
def i0(x: TensorLike, name: str | None = None) -> Tensor:
    """Apply the modified Bessel function of the first kind and order 0."""
    return _C_ops.i0(x)


@public
def i0_(x: TensorLike, name: str | None = None) -> Tensor:
    """`i0`, updating the first argument in place."""
    return _C_ops.i0_(x)


@public
def i0e(x: TensorLike, name: str | None = None) -> Tensor:
    """Take i0(x) * exp(-|x|)."""
    return _C_ops.i0e(x)


@public
def i1(x: TensorLike, name: str | None = None) -> Tensor:
    """Apply the modified Bessel function of the first kind and order 1."""
    return _C_ops.i1(x)


@public
def i1e(x: TensorLike, name: str | None = None) -> Tensor:
    """Take i1(x) * exp(-|x|)."""
    return _C_ops.i1e(x)


@public
def imag(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the imaginary part."""
    return _C_ops.imag(x)


@public
def inverse(x: TensorLike, name: str | None = None) -> Tensor:
    """Invert the matrices in the last two axes."""
    return _C_ops.inverse(x)


@public
def is_empty(x: TensorLike, name: str | None = None) -> Tensor:
    """Test whether there are no elements."""
    return _C_ops.is_empty(x)


@public
def isclose(
    x: TensorLike,
    y: TensorLike,
    rtol: TensorLike = 1e-5,
    atol: TensorLike = 1e-8,
    equal_nan: bool = False,
    name: str | None = None,
) -> Tensor:
    """Test |x - y| <= atol + rtol * |y|."""
    return _C_ops.isclose(x, y, rtol, atol, equal_nan)


@public
def isfinite(x: TensorLike, name: str | None = None) -> Tensor:
    """Test for neither NaN nor an infinity."""
    return _C_ops.isfinite(x)


@public
def isinf(x: TensorLike, name: str | None = None) -> Tensor:
    """Test for an infinity."""
    return _C_ops.isinf(x)


@public
def isnan(x: TensorLike, name: str | None = None) -> Tensor:
    """Test for NaN."""
    return _C_ops.isnan(x)


@public
def kron(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the Kronecker product, in which each element of x scales a copy of y."""
    return _C_ops.kron(*operands(x, y))


@public
def less_equal(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test x <= y."""
    return _C_ops.less_equal(*operands(x, y))


@public
def less_equal_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`less_equal`, updating the first argument in place."""
    return _C_ops.less_equal_(*operands_in_place(x, y))


@public
def less_than(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test x < y."""
    return _C_ops.less_than(*operands(x, y))


@public
def less_than_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`less_than`, updating the first argument in place."""
    return _C_ops.less_than_(*operands_in_place(x, y))


@public
def lgamma(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the logarithm of the gamma function's magnitude."""
    return _C_ops.lgamma(x)


@public
def lgamma_(x: TensorLike, name: str | None = None) -> Tensor:
    """`lgamma`, updating the first argument in place."""
    return _C_ops.lgamma_(x)


@public
def log(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the natural logarithm."""
    return _C_ops.log(x)


@public
def log10(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the logarithm to base 10."""
    return _C_ops.log10(x)


@public
def log10_(x: TensorLike, name: str | None = None) -> Tensor:
    """`log10`, updating the first argument in place."""
    return _C_ops.log10_(x)


@public
def log1p(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the natural logarithm of 1 + x."""
    return _C_ops.log1p(x)


@public
def log1p_(x: TensorLike, name: str | None = None) -> Tensor:
    """`log1p`, updating the first argument in place."""
    return _C_ops.log1p_(x)


@public
def log2(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the logarithm to base 2."""
    return _C_ops.log2(x)


@public
def log2_(x: TensorLike, name: str | None = None) -> Tensor:
    """`log2`, updating the first argument in place."""
    return _C_ops.log2_(x)


@public
def log_(x: TensorLike, name: str | None = None) -> Tensor:
    """`log`, updating the first argument in place."""
    return _C_ops.log_(x)


@public
def logical_and(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test that both are nonzero."""
    return _C_ops.logical_and(*operands(x, y))


@public
def logical_and_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`logical_and`, updating the first argument in place."""
    return _C_ops.logical_and_(*operands_in_place(x, y))


@public
def logical_not(x: TensorLike, name: str | None = None) -> Tensor:
    """Test for zero."""
    return _C_ops.logical_not(x)


@public
def logical_not_(x: TensorLike, name: str | None = None) -> Tensor:
    """`logical_not`, updating the first argument in place."""
    return _C_ops.logical_not_(x)


@public
def logical_or(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test that either is nonzero."""
    return _C_ops.logical_or(*operands(x, y))


@public
def logical_or_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`logical_or`, updating the first argument in place."""
    return _C_ops.logical_or_(*operands_in_place(x, y))


@public
def logical_xor(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test that just one is nonzero."""
    return _C_ops.logical_xor(*operands(x, y))


@public
def logical_xor_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`logical_xor`, updating the first argument in place."""
    return _C_ops.logical_xor_(*operands_in_place(x, y))


@public
def logsumexp(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Take the logarithm of the sum of exponentials along axes, without overflow."""
    return _C_ops.logsumexp(x, as_ints(axis), keepdim)


@public
def masked_select(x: TensorLike, mask: TensorLike, name: str | None = None) -> Tensor:
    """List the elements at which the mask holds."""
    return _C_ops.masked_select(x, mask)


@public
def max(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Take the largest element along axes, or NaN."""
    return _C_ops.max(x, as_ints(axis), keepdim)


@public
def maximum(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the larger element, or NaN."""
    return _C_ops.maximum(*operands(x, y))


@public
def min(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Take the smallest element along axes, or NaN."""
    return _C_ops.min(x, as_ints(axis), keepdim)


@public
def minimum(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the smaller element, or NaN."""
    return _C_ops.minimum(*operands(x, y))


@public
def mode(
    x: TensorLike,
    axis: int = -1,
    keepdim: bool = False,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """Take the least of the commonest elements along an axis, and say where it last occurs."""
    return _C_ops.mode(x, axis, keepdim)


@public
def multinomial(
    x: TensorLike,
    num_samples: TensorLike = 1,
    replacement: bool = False,
    name: str | None = None,
) -> Tensor:
    """Draw positions in each row, in proportion to the weights there."""
    return _C_ops.multinomial(x, num_samples, replacement)


@public
def multiplex(inputs: Sequence[TensorLike], index: TensorLike, name: str | None = None) -> Tensor:
    """Take each row from the input that the same row of index names."""
    return _C_ops.multiplex(inputs, index)


@public
def multiply(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Multiply x by y."""
    return _C_ops.multiply(*operands(x, y))


@public
def multiply_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`multiply`, updating the first argument in place."""
    return _C_ops.multiply_(*operands_in_place(x, y))


@public
def mv(x: TensorLike, vec: TensorLike, name: str | None = None) -> Tensor:
    """Multiply a matrix by a vector."""
    return _C_ops.mv(x, vec)


@public
def nextafter(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the float that follows x on the way to y."""
    return _C_ops.nextafter(*operands(x, y))


@public
def not_equal(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test x != y."""
    return _C_ops.not_equal(*operands(x, y))


@public
def not_equal_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`not_equal`, updating the first argument in place."""
    return _C_ops.not_equal_(*operands_in_place(x, y))


@public
def numel(x: TensorLike, name: str | None = None) -> Tensor:
    """Count the elements."""
    return _C_ops.numel(x)


@public
def poisson(x: TensorLike, name: str | None = None) -> Tensor:
    """Draw from the Poisson distributions whose means are in x."""
    return _C_ops.poisson(x)


@public
def real(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the real part."""
    return _C_ops.real(x)


@public
def reciprocal(x: TensorLike, name: str | None = None) -> Tensor:
    """Divide 1 by x."""
    return _C_ops.reciprocal(x)


@public
def reciprocal_(x: TensorLike, name: str | None = None) -> Tensor:
    """`reciprocal`, updating the first argument in place."""
    return _C_ops.reciprocal_(x)


@public
def reduce_as(x: TensorLike, target: TensorLike, name: str | None = None) -> Tensor:
    """Add up the axes along which target would be broadcast to x."""
    return _C_ops.reduce_as(x, target)


@public
def renorm(x: TensorLike, p: float, axis: int, max_norm: float, name: str | None = None) -> Tensor:
    """Scale down the slices along an axis whose norm of order p exceeds max_norm."""
    return _C_ops.renorm(x, p, axis, max_norm)


@public
def renorm_(x: TensorLike, p: float, axis: int, max_norm: float, name: str | None = None) -> Tensor:
    """`renorm`, updating the first argument in place."""
    return _C_ops.renorm_(x, p, axis, max_norm)


@public
def round(x: TensorLike, decimals: int = 0, name: str | None = None) -> Tensor:
    """Round to the nearest, ties to even."""
    return _C_ops.round(x, decimals)


@public
def round_(x: TensorLike, decimals: int = 0, name: str | None = None) -> Tensor:
    """`round`, updating the first argument in place."""
    return _C_ops.round_(x, decimals)


@public
def rsqrt(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the reciprocal of the square root."""
    return _C_ops.rsqrt(x)


@public
def rsqrt_(x: TensorLike, name: str | None = None) -> Tensor:
    """`rsqrt`, updating the first argument in place."""
    return _C_ops.rsqrt_(x)


@public
def scatter_nd_add(
    x: TensorLike,
    index: TensorLike,
    updates: TensorLike,
    name: str | None = None,
) -> Tensor:
    """Add updates to the entries whose leading coordinates are the rows of index."""
    return _C_ops.scatter_nd_add(x, index, updates)


@public
def sigmoid(x: TensorLike, name: str | None = None) -> Tensor:
    """Apply the logistic function."""
    return _C_ops.sigmoid(x)


@public
def sigmoid_(x: TensorLike, name: str | None = None) -> Tensor:
    """`sigmoid`, updating the first argument in place."""
    return _C_ops.sigmoid_(x)


@public
def sign(x: TensorLike, name: str | None = None) -> Tensor:
    """Give -1, 0 or 1."""
    return _C_ops.sign(x)


@public
def sin(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the sine."""
    return _C_ops.sin(x)


@public
def sin_(x: TensorLike, name: str | None = None) -> Tensor:
    """`sin`, updating the first argument in place."""
    return _C_ops.sin_(x)


@public
def sinh(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the hyperbolic sine."""
    return _C_ops.sinh(x)


@public
def sinh_(x: TensorLike, name: str | None = None) -> Tensor:
    """`sinh`, updating the first argument in place."""
    return _C_ops.sinh_(x)


@public
def sqrt(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the square root."""
    return _C_ops.sqrt(x)


@public
def sqrt_(x: TensorLike, name: str | None = None) -> Tensor:
    """`sqrt`, updating the first argument in place."""
    return _C_ops.sqrt_(x)


@public
def square(x: TensorLike, name: str | None = None) -> Tensor:
    """Multiply x by itself."""
    return _C_ops.square(x)


@public
def square_(x: TensorLike, name: str | None = None) -> Tensor:
    """`square`, updating the first argument in place."""
    return _C_ops.square_(x)


@public
def standard_gamma(x: TensorLike, name: str | None = None) -> Tensor:
    """Draw from the gamma distributions of scale 1 whose shapes are in x."""
    return _C_ops.standard_gamma(x)


@public
def stanh(
    x: TensorLike,
    scale_a: float = 0.67,
    scale_b: float = 1.7159,
    name: str | None = None,
) -> Tensor:
    """Take scale_b * tanh(scale_a * x)."""
    return _C_ops.stanh(x, scale_a, scale_b)


@public
def tan(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the tangent."""
    return _C_ops.tan(x)


@public
def tan_(x: TensorLike, name: str | None = None) -> Tensor:
    """`tan`, updating the first argument in place."""
    return _C_ops.tan_(x)


@public
def tanh(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the hyperbolic tangent."""
    return _C_ops.tanh(x)


@public
def tanh_(x: TensorLike, name: str | None = None) -> Tensor:
    """`tanh`, updating the first argument in place."""
    return _C_ops.tanh_(x)


@public
def trace(
    x: TensorLike,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    name: str | None = None,
) -> Tensor:
    """Add up a diagonal of two axes."""
    return _C_ops.trace(x, offset, axis1, axis2)


@public
def tril(x: TensorLike, diagonal: int = 0, name: str | None = None) -> Tensor:
    """Zero the elements above a diagonal of the last two axes."""
    return _C_ops.tril(x, diagonal)


@public
def tril_(x: TensorLike, diagonal: int = 0, name: str | None = None) -> Tensor:
    """`tril`, updating the first argument in place."""
    return _C_ops.tril_(x, diagonal)


@public
def triu(x: TensorLike, diagonal: int = 0, name: str | None = None) -> Tensor:
    """Zero the elements below a diagonal of the last two axes."""
    return _C_ops.triu(x, diagonal)


@public
def triu_(x: TensorLike, diagonal: int = 0, name: str | None = None) -> Tensor:
    """`triu`, updating the first argument in place."""
    return _C_ops.triu_(x, diagonal)


@public
def trunc(input: TensorLike, name: str | None = None) -> Tensor:
    """Round toward zero."""
    return _C_ops.trunc(input)


@public
def trunc_(input: TensorLike, name: str | None = None) -> Tensor:
    """`trunc`, updating the first argument in place."""
    return _C_ops.trunc_(input)
