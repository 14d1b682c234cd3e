"""Matrix products and reductions."""

from __future__ import annotations

import string

from pirjax import dtypes
from pirjax.errors import ShapeError, UnsupportedError
from pirjax.formats.legacy.operation import LegacyOp, special_case
from pirjax.ir import Value

_REDUCTIONS = ("sum", "mean", "prod", "max", "min", "amax", "amin", "all", "any")


def _contract(op: LegacyOp, x: Value, x_rows: int, y: Value, y_rows: int) -> Value:
    """Sum over x's axes from `x_rows` on, against y's first `y_rows`, with the fewest reshapes.

    The other axes stay as they are, so no size is ever computed, and any may be unknown.
    """
    for name, value, count in (("X", x, x_rows), ("Y", y, y_rows)):
        if not 0 < count < len(value.shape):
            raise ShapeError(
                f"{name} has rank {len(value.shape)}, so it cannot be split at {count}"
            )
    constraints = op.state.builder.program.constraints
    if not constraints.proves_same_shape(op.shape(x)[x_rows:], op.shape(y)[:y_rows]):
        x, y, y_rows = _merged(op, x, x_rows, len(x.shape)), _merged(op, y, 0, y_rows), 1
    if len(y.shape) == 2:
        return op.emit("matmul", x, y)
    letters = iter(string.ascii_letters)
    rows, inner, columns = (
        "".join(next(letters) for _ in range(count))
        for count in (x_rows, y_rows, len(y.shape) - y_rows)
    )
    return op.emit("einsum", [x, y], equation=f"{rows}{inner},{inner}{columns}->{rows}{columns}")


def _merged(op: LegacyOp, x: Value, start: int, stop: int) -> Value:
    return x if stop - start == 1 else op.emit("flatten", x, start_axis=start, stop_axis=stop - 1)


@special_case("mul")
def mul(op: LegacyOp) -> None:
    x_rows, y_rows = op.attr("x_num_col_dims", 1), op.attr("y_num_col_dims", 1)
    op.ignore("scale_x", "scale_y", "scale_out")
    op.give("Out", _contract(op, op.input("X"), x_rows, op.input("Y"), y_rows))


@special_case("fc")
def fully_connected(op: LegacyOp) -> None:
    out = _contract(op, op.input("Input"), op.attr("in_num_col_dims", 1), op.input("W"), 1)
    if bias := op.optional("Bias"):
        out = op.emit("add", out, bias)
    if (activation := op.attr("activation_type", "")) not in ("", "relu"):
        raise UnsupportedError(f"activation_type is {activation!r}, but only relu is supported")
    op.give("Out", op.emit("relu", out) if activation else out)


@special_case("matmul")
def matmul(op: LegacyOp) -> None:
    """Unlike its successor, it has a factor."""
    out = op.by_table()
    if (alpha := op.attr("alpha", 1)) != 1:
        op.give("Out", op.emit("scale", out, scale=alpha))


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
    x, y = (_merged(op, value, 1, len(value.shape)) for value in map(op.input, "XY"))
    products = op.emit("sum", op.emit("multiply", x, y), axis=[1], keepdim=True)
    op.by_table(x=products, y=op.emit("multiply", _norm(op, x, [1]), _norm(op, y, [1])))
