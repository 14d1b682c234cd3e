"""Special functions, statistics, linear algebra and signals."""

import numpy as np

from tests.oracle.legacy.case import Constant, case, f32, i32, i64, known, real, unit

X, Y, SQUARE, TALL = real(2, 3), real(2, 3, low=-3), real(3, 3), real(4, 3)
CUBE, SIGNAL = real(2, 3, 4), real(2, 12)
COMPLEX = np.complex64(X + 1j * Y)
DEFINITE = SQUARE @ SQUARE.T + np.eye(3, dtype=np.float32)
TRIANGLE = np.linalg.cholesky(DEFINITE)
DIAGONAL = np.diag(f32(1, 2, 4))
"""Its eigenvectors and singular vectors have no signs to disagree on."""
GAPPED = np.where(CUBE > 1, np.float32("nan"), CUBE)
TIED, BITS = f32(1, 2, 2, 3, 3, 3, 0, 0).reshape(2, 4), i32(-16, 5, 64)
PIVOTS = i32(2, 3, 3)


def axes(*values):
    return [Constant(i64(value)) for value in values]


CASES = [
    *(case(op, X=COMPLEX) for op in ("angle", "conj", "real", "imag", "as_real")),
    case("as_complex", X=real(3, 2)),
    case("complex", X=X, Y=Y),
    *(case(f"{op} out", x=X) for op in ("i0", "i0e", "i1", "i1e")),
    case("rint out", x=f32(-1.5, 0.5, 1.2, 2.5)),
    case("gammaln out", x=unit(2, 3)),
    case("polygamma out", x=unit(2, 3), n=2),
    case("gammaincc out", x=unit(3), y=unit(3)[::-1] * 3),
    *(case(f"{op} out", x=X, y=Y) for op in ("copysign", "nextafter", "trunc_divide", "swiglu")),
    case("swiglu out", x=CUBE),
    case("bitwise_left_shift out", x=BITS, y=i32(1, 2, 3), is_arithmetic=True),
    case("bitwise_right_shift out", x=BITS, y=i32(1, 2, 3)),
    case("bitwise_right_shift out", x=BITS, y=i32(1, 2, 3), is_arithmetic=False),
    case("masked_fill out", x=X, mask=Y > 0, value=f32(7)),
    case("rrelu Out Noise~", X=X, lower=0.1, upper=0.5, is_test=True),
    *(
        case(op, X=x).in_paddle2()
        for op in ("isinf", "isnan")
        for x in (X, f32(1, np.inf), f32(np.nan, 1))
    ),
    case("isfinite", X=X).gives(np.array([True])),
    case("isfinite", X=f32(1, np.inf)).gives(np.array([False])),
    # Statistics
    *(case(f"{op} out indices", x=CUBE) for op in ("cummax", "cummin")),
    *(case(f"{op} out indices", x=CUBE, axis=1, dtype=2) for op in ("cummax", "cummin")),
    case("logcumsumexp", X=X),
    case("logcumsumexp", X=X, axis=0, reverse=True, exclusive=False, flatten=False),
    case("mode Out Indices", X=TIED),
    case("mode Out Indices", X=TIED.T, axis=0, keepdim=True),
    *(case(f"{op} out", x=CUBE) for op in ("std", "var", "variance")),
    *(
        case(f"{op} out", x=CUBE, axis=[1], keepdim=True, unbiased=False, correction=0.0)
        for op in ("std", "var")
    ),
    case("variance out", x=CUBE, axis=[0, 2], keepdim=True),
    case("median out medians~", x=CUBE, axis=[2], keepdim=False, mode="min"),
    case("median out medians~", x=CUBE, AxisTensor=Constant(i64(2))),
    case("median out medians~", x=CUBE, AxisTensorList=axes(1)),
    case("nanmedian Out MedianIndex~", X=GAPPED, axis=[1, 2], keepdim=False, mode="min"),
    case("nanmedian Out MedianIndex~", X=GAPPED).in_paddle2(),
    case("nansum out", x=GAPPED, axis=[1], keepdim=True, dtype=6),
    case("nansum out", x=GAPPED, AxisTensor=Constant(i64(0, 2))),
    case("nansum out", x=GAPPED, AxisTensorList=axes(0, 1)),
    *(
        row
        for op, pick in (("max_with_index", np.max), ("min_with_index", np.min))
        for best, where in [(pick(X, 1), (pick(X, 1, keepdims=True) == X).argmax(1))]
        for row in (
            case(f"{op} values indices", x=X, dim=1, flatten=False).gives(best, where),
            case(f"{op} values indices", x=X, DimTensor=known(-1), keepdim=True).gives(
                best[:, None], where[:, None]
            ),
        )
    ),
    case("reduce_as out", x=CUBE, target=real(3, 1)),
    case("renorm", X=CUBE, p=2.0, axis=1, max_norm=3.0),
    case("bincount", X=i64(1, 3, 1), minlength=6),
    case("bincount", X=i64(1, 3, 1), Weights=real(3)),
    case("histogram", X=CUBE, bins=4, min=-1, max=2).in_paddle2(),
    case("histogram", X=CUBE, Weight=unit(2, 3, 4), bins=3, density=True),
    case("segment_pool Out SummedIds~", X=TALL, SegmentIds=i32(0, 0, 1, 3), pooltype="MEAN"),
    # Products
    case("cross", X=X, Y=Y),
    case("cross", X=SQUARE, Y=DEFINITE, dim=1).grad("X Y", Out=unit(3, 3)),
    case("cross", X=SQUARE, Y=DEFINITE, dim=1),
    case("kron", X=X, Y=TALL),
    case("multi_dot", X=[X, SQUARE, TALL.T]),
    case("baddbmm", Input=real(2, 3, 3), X=CUBE, Y=real(2, 4, 3), Alpha=2.0, Beta=0.5),
    case("linear_v2 out", input=X, weight=TALL, bias=real(4), transpose_weight=True),
    case("bilinear_tensor_product", X=X, Y=real(2, 4), Weight=CUBE, Bias=real(1, 2)),
    # Linear algebra
    case("cholesky", X=DEFINITE),
    case("cholesky", X=DEFINITE, upper=True),
    case("cholesky_solve", X=X.T, Y=TRIANGLE.T, upper=True),
    case("solve", X=DEFINITE, Y=X.T),
    case("triangular_solve", X=TRIANGLE.T, Y=X.T),
    case("triangular_solve", X=TRIANGLE, Y=X.T, upper=False, transpose=True, unitriangular=True),
    case("lu Out Pivots Infos", X=SQUARE, pivots=True),
    case("lu_unpack Pmat L U", X=SQUARE, Pivots=PIVOTS, unpack_ludata=True, unpack_pivots=True),
    case("lu_solve out", b=X.T, lu=DEFINITE, pivots=PIVOTS, trans="T"),
    case(
        "lstsq Solution Residuals~ Rank SingularValues",
        X=TALL,
        Y=real(4, 2),
        rcond=1e-6,
        driver="gelsd",
    ),
    case("qr Q R", X=TALL),
    case("qr Q~ R", X=TALL, mode="complete"),
    case("svd U S VH", X=DIAGONAL[::-1, ::-1], full_matrices=True),
    case("svdvals s", x=TALL),
    case("eig Eigenvalues Eigenvectors", X=DIAGONAL),
    case("eigvals", X=DIAGONAL),
    case("eigh Eigenvalues Eigenvectors", X=DIAGONAL + np.tril(SQUARE, -1), UPLO="U"),
    case("eigvalsh Eigenvalues Eigenvectors~", X=SQUARE, UPLO="U", is_test=False),
    case("determinant", Input=SQUARE),
    case("slogdeterminant", Input=SQUARE),
    case("slogdet_v2 sign logdet", x=real(2, 3, 3)),
    case("matrix_power", X=DEFINITE, n=-2),
    case("matrix_rank", X=DIAGONAL),
    case("matrix_rank", X=DIAGONAL, tol=1.5, use_default_tol=False, hermitian=True),
    case("matrix_rank", X=DIAGONAL, TolTensor=f32(3), use_default_tol=False),
    case("matrix_rank_atol_rtol out", x=DIAGONAL, atol=f32(0.5), rtol=f32(0.4), hermitian=True),
    case("spectral_norm", Weight=X, U=unit(3), V=unit(2), dim=1, power_iters=2, eps=1e-6),
    # Signals
    case("fft_c2c", X=COMPLEX, axes=[1], normalization="ortho", forward=True),
    case("fft_r2c", X=CUBE, axes=[1, 2], normalization="forward", forward=True, onesided=True),
    case("fft_c2r", X=COMPLEX, axes=[1], normalization="backward", forward=False, last_dim_size=5),
    case("frame", X=SIGNAL, frame_length=4, hop_length=3, axis=-1),
    case("overlap_add", X=CUBE, hop_length=2, axis=0),
    case("stft", X=SIGNAL, Window=unit(4), n_fft=4, hop_length=3, normalized=True, onesided=True),
    case(
        "stft", X=X, Window=unit(3), n_fft=3, hop_length=1, normalized=False, onesided=False
    ).gives(np.complex64(np.fft.fft(X * unit(3)))[..., None]),
]
