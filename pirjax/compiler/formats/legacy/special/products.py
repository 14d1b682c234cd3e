"""Special cases for legacy matrix products and reductions."""

from __future__ import annotations

from pirjax.compiler import dtypes
from pirjax.compiler.formats.expansions.dense import merged
from pirjax.compiler.formats.expansions.elementwise import as_matrix
from pirjax.compiler.formats.expansions.onednn import is_narrow, is_quantized
from pirjax.compiler.formats.legacy.operation import LegacyOp, special_case
from pirjax.compiler.ir import Value

_REDUCTIONS = ("sum", "mean", "prod", "max", "min", "amax", "amin", "all", "any")


@special_case("mul")
def mul(op: LegacyOp) -> None:
    """With integers, it is oneDNN's `fc` under other names."""
    x, y = op.input("X"), op.input("Y")
    if not is_quantized(x):
        op.ignore("scale_x", "scale_y", "scale_out")
        op.expand("matmul_with_flatten")
        return
    op.expand(
        "fc",
        input=x,
        w=as_matrix(op.emit, y, op.attr("y_num_col_dims", 1)),
        in_num_col_dims=op.attr("x_num_col_dims", 1),
        scale_in=op.attr("scale_x", 1),
        scale_weights=op.attr("scale_y", [1]),
    )


@special_case("matmul", "matmul_v2")
def matmul(op: LegacyOp) -> None:
    """`matmul` has a factor, `alpha`. In older files, either op may stand for `fused_matmul`."""
    x, y, alpha = op.input("X"), op.input("Y"), op.attr("alpha", 1)
    is_narrowed = op.is_for_onednn() and (is_narrow(x) or is_narrow(y))
    if op.is_fused() or is_narrowed or op.optional("ResidualData"):
        transposes = {f"trans_{s.lower()}": op.attr(f"transpose_{s}", None) for s in "XY"}
        given = {name: value for name, value in transposes.items() if value is not None}
        op.expand("fused_matmul", matmul_alpha=alpha, **given)
    else:
        op.give("Out", op.emit.times(op.by_table(), alpha))


@special_case(*(f"reduce_{name}" for name in _REDUCTIONS), "frobenius_norm", "logsumexp")
def reduce(op: LegacyOp) -> None:
    if op.attr("reduce_all", False):
        op.ignore("dim", "axis")
        op.by_table(axis=[])
    else:
        op.by_table()


@special_case("arg_max", "arg_min")
def arg_extremum(op: LegacyOp) -> None:
    op.by_table(dtype=op.dtype("dtype", -1) or dtypes.int64)


def _norm(op: LegacyOp, x: Value, axis: list[int]) -> Value:
    return op.emit("sqrt", op.emit("sum", op.emit("square", x), axis=axis, keepdim=True))


@special_case("l1_norm")
def l1_norm(op: LegacyOp) -> None:
    op.by_table(x=op.emit("abs", op.input("X")))


@special_case("clip_by_norm")
def clip_by_norm(op: LegacyOp) -> None:
    norm = _norm(op, op.input("X"), [])
    limit = op.emit("full_like", norm, value=op.attr("max_norm"))
    op.by_table(y=op.emit("divide", limit, op.emit("maximum", norm, limit)))


@special_case("cos_sim")
def cosine_similarity(op: LegacyOp) -> None:
    """Of each row of X with that of Y, or with Y's only row."""
    x, y = (merged(op.emit, value, 1, len(value.shape)) for value in map(op.input, "XY"))
    products = op.emit("sum", op.emit("multiply", x, y), axis=[1], keepdim=True)
    op.by_table(x=products, y=op.emit("multiply", _norm(op, x, [1]), _norm(op, y, [1])))


@special_case("matrix_rank")
def matrix_rank(op: LegacyOp) -> None:
    if tolerance := op.optional("TolTensor"):
        op.ignore("tol")
        op.by_table("pd_op.matrix_rank_tol", atol_tensor=tolerance)
    else:
        op.by_table()
