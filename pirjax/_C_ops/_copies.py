"""Generated from opdefs/copies.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "assign",
    "assign_",
    "assign_out_",
    "memcpy",
    "memcpy_d2h",
    "memcpy_h2d",
    "share_data_",
]


def assign(x: TensorLike) -> Tensor:
    """Copy x."""
    result: Tensor = bind("pd_op.assign", x)[0]
    return result


def assign_(x: TensorLike) -> Tensor:
    """`assign`, updating x in place."""
    result: Tensor = bind("pd_op.assign_", x)[0]
    return result


def share_data_(x: TensorLike) -> Tensor:
    """Pass x on without its gradient."""
    result: Tensor = bind("pd_op.share_data_", x)[0]
    return result


def assign_out_(x: TensorLike, output: TensorLike) -> Tensor:
    """Replace output by a copy of x, whatever its shape."""
    result: Tensor = bind("pd_op.assign_out_", x, output)[0]
    return result


def memcpy(x: TensorLike, dst_place_type: int) -> Tensor:
    """Copy x to another device; here a program runs on one device."""
    result: Tensor = bind("pd_op.memcpy", x, dst_place_type=dst_place_type)[0]
    return result


def memcpy_h2d(x: TensorLike, dst_place_type: int) -> Tensor:
    """Copy x from the host; here a program runs on one device."""
    result: Tensor = bind("pd_op.memcpy_h2d", x, dst_place_type=dst_place_type)[0]
    return result


def memcpy_d2h(x: TensorLike, dst_place_type: int) -> Tensor:
    """Copy x to the host; here a program runs on one device."""
    result: Tensor = bind("pd_op.memcpy_d2h", x, dst_place_type=dst_place_type)[0]
    return result
