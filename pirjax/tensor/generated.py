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
    """Take the magnitude.

    Args:
        x: Numbers of any shape. Complex ones give real results.
    """
    return _C_ops.abs(x)


@public
def abs_(x: TensorLike, name: str | None = None) -> Tensor:
    """`abs`, updating x in place.

    Args:
        x: Numbers of any shape. Complex ones give real results.
    """
    return _C_ops.abs_(x)


@public
def acos(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the inverse cosine.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.acos(x)


@public
def acos_(x: TensorLike, name: str | None = None) -> Tensor:
    """`acos`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.acos_(x)


@public
def acosh(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the inverse hyperbolic cosine.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.acosh(x)


@public
def acosh_(x: TensorLike, name: str | None = None) -> Tensor:
    """`acosh`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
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
    """Add beta times input to alpha times the product of two matrices.

    Args:
        input: The term to add, which broadcasts to the shape of the product.
        x: A matrix, [m, k].
        y: A matrix, [k, n].
        beta: The factor for the input.
        alpha: The factor for x @ y.
    """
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
    """`addmm`, updating input in place.

    Args:
        input: The term to add, which broadcasts to the shape of the product.
        x: A matrix, [m, k].
        y: A matrix, [k, n].
        beta: The factor for the input.
        alpha: The factor for x @ y.
    """
    return _C_ops.addmm_(input, x, y, beta, alpha)


@public
def all(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Test that every element along axes is nonzero.

    Args:
        x: A tensor in which anything but 0 counts as true.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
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
    """Test that isclose holds everywhere.

    Args:
        x: The values to test.
        y: The reference values, with the shape and type of x.
        rtol: The difference allowed, as a fraction of |y|.
        atol: The difference allowed on top of that, which matters near 0.
        equal_nan: Whether NaN counts as close to NaN.

    Returns:
        A 0-D bool tensor.
    """
    return _C_ops.allclose(x, y, rtol, atol, equal_nan)


@public
def amax(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Take the largest element along fixed axes, or NaN.

    Args:
        x: Real numbers of any shape.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    return _C_ops.amax(x, as_ints(axis), keepdim)


@public
def amin(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Take the smallest element along fixed axes, or NaN.

    Args:
        x: Real numbers of any shape.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    return _C_ops.amin(x, as_ints(axis), keepdim)


@public
def angle(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the angle to the positive real axis, from -pi to pi.

    Args:
        x: Complex numbers, or floats, which give 0 or pi.
    """
    return _C_ops.angle(x)


@public
def any(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Test that some element along axes is nonzero.

    Args:
        x: A tensor in which anything but 0 counts as true.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    return _C_ops.any(x, as_ints(axis), keepdim)


@public
def as_complex(x: TensorLike, name: str | None = None) -> Tensor:
    """Read the pairs along the last axis as complex numbers.

    Args:
        x: Floats, [..., 2], with each real part before its imaginary part.

    Returns:
        Complex numbers, without the last axis.
    """
    return _C_ops.as_complex(x)


@public
def as_real(x: TensorLike, name: str | None = None) -> Tensor:
    """Put the real and imaginary parts along a new last axis.

    Args:
        x: Complex numbers of any shape.

    Returns:
        Floats, [*x.shape, 2].
    """
    return _C_ops.as_real(x)


@public
def asin(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the inverse sine.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.asin(x)


@public
def asin_(x: TensorLike, name: str | None = None) -> Tensor:
    """`asin`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.asin_(x)


@public
def asinh(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the inverse hyperbolic sine.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.asinh(x)


@public
def asinh_(x: TensorLike, name: str | None = None) -> Tensor:
    """`asinh`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.asinh_(x)


@public
def atan(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the inverse tangent.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.atan(x)


@public
def atan2(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the angle of the point (y, x); integers give float64.

    Args:
        x: The vertical coordinate, a real tensor or number.
        y: The horizontal coordinate, which broadcasts with x.

    Returns:
        Radians, from -pi to pi.
    """
    return _C_ops.atan2(*operands(x, y))


@public
def atan_(x: TensorLike, name: str | None = None) -> Tensor:
    """`atan`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.atan_(x)


@public
def atanh(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the inverse hyperbolic tangent.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.atanh(x)


@public
def atanh_(x: TensorLike, name: str | None = None) -> Tensor:
    """`atanh`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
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
    """Add beta times input to alpha times the products of two batches of matrices.

    Args:
        input: The term to add, which broadcasts to the shape of the product.
        x: Matrices, [batch, m, k].
        y: Matrices, [batch, k, n].
        beta: The factor for the input.
        alpha: The factor for x @ y.
    """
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
    """`baddbmm`, updating input in place.

    Args:
        input: The term to add, which broadcasts to the shape of the product.
        x: Matrices, [batch, m, k].
        y: Matrices, [batch, k, n].
        beta: The factor for the input.
        alpha: The factor for x @ y.
    """
    return _C_ops.baddbmm_(input, x, y, beta, alpha)


@public
def broadcast_tensors(input: Sequence[TensorLike], name: str | None = None) -> list[Tensor]:
    """Broadcast tensors to their common shape.

    Args:
        input: A list of tensors whose shapes broadcast together.

    Returns:
        A list with one tensor for each.
    """
    return _C_ops.broadcast_tensors(input)


@public
def ceil(x: TensorLike, name: str | None = None) -> Tensor:
    """Round up.

    Args:
        x: Real numbers of any shape, whose type the result keeps.
    """
    return _C_ops.ceil(x)


@public
def ceil_(x: TensorLike, name: str | None = None) -> Tensor:
    """`ceil`, updating x in place.

    Args:
        x: Real numbers of any shape, whose type the result keeps.
    """
    return _C_ops.ceil_(x)


@public
def complex(real: TensorLike, imag: TensorLike, name: str | None = None) -> Tensor:
    """Make complex numbers of their real and imaginary parts.

    Args:
        real: The real parts, in float32 or float64.
        imag: The imaginary parts, of the same type. They broadcast with the real parts.

    Returns:
        complex64 from float32, and complex128 from float64.
    """
    return _C_ops.complex(real, imag)


@public
def conj(x: TensorLike, name: str | None = None) -> Tensor:
    """Negate the imaginary part.

    Args:
        x: Numbers of any shape. Real ones stay as they are.
    """
    return _C_ops.conj(x)


@public
def cos(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the cosine.

    Args:
        x: Angles in radians. Integers become float32.
    """
    return _C_ops.cos(x)


@public
def cos_(x: TensorLike, name: str | None = None) -> Tensor:
    """`cos`, updating x in place.

    Args:
        x: Angles in radians. Integers become float32.
    """
    return _C_ops.cos_(x)


@public
def cosh(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the hyperbolic cosine.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.cosh(x)


@public
def cosh_(x: TensorLike, name: str | None = None) -> Tensor:
    """`cosh`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.cosh_(x)


@public
def diag(
    x: TensorLike,
    offset: int = 0,
    padding_value: float = 0,
    name: str | None = None,
) -> Tensor:
    """Put a vector on a diagonal of a new matrix, or take a diagonal of a matrix.

    Args:
        x: A vector or a matrix.
        offset: Which diagonal. 0 is the main one, and positive ones lie above it.
        padding_value: For a vector, what fills the rest of the matrix.

    Returns:
        For a vector of n elements, a square matrix of side n + |offset|. Otherwise a vector.
    """
    return _C_ops.diag(x, offset, padding_value)


@public
def diag_embed(
    input: TensorLike,
    offset: int = 0,
    dim1: int = -2,
    dim2: int = -1,
    name: str | None = None,
) -> Tensor:
    """Put the last axis on a diagonal of two new axes, with zeros elsewhere.

    Args:
        input: The diagonals, [..., n].
        offset: Which diagonal. 0 is the main one, and positive ones lie above it.
        dim1: The axis of the result that counts as the rows.
        dim2: The axis of the result that counts as the columns.

    Returns:
        A tensor with one more axis. dim1 and dim2 have the size n + |offset|.
    """
    return _C_ops.diag_embed(input, offset, dim1, dim2)


@public
def digamma(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the derivative of lgamma.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.digamma(x)


@public
def digamma_(x: TensorLike, name: str | None = None) -> Tensor:
    """`digamma`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.digamma_(x)


@public
def dist(x: TensorLike, y: TensorLike, p: float = 2.0, name: str | None = None) -> Tensor:
    """Take the norm of order p of all the elements of x - y.

    Args:
        x: Floats of any shape.
        y: Floats that broadcast with x.
        p: The order. 0 counts the differences, inf takes the largest and -inf the smallest.

    Returns:
        A 0-D tensor.
    """
    return _C_ops.dist(x, y, p)


@public
def equal_all(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test that the shapes and all elements are equal.

    Args:
        x: A tensor of any shape.
        y: A tensor of the type of x. It is not broadcast.

    Returns:
        A 0-D bool tensor.
    """
    return _C_ops.equal_all(x, y)


@public
def erf(x: TensorLike, name: str | None = None) -> Tensor:
    """Apply the error function.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.erf(x)


@public
def erf_(x: TensorLike, name: str | None = None) -> Tensor:
    """`erf`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.erf_(x)


@public
def erfinv(x: TensorLike, name: str | None = None) -> Tensor:
    """Invert the error function.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.erfinv(x)


@public
def erfinv_(x: TensorLike, name: str | None = None) -> Tensor:
    """`erfinv`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.erfinv_(x)


@public
def exp(x: TensorLike, name: str | None = None) -> Tensor:
    """Raise e to the power x.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.exp(x)


@public
def exp_(x: TensorLike, name: str | None = None) -> Tensor:
    """`exp`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.exp_(x)


@public
def expm1(x: TensorLike, name: str | None = None) -> Tensor:
    """Raise e to the power x and subtract 1.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.expm1(x)


@public
def expm1_(x: TensorLike, name: str | None = None) -> Tensor:
    """`expm1`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.expm1_(x)


@public
def floor(x: TensorLike, name: str | None = None) -> Tensor:
    """Round down.

    Args:
        x: Real numbers of any shape, whose type the result keeps.
    """
    return _C_ops.floor(x)


@public
def floor_(x: TensorLike, name: str | None = None) -> Tensor:
    """`floor`, updating x in place.

    Args:
        x: Real numbers of any shape, whose type the result keeps.
    """
    return _C_ops.floor_(x)


@public
def floor_divide(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Divide and round down.

    Args:
        x: The dividend, a real tensor or number.
        y: The divisor, a real tensor or number that broadcasts with x.
    """
    return _C_ops.floor_divide(*operands(x, y))


@public
def floor_divide_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`floor_divide`, updating x in place.

    Args:
        x: The dividend, a real tensor or number.
        y: The divisor, a real tensor or number that broadcasts with x.
    """
    return _C_ops.floor_divide_(*operands_in_place(x, y))


@public
def fmax(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the larger element, or the one that is not NaN.

    Args:
        x: A real tensor or number.
        y: A real tensor or number, which broadcasts with x.
    """
    return _C_ops.fmax(*operands(x, y))


@public
def fmin(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the smaller element, or the one that is not NaN.

    Args:
        x: A real tensor or number.
        y: A real tensor or number, which broadcasts with x.
    """
    return _C_ops.fmin(*operands(x, y))


@public
def gammaincc(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the regularised upper incomplete gamma function of order x at y.

    Args:
        x: The orders, as positive floats.
        y: The lower limits of the integral, 0 or more. They broadcast with x.
    """
    return _C_ops.gammaincc(x, y)


@public
def gammaincc_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`gammaincc`, updating x in place.

    Args:
        x: The orders, as positive floats.
        y: The lower limits of the integral, 0 or more. They broadcast with x.
    """
    return _C_ops.gammaincc_(x, y)


@public
def gammaln(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the logarithm of the gamma function's magnitude, as lgamma does.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.gammaln(x)


@public
def gammaln_(x: TensorLike, name: str | None = None) -> Tensor:
    """`gammaln`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.gammaln_(x)


@public
def gather_nd(x: TensorLike, index: TensorLike, name: str | None = None) -> Tensor:
    """Take the entries whose leading coordinates are the rows of index.

    Args:
        x: The tensor to read.
        index: Integers, [..., k]. Each row holds positions along the first k axes of x.

    Returns:
        The shape index.shape[:-1] + x.shape[k:].
    """
    return _C_ops.gather_nd(x, index)


@public
def greater_equal(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test x >= y.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    return _C_ops.greater_equal(*operands(x, y))


@public
def greater_equal_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`greater_equal`, updating x in place.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.
    """
    return _C_ops.greater_equal_(*operands_in_place(x, y))


@public
def greater_than(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test x > y.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    return _C_ops.greater_than(*operands(x, y))


@public
def greater_than_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`greater_than`, updating x in place.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.
    """
    return _C_ops.greater_than_(*operands_in_place(x, y))


@public
def heaviside(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Give 1 where x is positive, y where it is 0, and 0 elsewhere.

    Args:
        x: Real numbers, whose signs choose the result.
        y: The result where x is 0, as a number or a tensor that broadcasts with x.
    """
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
    """Count the elements in equal bins from min to max; if these are equal, over all elements.

    Args:
        input: Real numbers of any shape. Those outside the range are not counted.
        bins: The number of bins.
        min: The lower edge of the first bin.
        max: The upper edge of the last bin, which includes it.
        weight: What each element adds to its bin, with the shape of the input. With None, 1.
        density: Scale the result so that its integral over the range is 1.

    Returns:
        One number for each bin, in int64 for plain counts and otherwise as floats.
    """
    return _C_ops.histogram(input, weight, bins, min, max, density)


@public
def i0(x: TensorLike, name: str | None = None) -> Tensor:
    """Apply the modified Bessel function of the first kind and order 0.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.i0(x)


@public
def i0_(x: TensorLike, name: str | None = None) -> Tensor:
    """`i0`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.i0_(x)


@public
def i0e(x: TensorLike, name: str | None = None) -> Tensor:
    """Take i0(x) * exp(-|x|).

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.i0e(x)


@public
def i1(x: TensorLike, name: str | None = None) -> Tensor:
    """Apply the modified Bessel function of the first kind and order 1.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.i1(x)


@public
def i1e(x: TensorLike, name: str | None = None) -> Tensor:
    """Take i1(x) * exp(-|x|).

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.i1e(x)


@public
def imag(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the imaginary part.

    Args:
        x: Complex numbers of any shape.

    Returns:
        float32 from complex64, and float64 from complex128.
    """
    return _C_ops.imag(x)


@public
def inverse(x: TensorLike, name: str | None = None) -> Tensor:
    """Invert the matrices in the last two axes.

    Args:
        x: Square matrices, [..., n, n].
    """
    return _C_ops.inverse(x)


@public
def is_empty(x: TensorLike, name: str | None = None) -> Tensor:
    """Test whether there are no elements.

    Args:
        x: A tensor of any shape and type.

    Returns:
        A 0-D bool tensor.
    """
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
    """Test |x - y| <= atol + rtol * |y|.

    Args:
        x: The values to test.
        y: The reference values, with the shape and type of x.
        rtol: The difference allowed, as a fraction of |y|.
        atol: The difference allowed on top of that, which matters near 0.
        equal_nan: Whether NaN counts as close to NaN.
    """
    return _C_ops.isclose(x, y, rtol, atol, equal_nan)


@public
def isfinite(x: TensorLike, name: str | None = None) -> Tensor:
    """Test for neither NaN nor an infinity.

    Args:
        x: A tensor of any shape and type.

    Returns:
        Bools in the shape of x.
    """
    return _C_ops.isfinite(x)


@public
def isinf(x: TensorLike, name: str | None = None) -> Tensor:
    """Test for an infinity.

    Args:
        x: A tensor of any shape and type.

    Returns:
        Bools in the shape of x.
    """
    return _C_ops.isinf(x)


@public
def isnan(x: TensorLike, name: str | None = None) -> Tensor:
    """Test for NaN.

    Args:
        x: A tensor of any shape and type.

    Returns:
        Bools in the shape of x.
    """
    return _C_ops.isnan(x)


@public
def kron(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the Kronecker product, in which each element of x scales a copy of y.

    Args:
        x: A tensor of any rank.
        y: A tensor of any rank. The one of lower rank gets leading axes of size 1.

    Returns:
        Along each axis, the product of the two sizes.
    """
    return _C_ops.kron(*operands(x, y))


@public
def less_equal(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test x <= y.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    return _C_ops.less_equal(*operands(x, y))


@public
def less_equal_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`less_equal`, updating x in place.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.
    """
    return _C_ops.less_equal_(*operands_in_place(x, y))


@public
def less_than(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test x < y.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    return _C_ops.less_than(*operands(x, y))


@public
def less_than_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`less_than`, updating x in place.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.
    """
    return _C_ops.less_than_(*operands_in_place(x, y))


@public
def lgamma(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the logarithm of the gamma function's magnitude.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.lgamma(x)


@public
def lgamma_(x: TensorLike, name: str | None = None) -> Tensor:
    """`lgamma`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.lgamma_(x)


@public
def log(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the natural logarithm.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.log(x)


@public
def log10(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the logarithm to base 10.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.log10(x)


@public
def log10_(x: TensorLike, name: str | None = None) -> Tensor:
    """`log10`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.log10_(x)


@public
def log1p(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the natural logarithm of 1 + x.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.log1p(x)


@public
def log1p_(x: TensorLike, name: str | None = None) -> Tensor:
    """`log1p`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.log1p_(x)


@public
def log2(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the logarithm to base 2.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.log2(x)


@public
def log2_(x: TensorLike, name: str | None = None) -> Tensor:
    """`log2`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.log2_(x)


@public
def log_(x: TensorLike, name: str | None = None) -> Tensor:
    """`log`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.log_(x)


@public
def logical_and(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test that both are nonzero.

    Args:
        x: A tensor or a number, in which anything but 0 counts as true.
        y: Likewise, of the type of x. It broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    return _C_ops.logical_and(*operands(x, y))


@public
def logical_and_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`logical_and`, updating x in place.

    Args:
        x: A tensor or a number, in which anything but 0 counts as true.
        y: Likewise, of the type of x. It broadcasts with x.
    """
    return _C_ops.logical_and_(*operands_in_place(x, y))


@public
def logical_not(x: TensorLike, name: str | None = None) -> Tensor:
    """Test for zero.

    Args:
        x: A tensor of any shape and type.

    Returns:
        Bools in the shape of x.
    """
    return _C_ops.logical_not(x)


@public
def logical_not_(x: TensorLike, name: str | None = None) -> Tensor:
    """`logical_not`, updating x in place.

    Args:
        x: A tensor of any shape and type.
    """
    return _C_ops.logical_not_(x)


@public
def logical_or(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test that either is nonzero.

    Args:
        x: A tensor or a number, in which anything but 0 counts as true.
        y: Likewise, of the type of x. It broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    return _C_ops.logical_or(*operands(x, y))


@public
def logical_or_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`logical_or`, updating x in place.

    Args:
        x: A tensor or a number, in which anything but 0 counts as true.
        y: Likewise, of the type of x. It broadcasts with x.
    """
    return _C_ops.logical_or_(*operands_in_place(x, y))


@public
def logical_xor(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test that just one is nonzero.

    Args:
        x: A tensor or a number, in which anything but 0 counts as true.
        y: Likewise, of the type of x. It broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    return _C_ops.logical_xor(*operands(x, y))


@public
def logical_xor_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`logical_xor`, updating x in place.

    Args:
        x: A tensor or a number, in which anything but 0 counts as true.
        y: Likewise, of the type of x. It broadcasts with x.
    """
    return _C_ops.logical_xor_(*operands_in_place(x, y))


@public
def logsumexp(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Take the logarithm of the sum of exponentials along axes, without overflow.

    Args:
        x: Real numbers of any shape. Integers become float32.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    return _C_ops.logsumexp(x, as_ints(axis), keepdim)


@public
def masked_select(x: TensorLike, mask: TensorLike, name: str | None = None) -> Tensor:
    """List the elements at which the mask holds.

    Args:
        x: The tensor to read.
        mask: Bools that broadcast with x.

    Returns:
        A vector in row-major order, whose length depends on the mask.
    """
    return _C_ops.masked_select(x, mask)


@public
def max(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Take the largest element along axes, or NaN.

    Args:
        x: Real numbers of any shape.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    return _C_ops.max(x, as_ints(axis), keepdim)


@public
def maximum(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the larger element, or NaN.

    Args:
        x: A real tensor or number.
        y: A real tensor or number, which broadcasts with x.
    """
    return _C_ops.maximum(*operands(x, y))


@public
def min(
    x: TensorLike,
    axis: Ints | None = None,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """Take the smallest element along axes, or NaN.

    Args:
        x: Real numbers of any shape.
        axis: The axis or list of axes to reduce. With None or an empty list, all of them.
        keepdim: Keep the reduced axes in the result, with size 1.
    """
    return _C_ops.min(x, as_ints(axis), keepdim)


@public
def minimum(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the smaller element, or NaN.

    Args:
        x: A real tensor or number.
        y: A real tensor or number, which broadcasts with x.
    """
    return _C_ops.minimum(*operands(x, y))


@public
def mode(
    x: TensorLike,
    axis: int = -1,
    keepdim: bool = False,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """Take the least of the commonest elements along an axis, and say where it last occurs.

    Args:
        x: Real numbers.
        axis: The axis along which equal elements are counted.
        keepdim: Keep that axis in the results, with size 1.

    Returns:
        out: The values.
        indices: Their positions along the axis, in int64.
    """
    return _C_ops.mode(x, axis, keepdim)


@public
def multinomial(
    x: TensorLike,
    num_samples: TensorLike = 1,
    replacement: bool = False,
    name: str | None = None,
) -> Tensor:
    """Draw positions in each row, in proportion to the weights there.

    Args:
        x: Weights, [classes] or [rows, classes]. They must not be negative, and need not sum to 1.
        num_samples: How many positions to draw from each row.
        replacement: Whether a position may be drawn more than once.

    Returns:
        int64 positions, [num_samples] or [rows, num_samples].
    """
    return _C_ops.multinomial(x, num_samples, replacement)


@public
def multiplex(inputs: Sequence[TensorLike], index: TensorLike, name: str | None = None) -> Tensor:
    """Take each row from the input that the same row of index names.

    Args:
        inputs: Tensors of one shape, [rows, ...].
        index: For each row, the position of an input in the list, [rows, 1].
    """
    return _C_ops.multiplex(inputs, index)


@public
def multiply(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Multiply x by y.

    Args:
        x: A tensor or a number.
        y: A tensor or a number, which broadcasts with x. Two tensors must have one type, unless
            both are floats or either is complex.
    """
    return _C_ops.multiply(*operands(x, y))


@public
def multiply_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`multiply`, updating x in place.

    Args:
        x: A tensor or a number.
        y: A tensor or a number, which broadcasts with x. Two tensors must have one type, unless
            both are floats or either is complex.
    """
    return _C_ops.multiply_(*operands_in_place(x, y))


@public
def mv(x: TensorLike, vec: TensorLike, name: str | None = None) -> Tensor:
    """Multiply a matrix by a vector.

    Args:
        x: A matrix, [m, n].
        vec: A vector, [n].

    Returns:
        A vector, [m].
    """
    return _C_ops.mv(x, vec)


@public
def nextafter(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Take the float that follows x on the way to y.

    Args:
        x: The floats to start from.
        y: The floats to step toward, which broadcast with x.
    """
    return _C_ops.nextafter(*operands(x, y))


@public
def not_equal(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """Test x != y.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.

    Returns:
        Bools in the broadcast shape.
    """
    return _C_ops.not_equal(*operands(x, y))


@public
def not_equal_(x: TensorLike, y: TensorLike, name: str | None = None) -> Tensor:
    """`not_equal`, updating x in place.

    Args:
        x: The left side, a tensor or a number.
        y: The right side, a tensor or a number that broadcasts with x.
    """
    return _C_ops.not_equal_(*operands_in_place(x, y))


@public
def numel(x: TensorLike, name: str | None = None) -> Tensor:
    """Count the elements.

    Args:
        x: A tensor of any shape and type.

    Returns:
        A 0-D int64 tensor.
    """
    return _C_ops.numel(x)


@public
def poisson(x: TensorLike, name: str | None = None) -> Tensor:
    """Draw from the Poisson distributions whose means are in x.

    Args:
        x: The means, as floats that are 0 or more.

    Returns:
        Whole numbers, with the shape and type of x.
    """
    return _C_ops.poisson(x)


@public
def real(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the real part.

    Args:
        x: Complex numbers of any shape.

    Returns:
        float32 from complex64, and float64 from complex128.
    """
    return _C_ops.real(x)


@public
def reciprocal(x: TensorLike, name: str | None = None) -> Tensor:
    """Divide 1 by x.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.reciprocal(x)


@public
def reciprocal_(x: TensorLike, name: str | None = None) -> Tensor:
    """`reciprocal`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.reciprocal_(x)


@public
def reduce_as(x: TensorLike, target: TensorLike, name: str | None = None) -> Tensor:
    """Add up the axes along which target would be broadcast to x.

    Args:
        x: The tensor to add up.
        target: A tensor that broadcasts to the shape of x. Its elements are not read.

    Returns:
        Sums in the shape of the target.
    """
    return _C_ops.reduce_as(x, target)


@public
def renorm(x: TensorLike, p: float, axis: int, max_norm: float, name: str | None = None) -> Tensor:
    """Scale down the slices along an axis whose norm of order p exceeds max_norm.

    Args:
        x: Floats, with one slice for each position along the axis.
        p: The order of the norm, which is taken over all the other axes.
        axis: The axis that numbers the slices.
        max_norm: The norm that larger slices are scaled to. The others stay as they are.
    """
    return _C_ops.renorm(x, p, axis, max_norm)


@public
def renorm_(x: TensorLike, p: float, axis: int, max_norm: float, name: str | None = None) -> Tensor:
    """`renorm`, updating x in place.

    Args:
        x: Floats, with one slice for each position along the axis.
        p: The order of the norm, which is taken over all the other axes.
        axis: The axis that numbers the slices.
        max_norm: The norm that larger slices are scaled to. The others stay as they are.
    """
    return _C_ops.renorm_(x, p, axis, max_norm)


@public
def round(x: TensorLike, decimals: int = 0, name: str | None = None) -> Tensor:
    """Round to the nearest, ties to even.

    Args:
        x: Numbers of any shape, whose type the result keeps.
        decimals: How many digits to keep after the point. With -1, round to tens.
    """
    return _C_ops.round(x, decimals)


@public
def round_(x: TensorLike, decimals: int = 0, name: str | None = None) -> Tensor:
    """`round`, updating x in place.

    Args:
        x: Numbers of any shape, whose type the result keeps.
        decimals: How many digits to keep after the point. With -1, round to tens.
    """
    return _C_ops.round_(x, decimals)


@public
def rsqrt(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the reciprocal of the square root.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.rsqrt(x)


@public
def rsqrt_(x: TensorLike, name: str | None = None) -> Tensor:
    """`rsqrt`, updating x in place.

    Args:
        x: Real numbers of any shape. Integers become float32.
    """
    return _C_ops.rsqrt_(x)


@public
def scatter_nd_add(
    x: TensorLike,
    index: TensorLike,
    updates: TensorLike,
    name: str | None = None,
) -> Tensor:
    """Add updates to the entries whose leading coordinates are the rows of index.

    Args:
        x: The tensor to start from.
        index: Integers, [..., k]. Each row holds positions along the first k axes of x.
        updates: What to add, of shape index.shape[:-1] + x.shape[k:]. Repeated rows add up.
    """
    return _C_ops.scatter_nd_add(x, index, updates)


@public
def sigmoid(x: TensorLike, name: str | None = None) -> Tensor:
    """Apply the logistic function.

    Args:
        x: Numbers of any shape. Integers become float32.

    Returns:
        1 / (1 + exp(-x)), with the shape of x.
    """
    return _C_ops.sigmoid(x)


@public
def sigmoid_(x: TensorLike, name: str | None = None) -> Tensor:
    """`sigmoid`, updating x in place.

    Args:
        x: Numbers of any shape. Integers become float32.
    """
    return _C_ops.sigmoid_(x)


@public
def sign(x: TensorLike, name: str | None = None) -> Tensor:
    """Give -1, 0 or 1.

    Args:
        x: Numbers of any shape. A complex one other than 0 gives x / |x|.
    """
    return _C_ops.sign(x)


@public
def sin(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the sine.

    Args:
        x: Angles in radians. Integers become float32.
    """
    return _C_ops.sin(x)


@public
def sin_(x: TensorLike, name: str | None = None) -> Tensor:
    """`sin`, updating x in place.

    Args:
        x: Angles in radians. Integers become float32.
    """
    return _C_ops.sin_(x)


@public
def sinh(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the hyperbolic sine.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.sinh(x)


@public
def sinh_(x: TensorLike, name: str | None = None) -> Tensor:
    """`sinh`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.sinh_(x)


@public
def sqrt(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the square root.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.sqrt(x)


@public
def sqrt_(x: TensorLike, name: str | None = None) -> Tensor:
    """`sqrt`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.sqrt_(x)


@public
def square(x: TensorLike, name: str | None = None) -> Tensor:
    """Multiply x by itself.

    Args:
        x: Numbers of any shape, whose type the result keeps.
    """
    return _C_ops.square(x)


@public
def square_(x: TensorLike, name: str | None = None) -> Tensor:
    """`square`, updating x in place.

    Args:
        x: Numbers of any shape, whose type the result keeps.
    """
    return _C_ops.square_(x)


@public
def standard_gamma(x: TensorLike, name: str | None = None) -> Tensor:
    """Draw from the gamma distributions of scale 1 whose shapes are in x.

    Args:
        x: The shape parameters, as positive floats.
    """
    return _C_ops.standard_gamma(x)


@public
def stanh(
    x: TensorLike,
    scale_a: float = 0.67,
    scale_b: float = 1.7159,
    name: str | None = None,
) -> Tensor:
    """Take scale_b * tanh(scale_a * x).

    Args:
        x: Numbers of any shape. Integers become float32.
        scale_a: The factor for x, inside the tanh.
        scale_b: The factor for the tanh, and so the limit of the result.
    """
    return _C_ops.stanh(x, scale_a, scale_b)


@public
def tan(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the tangent.

    Args:
        x: Angles in radians. Integers become float32.
    """
    return _C_ops.tan(x)


@public
def tan_(x: TensorLike, name: str | None = None) -> Tensor:
    """`tan`, updating x in place.

    Args:
        x: Angles in radians. Integers become float32.
    """
    return _C_ops.tan_(x)


@public
def tanh(x: TensorLike, name: str | None = None) -> Tensor:
    """Take the hyperbolic tangent.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.tanh(x)


@public
def tanh_(x: TensorLike, name: str | None = None) -> Tensor:
    """`tanh`, updating x in place.

    Args:
        x: Real or complex numbers of any shape. Integers become float32.
    """
    return _C_ops.tanh_(x)


@public
def trace(
    x: TensorLike,
    offset: int = 0,
    axis1: int = 0,
    axis2: int = 1,
    name: str | None = None,
) -> Tensor:
    """Add up a diagonal of two axes.

    Args:
        x: A tensor of rank 2 or more.
        offset: Which diagonal. 0 is the main one, and positive ones lie above it.
        axis1: The axis that counts as the rows.
        axis2: The axis that counts as the columns.

    Returns:
        The shape of x without those two axes.
    """
    return _C_ops.trace(x, offset, axis1, axis2)


@public
def tril(x: TensorLike, diagonal: int = 0, name: str | None = None) -> Tensor:
    """Zero the elements above a diagonal of the last two axes.

    Args:
        x: Matrices, [..., rows, columns].
        diagonal: The last diagonal to keep. 0 is the main one, and positive ones lie above it.
    """
    return _C_ops.tril(x, diagonal)


@public
def tril_(x: TensorLike, diagonal: int = 0, name: str | None = None) -> Tensor:
    """`tril`, updating x in place.

    Args:
        x: Matrices, [..., rows, columns].
        diagonal: The last diagonal to keep. 0 is the main one, and positive ones lie above it.
    """
    return _C_ops.tril_(x, diagonal)


@public
def triu(x: TensorLike, diagonal: int = 0, name: str | None = None) -> Tensor:
    """Zero the elements below a diagonal of the last two axes.

    Args:
        x: Matrices, [..., rows, columns].
        diagonal: The last diagonal to keep. 0 is the main one, and positive ones lie above it.
    """
    return _C_ops.triu(x, diagonal)


@public
def triu_(x: TensorLike, diagonal: int = 0, name: str | None = None) -> Tensor:
    """`triu`, updating x in place.

    Args:
        x: Matrices, [..., rows, columns].
        diagonal: The last diagonal to keep. 0 is the main one, and positive ones lie above it.
    """
    return _C_ops.triu_(x, diagonal)


@public
def trunc(input: TensorLike, name: str | None = None) -> Tensor:
    """Round toward zero.

    Args:
        input: Real numbers of any shape, whose type the result keeps.
    """
    return _C_ops.trunc(input)


@public
def trunc_(input: TensorLike, name: str | None = None) -> Tensor:
    """`trunc`, updating input in place.

    Args:
        input: Real numbers of any shape, whose type the result keeps.
    """
    return _C_ops.trunc_(input)
