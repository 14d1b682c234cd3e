"""Paddle's switches for splitting ops into primitives, which gives it their higher derivatives.

Here every op has derivatives of any order, so either setting gives the same results.
"""

from __future__ import annotations

from pirjax.errors import UsageError


def set_prim_eager_enabled(value: bool, print_flag: bool = False) -> None:
    """Allow or forbid primitives. Nothing depends on it.

    Args:
        value: The setting.
        print_flag: Print it.
    """
    UsageError.unless(isinstance(value, bool), f"value must be a bool, not {value!r}")
    if print_flag:
        print(f"prim enabled: {value}")


_set_prim_all_enabled = set_prim_eager_enabled
