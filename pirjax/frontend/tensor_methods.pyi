"""Generated from what is attached to Tensor by `make generate`. Do not edit."""

# mypy: disable-error-code="override"

import builtins
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from pirjax.compiler.dtypes import DTypeLike
from pirjax.frontend import Tensor, TensorLike

class TensorMethods:
    T: Tensor
    def __abs__(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def __add__(self, other: Any) -> Tensor: ...
    def __and__(self, other: Any) -> Tensor: ...
    def __div__(self, other: Any) -> Tensor: ...
    def __dlpack__(self, **options: Any) -> Any: ...
    def __dlpack_device__(self: Any) -> Any: ...
    def __eq__(self, other: Any) -> Tensor: ...
    def __floordiv__(self, other: Any) -> Tensor: ...
    def __ge__(self, other: Any) -> Tensor: ...
    def __getitem__(self, index: Any) -> Tensor: ...
    def __gt__(self, other: Any) -> Tensor: ...
    def __invert__(
        self,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def __iter__(self) -> Iterator[Tensor]: ...
    def __le__(self, other: Any) -> Tensor: ...
    def __len__(self) -> builtins.int: ...
    def __lshift__(self, other: Any) -> Tensor: ...
    def __lt__(self, other: Any) -> Tensor: ...
    def __matmul__(self, other: Any) -> Tensor: ...
    def __mod__(self, other: Any) -> Tensor: ...
    def __mul__(self, other: Any) -> Tensor: ...
    def __ne__(self, other: Any) -> Tensor: ...
    def __neg__(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def __or__(self, other: Any) -> Tensor: ...
    def __pos__(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def __pow__(self, other: Any) -> Tensor: ...
    def __radd__(self, other: Any) -> Tensor: ...
    def __rand__(self, other: Any) -> Tensor: ...
    def __rdiv__(self, other: Any) -> Tensor: ...
    def __rfloordiv__(self, other: Any) -> Tensor: ...
    def __rlshift__(self, other: Any) -> Tensor: ...
    def __rmatmul__(self, other: Any) -> Tensor: ...
    def __rmod__(self, other: Any) -> Tensor: ...
    def __rmul__(self, other: Any) -> Tensor: ...
    def __ror__(self, other: Any) -> Tensor: ...
    def __rpow__(self, other: Any) -> Tensor: ...
    def __rrshift__(self, other: Any) -> Tensor: ...
    def __rshift__(self, other: Any) -> Tensor: ...
    def __rsub__(self, other: Any) -> Tensor: ...
    def __rtruediv__(self, other: Any) -> Tensor: ...
    def __rxor__(self, other: Any) -> Tensor: ...
    def __setitem__(self, index: Any, value: TensorLike) -> Tensor: ...
    def __sub__(self, other: Any) -> Tensor: ...
    def __truediv__(self, other: Any) -> Tensor: ...
    def __xor__(self, other: Any) -> Tensor: ...
    def _grad_ivar(self: Any) -> Any: ...
    def _shape_tensor(self) -> Tensor: ...
    def abs(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def abs_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def acos(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def acos_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def acosh(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def acosh_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def add(
        self,
        y: TensorLike,
        name: str | None = ...,
        *,
        alpha: builtins.float = ...,
        **options: Any,
    ) -> Tensor: ...
    def add_(
        self,
        y: TensorLike,
        name: str | None = ...,
        *,
        alpha: builtins.float = ...,
        **options: Any,
    ) -> Tensor: ...
    def addmm(
        self,
        x: TensorLike,
        y: TensorLike,
        beta: builtins.float = ...,
        alpha: builtins.float = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def addmm_(
        self,
        x: TensorLike,
        y: TensorLike,
        beta: builtins.float = ...,
        alpha: builtins.float = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def all(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def allclose(
        self,
        y: TensorLike,
        rtol: TensorLike = ...,
        atol: TensorLike = ...,
        equal_nan: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def amax(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def amin(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def angle(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def any(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def apply(self, func: Callable[[Tensor], Tensor]) -> Tensor: ...
    def apply_(self, func: Callable[[Tensor], Tensor]) -> Tensor: ...
    def argmax(
        self,
        axis: TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        dtype: DTypeLike = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def argmin(
        self,
        axis: TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        dtype: DTypeLike = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def argsort(
        self,
        axis: builtins.int = ...,
        descending: builtins.bool = ...,
        stable: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def argwhere(self) -> Tensor: ...
    def as_complex(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def as_real(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def as_strided(
        self,
        shape: Sequence[builtins.int],
        stride: Sequence[builtins.int],
        offset: builtins.int = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def asin(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def asin_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def asinh(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def asinh_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def astype(self, dtype: DTypeLike) -> Tensor: ...
    def atan(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def atan2(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def atan_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def atanh(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def atanh_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def atleast_1d(self, *inputs: TensorLike, name: str | None = ...) -> Any: ...
    def atleast_2d(self, *inputs: TensorLike, name: str | None = ...) -> Any: ...
    def atleast_3d(self, *inputs: TensorLike, name: str | None = ...) -> Any: ...
    def backward(self, grad_tensor: Any = ..., retain_graph: builtins.bool = ...) -> None: ...
    def baddbmm(
        self,
        x: TensorLike,
        y: TensorLike,
        beta: builtins.float = ...,
        alpha: builtins.float = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def baddbmm_(
        self,
        x: TensorLike,
        y: TensorLike,
        beta: builtins.float = ...,
        alpha: builtins.float = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bernoulli(
        self,
        p: TensorLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bernoulli_(self, p: TensorLike = ..., name: str | None = ...) -> Tensor: ...
    def bfloat16(self) -> Tensor: ...
    def bincount(
        self,
        weights: TensorLike | None = ...,
        minlength: TensorLike = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def binomial(self, prob: TensorLike, name: str | None = ...) -> Tensor: ...
    def bitwise_and(
        self,
        y: TensorLike,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bitwise_and_(
        self,
        y: TensorLike,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bitwise_invert(
        self,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bitwise_invert_(
        self,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bitwise_left_shift(
        self,
        y: TensorLike,
        is_arithmetic: builtins.bool = ...,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bitwise_left_shift_(
        self,
        y: TensorLike,
        is_arithmetic: builtins.bool = ...,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bitwise_not(
        self,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bitwise_not_(
        self,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bitwise_or(
        self,
        y: TensorLike,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bitwise_or_(
        self,
        y: TensorLike,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bitwise_right_shift(
        self,
        y: TensorLike,
        is_arithmetic: builtins.bool = ...,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bitwise_right_shift_(
        self,
        y: TensorLike,
        is_arithmetic: builtins.bool = ...,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bitwise_xor(
        self,
        y: TensorLike,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bitwise_xor_(
        self,
        y: TensorLike,
        out: Tensor | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bmm(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def bool(self) -> Tensor: ...
    def broadcast_to(
        self,
        shape: Sequence[TensorLike] | TensorLike,
        *more: TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def bucketize(
        self,
        sorted_sequence: TensorLike,
        out_int32: builtins.bool = ...,
        right: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def byte(self) -> Tensor: ...
    def cast(self, dtype: DTypeLike) -> Tensor: ...
    def cast_(self, dtype: DTypeLike) -> Tensor: ...
    def cauchy_(
        self,
        loc: TensorLike = ...,
        scale: TensorLike = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def cdist(
        self,
        y: TensorLike,
        p: builtins.float = ...,
        compute_mode: str = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def cdouble(self) -> Tensor: ...
    def ceil(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def ceil_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def cfloat(self) -> Tensor: ...
    def char(self) -> Tensor: ...
    def cholesky(
        self,
        upper: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def cholesky_inverse(self, upper: builtins.bool = ..., name: str | None = ...) -> Tensor: ...
    def cholesky_solve(
        self,
        y: TensorLike,
        upper: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def chunk(
        self,
        chunks: builtins.int,
        axis: TensorLike = ...,
        name: str | None = ...,
        **options: Any,
    ) -> list[Tensor]: ...
    def clamp(
        self,
        min: TensorLike | None = ...,
        max: TensorLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def clamp_(
        self,
        min: TensorLike | None = ...,
        max: TensorLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def clear_grad(self, set_to_zero: builtins.bool = ...) -> None: ...
    def clear_gradient(self, set_to_zero: builtins.bool = ...) -> None: ...
    def clip(
        self,
        min: TensorLike | None = ...,
        max: TensorLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def clip_(
        self,
        min: TensorLike | None = ...,
        max: TensorLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def clone(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def combinations(
        self,
        r: builtins.int = ...,
        with_replacement: builtins.bool = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def complex(self, imag: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def complex128(self) -> Tensor: ...
    def complex64(self) -> Tensor: ...
    def cond(self, p: builtins.float | str | None = ..., name: str | None = ...) -> Tensor: ...
    def conj(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def contiguous(self) -> Tensor: ...
    def copy_(
        self,
        other: Tensor,
        blocking: builtins.bool = ...,
        non_blocking: builtins.bool = ...,
    ) -> Tensor: ...
    def copysign(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def copysign_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def corrcoef(self, rowvar: builtins.bool = ..., name: str | None = ...) -> Tensor: ...
    def cos(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def cos_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def cosh(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def cosh_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def count_nonzero(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def cov(
        self,
        rowvar: builtins.bool = ...,
        ddof: builtins.bool = ...,
        fweights: TensorLike | None = ...,
        aweights: TensorLike | None = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def cpu(self: Any) -> Any: ...
    def crop(
        self,
        shape: Sequence[TensorLike] | TensorLike | None = ...,
        offsets: Sequence[TensorLike] | TensorLike | None = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def cross(
        self,
        y: TensorLike,
        axis: builtins.int | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def cuda(
        self,
        device_id: builtins.int | None = ...,
        blocking: builtins.bool = ...,
    ) -> Tensor: ...
    def cummax(
        self,
        axis: builtins.int | None = ...,
        dtype: DTypeLike = ...,
        name: str | None = ...,
        **options: Any,
    ) -> tuple[Tensor, Tensor]: ...
    def cummin(
        self,
        axis: builtins.int | None = ...,
        dtype: DTypeLike = ...,
        name: str | None = ...,
        **options: Any,
    ) -> tuple[Tensor, Tensor]: ...
    def cumprod(
        self,
        dim: builtins.int | None = ...,
        dtype: DTypeLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def cumprod_(
        self,
        dim: builtins.int | None = ...,
        dtype: DTypeLike | None = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def cumsum(
        self,
        axis: TensorLike | None = ...,
        dtype: DTypeLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def cumsum_(
        self,
        axis: TensorLike | None = ...,
        dtype: DTypeLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def cumulative_trapezoid(
        self,
        x: TensorLike | None = ...,
        dx: TensorLike | None = ...,
        axis: builtins.int = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    data: Tensor
    def deg2rad(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def det(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def detach(self) -> Tensor: ...
    def detach_(self) -> Tensor: ...
    device: Any
    def diag(
        self,
        offset: builtins.int = ...,
        padding_value: builtins.float = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def diag_embed(
        self,
        offset: builtins.int = ...,
        dim1: builtins.int = ...,
        dim2: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def diagflat(
        self,
        offset: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def diagonal(
        self,
        offset: builtins.int = ...,
        axis1: builtins.int = ...,
        axis2: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def diagonal_scatter(
        self,
        y: TensorLike,
        offset: builtins.int = ...,
        axis1: builtins.int = ...,
        axis2: builtins.int = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def diff(
        self,
        n: builtins.int = ...,
        axis: builtins.int = ...,
        prepend: TensorLike | None = ...,
        append: TensorLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def digamma(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def digamma_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def dist(
        self,
        y: TensorLike,
        p: builtins.float = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def div(
        self,
        y: TensorLike,
        name: str | None = ...,
        *,
        rounding_mode: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def div_(
        self,
        y: TensorLike,
        name: str | None = ...,
        *,
        rounding_mode: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def divide(
        self,
        y: TensorLike,
        name: str | None = ...,
        *,
        rounding_mode: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def divide_(
        self,
        y: TensorLike,
        name: str | None = ...,
        *,
        rounding_mode: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def dot(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def double(self) -> Tensor: ...
    def dsplit(self, num_or_indices: Any, name: str | None = ...) -> list[Tensor]: ...
    def eig(self, name: str | None = ..., **options: Any) -> tuple[Tensor, Tensor]: ...
    def eigh(
        self,
        UPLO: str = ...,
        name: str | None = ...,
        **options: Any,
    ) -> tuple[Tensor, Tensor]: ...
    def eigvals(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def eigvalsh(self, UPLO: str = ..., name: str | None = ...) -> Tensor: ...
    def element_size(self) -> builtins.int: ...
    def empty_like(
        self,
        dtype: DTypeLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def eq(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def equal(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def equal_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def equal_all(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def erf(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def erf_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def erfinv(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def erfinv_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def exp(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def exp_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def expand(
        self,
        shape: Sequence[TensorLike] | TensorLike,
        *more: TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def expand_as(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def expm1(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def expm1_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def exponential_(
        self,
        lam: builtins.float = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def fill_(self, value: builtins.complex) -> Tensor: ...
    def fill_diagonal_(
        self,
        value: builtins.float,
        offset: builtins.int = ...,
        wrap: builtins.bool = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def fill_diagonal_tensor(
        self,
        y: TensorLike,
        offset: builtins.int = ...,
        dim1: builtins.int = ...,
        dim2: builtins.int = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def fill_diagonal_tensor_(
        self,
        y: TensorLike,
        offset: builtins.int = ...,
        dim1: builtins.int = ...,
        dim2: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def flatten(
        self,
        start_axis: builtins.int = ...,
        stop_axis: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def flatten_(
        self,
        start_axis: builtins.int = ...,
        stop_axis: builtins.int = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def flip(
        self,
        axis: Sequence[TensorLike] | TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def float(self) -> Tensor: ...
    def float16(self) -> Tensor: ...
    def float32(self) -> Tensor: ...
    def float64(self) -> Tensor: ...
    def floor(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def floor_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def floor_divide(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def floor_divide_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def floor_mod(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def floor_mod_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def fmax(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def fmin(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def frac(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def frac_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def frexp(self, name: str | None = ..., **options: Any) -> tuple[Tensor, Tensor]: ...
    def full_like(
        self,
        fill_value: TensorLike | str,
        dtype: DTypeLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def gammainc(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def gammainc_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def gammaincc(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def gammaincc_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def gammaln(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def gammaln_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def gather(
        self,
        index: TensorLike,
        axis: TensorLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def gather_nd(self, index: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def gcd(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def gcd_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def ge(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def geometric_(self, probs: TensorLike, name: str | None = ...) -> Tensor: ...
    def ger(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def get_device(self: Any) -> Any: ...
    def get_strides(self) -> list[Any]: ...
    def get_tensor(self: Any) -> Any: ...
    grad: Any
    grad_fn: Any
    def gradient(self) -> Any: ...
    def greater(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def greater_equal(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def greater_equal_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def greater_than(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def greater_than_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def gt(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def half(self) -> Tensor: ...
    def heaviside(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def histogram(
        self,
        bins: builtins.int = ...,
        min: builtins.float = ...,
        max: builtins.float = ...,
        weight: TensorLike | None = ...,
        density: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def histogram_bin_edges(
        self,
        bins: builtins.int = ...,
        min: builtins.float = ...,
        max: builtins.float = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def histogramdd(
        self,
        bins: builtins.int | list[builtins.int] | tuple[TensorLike, ...] = ...,
        ranges: Sequence[builtins.float] | None = ...,
        density: builtins.bool = ...,
        weights: TensorLike | None = ...,
        name: str | None = ...,
    ) -> tuple[Tensor, list[Tensor]]: ...
    def householder_product(self, tau: TensorLike, name: str | None = ...) -> Tensor: ...
    def hsplit(self, num_or_indices: Any, name: str | None = ...) -> list[Tensor]: ...
    def hypot(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def hypot_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def i0(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def i0_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def i0e(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def i1(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def i1e(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def imag(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def increment(self, value: builtins.float = ..., name: str | None = ...) -> Tensor: ...
    def index_add(
        self,
        index: TensorLike,
        axis: builtins.int,
        value: TensorLike,
        alpha: builtins.complex = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def index_add_(
        self,
        index: TensorLike,
        axis: builtins.int,
        value: TensorLike,
        alpha: builtins.complex = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def index_fill(
        self,
        index: TensorLike,
        axis: builtins.int,
        value: TensorLike,
        name: str | None = ...,
    ) -> Tensor: ...
    def index_fill_(
        self,
        index: TensorLike,
        axis: builtins.int,
        value: TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def index_put(
        self,
        indices: Sequence[TensorLike],
        value: TensorLike,
        accumulate: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def index_put_(
        self,
        indices: Sequence[TensorLike],
        value: TensorLike,
        accumulate: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def index_sample(self, index: TensorLike) -> Tensor: ...
    def index_select(
        self,
        index: TensorLike,
        axis: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def inner(self, y: TensorLike, name: str | None = ...) -> Tensor: ...
    def int(self) -> Tensor: ...
    def int16(self) -> Tensor: ...
    def int32(self) -> Tensor: ...
    def int64(self) -> Tensor: ...
    def int8(self) -> Tensor: ...
    def inv(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def inverse(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def is_complex(self, **options: Any) -> builtins.bool: ...
    def is_contiguous(self) -> builtins.bool: ...
    is_cuda: Any
    def is_dense(self: Any) -> Any: ...
    def is_dist(self: Any) -> Any: ...
    def is_empty(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def is_floating_point(self, **options: Any) -> builtins.bool: ...
    def is_integer(self) -> builtins.bool: ...
    def is_same_shape(self, y: Tensor) -> builtins.bool: ...
    def is_sparse(self: Any) -> Any: ...
    def isclose(
        self,
        y: TensorLike,
        rtol: TensorLike = ...,
        atol: TensorLike = ...,
        equal_nan: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def isfinite(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def isin(
        self,
        test_x: TensorLike,
        assume_unique: builtins.bool = ...,
        invert: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def isinf(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def isnan(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def isneginf(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def isposinf(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def isreal(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def istft(
        self,
        n_fft: builtins.int,
        hop_length: builtins.int | None = ...,
        win_length: builtins.int | None = ...,
        window: TensorLike | None = ...,
        center: builtins.bool = ...,
        normalized: builtins.bool = ...,
        onesided: builtins.bool = ...,
        length: builtins.int | None = ...,
        return_complex: builtins.bool = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    itemsize: builtins.int
    def kron(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def kthvalue(
        self,
        k: builtins.int,
        axis: builtins.int | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> tuple[Tensor, Tensor]: ...
    def lcm(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def lcm_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def ldexp(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def ldexp_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def le(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def lerp(
        self,
        y: TensorLike,
        weight: TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def lerp_(
        self,
        y: TensorLike,
        weight: TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def less(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def less_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def less_equal(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def less_equal_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def less_than(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def less_than_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def lgamma(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def lgamma_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def log(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def log10(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def log10_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def log1p(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def log1p_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def log2(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def log2_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def log_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def log_normal_(
        self,
        mean: builtins.float = ...,
        std: builtins.float = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def logaddexp(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def logcumsumexp(
        self,
        axis: builtins.int | None = ...,
        dtype: DTypeLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def logical_and(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def logical_and_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def logical_not(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def logical_not_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def logical_or(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def logical_or_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def logical_xor(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def logical_xor_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def logit(
        self,
        eps: builtins.float | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def logit_(
        self,
        eps: builtins.float | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def logsumexp(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def long(self) -> Tensor: ...
    def lstsq(
        self,
        y: TensorLike,
        rcond: TensorLike | None = ...,
        driver: str | None = ...,
        name: str | None = ...,
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]: ...
    def lt(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def lu(
        self,
        pivot: builtins.bool = ...,
        get_infos: builtins.bool = ...,
        name: str | None = ...,
    ) -> tuple[Tensor, ...]: ...
    def lu_solve(
        self,
        lu: TensorLike,
        pivots: TensorLike,
        trans: str = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def lu_unpack(
        self,
        y: TensorLike,
        unpack_ludata: builtins.bool = ...,
        unpack_pivots: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> tuple[Tensor, Tensor, Tensor]: ...
    mT: Tensor
    def masked_fill(
        self,
        mask: TensorLike,
        value: TensorLike,
        name: str | None = ...,
    ) -> Tensor: ...
    def masked_fill_(
        self,
        mask: TensorLike,
        value: TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def masked_scatter(
        self,
        mask: TensorLike,
        value: TensorLike,
        name: str | None = ...,
    ) -> Tensor: ...
    def masked_scatter_(
        self,
        mask: TensorLike,
        value: TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def masked_select(self, mask: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def matmul(
        self,
        y: TensorLike,
        transpose_x: builtins.bool = ...,
        transpose_y: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def matrix_exp(self, name: str | None = ...) -> Tensor: ...
    def matrix_norm(
        self,
        p: builtins.float | str = ...,
        axis: Sequence[builtins.int] = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def matrix_power(self, n: builtins.int, name: str | None = ..., **options: Any) -> Tensor: ...
    def matrix_rank(
        self,
        tol: TensorLike | None = ...,
        hermitian: builtins.bool = ...,
        atol: TensorLike | None = ...,
        rtol: TensorLike | None = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def matrix_transpose(self, name: str | None = ...) -> Tensor: ...
    def max(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def maximum(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def mean(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        *,
        dtype: DTypeLike | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def median(
        self,
        axis: builtins.int | None = ...,
        keepdim: builtins.bool = ...,
        mode: str = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Any: ...
    def min(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def minimum(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def mm(self, mat2: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def mod(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def mod_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def mode(
        self,
        axis: builtins.int = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> tuple[Tensor, Tensor]: ...
    def moveaxis(
        self,
        source: Sequence[TensorLike] | TensorLike,
        destination: Sequence[TensorLike] | TensorLike,
        name: str | None = ...,
    ) -> Tensor: ...
    def msort(self, **options: Any) -> Tensor: ...
    def mul(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def mul_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def multigammaln(self, p: builtins.int, name: str | None = ..., **options: Any) -> Tensor: ...
    def multigammaln_(self, p: builtins.int, name: str | None = ..., **options: Any) -> Tensor: ...
    def multinomial(
        self,
        num_samples: TensorLike = ...,
        replacement: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def multiply(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def multiply_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def mv(self, vec: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def nan_to_num(
        self,
        nan: TensorLike = ...,
        posinf: TensorLike | None = ...,
        neginf: TensorLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def nan_to_num_(
        self,
        nan: TensorLike = ...,
        posinf: TensorLike | None = ...,
        neginf: TensorLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def nanmean(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def nanmedian(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        mode: str = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Any: ...
    def nanquantile(
        self,
        q: Sequence[builtins.float] | TensorLike,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        interpolation: str = ...,
        **options: Any,
    ) -> Tensor: ...
    def nansum(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        dtype: DTypeLike | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def narrow(self, dim: builtins.int, start: Any, length: Any) -> Tensor: ...
    def ndimension(self: Any) -> Any: ...
    def ne(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def neg(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def neg_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def negative(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def new_empty(
        self,
        size: Sequence[TensorLike] | TensorLike,
        *more: TensorLike,
        **options: Any,
    ) -> Tensor: ...
    def new_full(
        self,
        size: Sequence[TensorLike] | TensorLike,
        fill_value: TensorLike,
        **options: Any,
    ) -> Tensor: ...
    def new_ones(
        self,
        size: Sequence[TensorLike] | TensorLike,
        *more: TensorLike,
        **options: Any,
    ) -> Tensor: ...
    def new_zeros(
        self,
        size: Sequence[TensorLike] | TensorLike,
        *more: TensorLike,
        **options: Any,
    ) -> Tensor: ...
    def nextafter(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def nonzero(self, as_tuple: builtins.bool = ..., **options: Any) -> Any: ...
    def norm(
        self,
        p: builtins.float | str | None = ...,
        axis: builtins.int | Sequence[builtins.int] | None = ...,
        keepdim: builtins.bool = ...,
        out: Tensor | None = ...,
        dtype: DTypeLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def normal_(
        self,
        mean: builtins.complex = ...,
        std: builtins.float = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def not_equal(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def not_equal_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def numel(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def ones_like(
        self,
        dtype: DTypeLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def ormqr(
        self,
        tau: TensorLike,
        y: TensorLike,
        left: builtins.bool = ...,
        transpose: builtins.bool = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def outer(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def pca_lowrank(
        self,
        q: builtins.int | None = ...,
        center: builtins.bool = ...,
        niter: builtins.int = ...,
        name: str | None = ...,
    ) -> tuple[Tensor, Tensor, Tensor]: ...
    def pdist(self, p: builtins.float = ..., name: str | None = ...) -> Tensor: ...
    def permute(
        self,
        dims: Sequence[builtins.int] | builtins.int,
        *more: builtins.int,
    ) -> Tensor: ...
    def pinv(
        self,
        rcond: TensorLike = ...,
        hermitian: builtins.bool = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def poisson(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def polar(self, angle: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def polygamma(self, n: builtins.int, name: str | None = ..., **options: Any) -> Tensor: ...
    def polygamma_(self, n: builtins.int, name: str | None = ..., **options: Any) -> Tensor: ...
    def positive(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def pow(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def pow_(self, y: builtins.float, name: str | None = ..., **options: Any) -> Tensor: ...
    def prod(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        dtype: DTypeLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def put_along_axis(
        self,
        indices: TensorLike,
        values: TensorLike,
        axis: builtins.int,
        reduce: str = ...,
        include_self: builtins.bool = ...,
        broadcast: builtins.bool = ...,
    ) -> Tensor: ...
    def put_along_axis_(
        self,
        indices: TensorLike,
        values: TensorLike,
        axis: builtins.int,
        reduce: str = ...,
        include_self: builtins.bool = ...,
        broadcast: builtins.bool = ...,
        **options: Any,
    ) -> Tensor: ...
    def qr(self, mode: str = ..., name: str | None = ...) -> Tensor | tuple[Tensor, Tensor]: ...
    def quantile(
        self,
        q: Sequence[builtins.float] | TensorLike,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        keepdim: builtins.bool = ...,
        interpolation: str = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def rad2deg(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def rand_like(
        self,
        name: str | None = ...,
        *,
        dtype: DTypeLike | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def randint_like(
        self,
        low: builtins.int = ...,
        high: builtins.int | None = ...,
        dtype: DTypeLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def randn_like(
        self,
        dtype: DTypeLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def random_(
        self,
        from_: builtins.int = ...,
        to: builtins.int | None = ...,
        *,
        generator: Any = ...,
        **options: Any,
    ) -> Tensor: ...
    def rank(self) -> Tensor: ...
    def ravel(self) -> Tensor: ...
    def real(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def reciprocal(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def reciprocal_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def reduce_as(self, target: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def register_hook(self, hook: Any) -> Any: ...
    def remainder(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def remainder_(self, y: TensorLike, name: str | None = ..., **options: Any) -> Tensor: ...
    def renorm(
        self,
        p: builtins.float,
        axis: builtins.int,
        max_norm: builtins.float,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def renorm_(
        self,
        p: builtins.float,
        axis: builtins.int,
        max_norm: builtins.float,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def repeat(self, repeats: Sequence[TensorLike] | TensorLike, *more: TensorLike) -> Tensor: ...
    def repeat_interleave(
        self,
        repeats: TensorLike,
        axis: builtins.int | None = ...,
        name: str | None = ...,
        *,
        output_size: builtins.int | None = ...,
        **options: Any,
    ) -> Tensor: ...
    requires_grad: Any
    def requires_grad_(self, requires_grad: builtins.bool = ...) -> Tensor: ...
    def reshape(
        self,
        shape: Sequence[TensorLike] | TensorLike,
        *more: TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def reshape_(
        self,
        shape: Sequence[TensorLike] | TensorLike,
        name: str | None = ...,
    ) -> Tensor: ...
    def resize_(
        self,
        shape: Sequence[builtins.int],
        fill_zero: builtins.bool = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def retain_grads(self) -> None: ...
    def reverse(
        self,
        axis: Sequence[TensorLike] | TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def roll(
        self,
        shifts: Sequence[TensorLike] | TensorLike,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def rot90(
        self,
        k: builtins.int = ...,
        axes: Sequence[builtins.int] = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def round(
        self,
        decimals: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def round_(
        self,
        decimals: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def rsqrt(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def rsqrt_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def scale(
        self,
        scale: TensorLike = ...,
        bias: builtins.float = ...,
        bias_after_scale: builtins.bool = ...,
        act: str | None = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def scale_(
        self,
        scale: TensorLike = ...,
        bias: builtins.float = ...,
        bias_after_scale: builtins.bool = ...,
        act: str | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def scatter(
        self,
        index: TensorLike,
        updates: TensorLike,
        overwrite: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def scatter_(
        self,
        index: TensorLike,
        updates: TensorLike,
        overwrite: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def scatter_add(self, dim: builtins.int, index: TensorLike, src: TensorLike) -> Tensor: ...
    def scatter_add_(
        self,
        dim: builtins.int,
        index: TensorLike,
        src: TensorLike,
        **options: Any,
    ) -> Tensor: ...
    def scatter_nd(
        self,
        updates: TensorLike,
        shape: Sequence[TensorLike] | TensorLike,
        name: str | None = ...,
    ) -> Tensor: ...
    def scatter_nd_add(
        self,
        index: TensorLike,
        updates: TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def scatter_reduce(
        self,
        dim: builtins.int,
        index: TensorLike,
        src: TensorLike,
        reduce: str,
        *,
        include_self: builtins.bool = ...,
    ) -> Tensor: ...
    def searchsorted(
        self,
        values: TensorLike,
        out_int32: builtins.bool = ...,
        right: builtins.bool = ...,
        name: str | None = ...,
        *,
        side: str | None = ...,
        sorter: TensorLike | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def select_scatter(
        self,
        values: TensorLike,
        axis: builtins.int,
        index: Any,
        name: str | None = ...,
    ) -> Tensor: ...
    def set_(
        self,
        source: Tensor | None = ...,
        shape: Sequence[builtins.int] | None = ...,
        stride: Sequence[builtins.int] | None = ...,
        offset: builtins.int = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def set_value(self, value: Any) -> None: ...
    def sgn(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def shard_index(
        self,
        index_num: builtins.int,
        nshards: builtins.int,
        shard_id: builtins.int,
        ignore_value: builtins.int = ...,
    ) -> Tensor: ...
    def short(self) -> Tensor: ...
    def sigmoid(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def sigmoid_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def sign(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def signbit(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def sin(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def sin_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def sinc(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def sinc_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def sinh(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def sinh_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def slice(
        self,
        axes: Sequence[builtins.int],
        starts: Sequence[TensorLike] | TensorLike,
        ends: Sequence[TensorLike] | TensorLike,
    ) -> Tensor: ...
    def slice_scatter(
        self,
        value: TensorLike,
        axes: Sequence[builtins.int],
        starts: Sequence[TensorLike] | TensorLike,
        ends: Sequence[TensorLike] | TensorLike,
        strides: Sequence[TensorLike] | TensorLike,
        name: str | None = ...,
    ) -> Tensor: ...
    def slogdet(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def softmax(
        self,
        dim: builtins.int | None = ...,
        dtype: DTypeLike | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def solve(
        self,
        y: TensorLike,
        left: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def sort(
        self,
        axis: builtins.int = ...,
        descending: builtins.bool = ...,
        stable: builtins.bool = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def split(
        self,
        num_or_sections: Any,
        axis: TensorLike = ...,
        name: str | None = ...,
    ) -> list[Tensor]: ...
    def split_with_sizes(
        self,
        split_sizes: Sequence[builtins.int],
        dim: builtins.int = ...,
    ) -> list[Tensor]: ...
    def sqrt(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def sqrt_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def square(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def square_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def squeeze(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def squeeze_(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def standard_gamma(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def stanh(
        self,
        scale_a: builtins.float = ...,
        scale_b: builtins.float = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def std(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        unbiased: builtins.bool | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def stft(
        self,
        n_fft: builtins.int,
        hop_length: builtins.int | None = ...,
        win_length: builtins.int | None = ...,
        window: TensorLike | None = ...,
        center: builtins.bool = ...,
        pad_mode: str = ...,
        normalized: builtins.bool = ...,
        onesided: builtins.bool | None = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def stride(self, dim: builtins.int | None = ...) -> Any: ...
    def strided_slice(
        self,
        axes: Sequence[builtins.int],
        starts: Sequence[TensorLike] | TensorLike,
        ends: Sequence[TensorLike] | TensorLike,
        strides: Sequence[TensorLike] | TensorLike,
        name: str | None = ...,
    ) -> Tensor: ...
    strides: list[Any]
    def sub(
        self,
        y: TensorLike,
        name: str | None = ...,
        *,
        alpha: builtins.float = ...,
        **options: Any,
    ) -> Tensor: ...
    def sub_(
        self,
        y: TensorLike,
        name: str | None = ...,
        *,
        alpha: builtins.float = ...,
        **options: Any,
    ) -> Tensor: ...
    def subtract(
        self,
        y: TensorLike,
        name: str | None = ...,
        *,
        alpha: builtins.float = ...,
        **options: Any,
    ) -> Tensor: ...
    def subtract_(
        self,
        y: TensorLike,
        name: str | None = ...,
        *,
        alpha: builtins.float = ...,
        **options: Any,
    ) -> Tensor: ...
    def sum(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        dtype: DTypeLike | builtins.bool | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def svd(
        self,
        full_matrices: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> tuple[Tensor, Tensor, Tensor]: ...
    def svd_lowrank(
        self,
        q: builtins.int | None = ...,
        niter: builtins.int = ...,
        M: TensorLike | None = ...,
        name: str | None = ...,
    ) -> tuple[Tensor, Tensor, Tensor]: ...
    def svdvals(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def swapaxes(
        self,
        perm: Sequence[builtins.int] | builtins.int | None = ...,
        dim1: builtins.int | None = ...,
        *,
        dim0: builtins.int | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def swapdims(
        self,
        perm: Sequence[builtins.int] | builtins.int | None = ...,
        dim1: builtins.int | None = ...,
        *,
        dim0: builtins.int | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def t(self, name: str | None = ...) -> Tensor: ...
    def t_(self, name: str | None = ...) -> Tensor: ...
    def take(
        self,
        index: TensorLike,
        mode: str = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def take_along_axis(
        self,
        indices: TensorLike,
        axis: builtins.int,
        broadcast: builtins.bool = ...,
        **options: Any,
    ) -> Tensor: ...
    def take_along_dim(
        self,
        indices: TensorLike,
        axis: builtins.int,
        broadcast: builtins.bool = ...,
        **options: Any,
    ) -> Tensor: ...
    def tan(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def tan_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def tanh(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def tanh_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def tensor_split(
        self,
        num_or_indices: Any,
        axis: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> list[Tensor]: ...
    def tensordot(
        self,
        y: TensorLike,
        axes: builtins.int | Sequence[Any] | Tensor = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def tile(
        self,
        repeat_times: Sequence[TensorLike] | TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def to(
        self,
        *args: Any,
        device: Any = ...,
        dtype: DTypeLike | None = ...,
        other: Tensor | None = ...,
        blocking: builtins.bool | None = ...,
        non_blocking: builtins.bool = ...,
        copy: builtins.bool = ...,
    ) -> Tensor: ...
    def topk(
        self,
        k: TensorLike,
        axis: builtins.int | None = ...,
        largest: builtins.bool = ...,
        sorted: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Any: ...
    def trace(
        self,
        offset: builtins.int = ...,
        axis1: builtins.int = ...,
        axis2: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def transpose(
        self,
        perm: Sequence[builtins.int] | builtins.int | None = ...,
        dim1: builtins.int | None = ...,
        *,
        dim0: builtins.int | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def transpose_(self, perm: Sequence[builtins.int], name: str | None = ...) -> Tensor: ...
    def trapezoid(
        self,
        x: TensorLike | None = ...,
        dx: TensorLike | None = ...,
        axis: builtins.int = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def triangular_solve(
        self,
        y: TensorLike,
        upper: builtins.bool = ...,
        transpose: builtins.bool = ...,
        unitriangular: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def tril(
        self,
        diagonal: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def tril_(
        self,
        diagonal: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def triu(
        self,
        diagonal: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def triu_(
        self,
        diagonal: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def true_divide(
        self,
        y: TensorLike,
        name: str | None = ...,
        *,
        rounding_mode: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def trunc(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def trunc_(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def type_as(self, other: Tensor) -> Tensor: ...
    def uint8(self) -> Tensor: ...
    def unbind(self, axis: builtins.int = ..., **options: Any) -> list[Tensor]: ...
    def unflatten(
        self,
        axis: builtins.int,
        shape: Sequence[TensorLike] | TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def unfold(
        self,
        axis: builtins.int,
        size: builtins.int,
        step: builtins.int,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def uniform_(
        self,
        min: TensorLike = ...,
        max: TensorLike = ...,
        seed: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def unique(
        self,
        return_index: builtins.bool = ...,
        return_inverse: builtins.bool = ...,
        return_counts: builtins.bool = ...,
        axis: builtins.int | None = ...,
        dtype: DTypeLike = ...,
        sorted: builtins.bool = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Any: ...
    def unique_consecutive(
        self,
        return_inverse: builtins.bool = ...,
        return_counts: builtins.bool = ...,
        axis: builtins.int | None = ...,
        dtype: DTypeLike = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Any: ...
    def unsqueeze(
        self,
        axis: Sequence[TensorLike] | TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def unsqueeze_(
        self,
        axis: Sequence[TensorLike] | TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def unstack(self, axis: builtins.int = ..., num: builtins.int | None = ...) -> list[Tensor]: ...
    def value(self: Any) -> Any: ...
    def vander(
        self,
        n: builtins.int | None = ...,
        increasing: builtins.bool = ...,
        name: str | None = ...,
    ) -> Tensor: ...
    def var(
        self,
        axis: Sequence[TensorLike] | TensorLike | None = ...,
        unbiased: builtins.bool | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        *,
        correction: builtins.float = ...,
        **options: Any,
    ) -> Tensor: ...
    def vecdot(
        self,
        y: TensorLike,
        axis: builtins.int = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def vector_norm(
        self,
        p: builtins.float | str = ...,
        axis: builtins.int | Sequence[builtins.int] | None = ...,
        keepdim: builtins.bool = ...,
        name: str | None = ...,
        *,
        dtype: DTypeLike | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def view(
        self,
        shape_or_dtype: Any,
        *more: TensorLike,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
    def view_as(self, other: TensorLike, name: str | None = ...) -> Tensor: ...
    def view_as_complex(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def view_as_real(self, name: str | None = ..., **options: Any) -> Tensor: ...
    def vsplit(self, num_or_indices: Any, name: str | None = ...) -> list[Tensor]: ...
    def where(
        self,
        x: TensorLike | None = ...,
        y: TensorLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Any: ...
    def where_(self, x: Tensor, y: Tensor, name: str | None = ...) -> Tensor: ...
    def zero_(self: Any) -> Any: ...
    def zeros_like(
        self,
        dtype: DTypeLike | None = ...,
        name: str | None = ...,
        **options: Any,
    ) -> Tensor: ...
