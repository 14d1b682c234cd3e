"""Checks on elements and open sizes, which a traced program repeats each time that it runs."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.dispatch import Tensor, TracedTensor, bind
from pirjax.dispatch.state import user_line
from pirjax.errors import ArgumentError


def require(condition: Tensor | bool, rule: str) -> None:
    """Make the call raise unless all of `condition` holds."""
    holds = _C_ops.all(condition) if isinstance(condition, Tensor) else condition
    if isinstance(holds, TracedTensor):
        bind("pd_op.assert", holds, None)
    elif not holds:
        raise ArgumentError(rule).within(user_line())
