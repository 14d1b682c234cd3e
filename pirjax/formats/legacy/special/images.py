"""Normalisation and resizing."""

from __future__ import annotations

from pirjax.formats.legacy.operation import LegacyOp, special_case

_METHODS = ("nearest", "linear", "bilinear", "bicubic", "trilinear")


@special_case("batch_norm", "sync_batch_norm")
def batch_norm(op: LegacyOp) -> None:
    op.by_table()
    if op.attr("is_test", False):  # The running statistics stay as they are.
        for slot in ("MeanOut", "VarianceOut"):
            op.given.pop(slot, None)


@special_case(*(f"{method}_interp" for method in _METHODS))
def interpolate(op: LegacyOp) -> None:
    """The first versions have one scale, which sets the size but not the spacing of the samples."""
    scale, factors = op.attr("scale", 0), op.optional("Scale")
    if op.overriding("SizeTensor", "OutSize"):
        op.by_table(scale=[], scale_tensor=None)
    elif factors or scale % 1:
        op.by_table("legacy.interp", scale=[scale] if scale > 0 else [])
    else:
        op.by_table(scale=[scale] * (len(op.input("X").shape) - 2) if scale > 0 else [])
