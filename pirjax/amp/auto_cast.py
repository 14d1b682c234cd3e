"""`auto_cast`, and the questions that scripts ask about it."""

from __future__ import annotations

import functools
from collections.abc import Callable, Collection
from typing import Any, TypeVar, cast

from pirjax.amp.policy import AutoCast, policy_for
from pirjax.compiler.dtypes import DType, DTypeLike, as_dtype, bfloat16, float16
from pirjax.errors import ArgumentError
from pirjax.frontend import current_mode
from pirjax.frontend.policy import PolicyScope, current_policy
from pirjax.runtime import DeviceLike, find_device

F = TypeVar("F", bound=Callable[..., Any])


class _Scope(PolicyScope):
    """A context manager, and a decorator."""

    _unguarded = frozenset({"policy"})
    """It is never set again."""

    def __call__(self, function: F) -> F:
        @functools.wraps(function)
        def in_scope(*args: Any, **kwargs: Any) -> Any:
            with self:
                return current_mode().convert(function)(*args, **kwargs)

        return cast(F, in_scope)


def auto_cast(
    enable: bool = True,
    custom_white_list: Collection[str] | None = None,
    custom_black_list: Collection[str] | None = None,
    level: str = "O1",
    dtype: DTypeLike = "float16",
    use_promote: bool = True,
) -> _Scope:
    """Choose each op's type by its class, in a `with` block or a decorated function.

    It applies to this thread, and replaces the settings of any block around it. Backward passes and
    optimizers' steps are not affected.

    Args:
        enable: If False, ops take their operands as they are.
        custom_white_list: More ops to run in 16 bits, by their present or their legacy names.
        custom_black_list: More ops to run in float32.
        level: "O1" runs products in 16 bits and fragile ops in float32. The others run in float32
            if any operand is. "O2" has few ops in float32, and is for weights that `decorate` has
            cast. "OD" runs all but the white list in float32. "O0" casts nothing.
        dtype: "float16" or "bfloat16".
        use_promote: If False, "O2" runs all but the black list in 16 bits.
    """
    if (level := level.upper()) not in ("O0", "OD", "O1", "O2"):
        raise ArgumentError(f"level must be O0, OD, O1 or O2, not {level!r}")
    if not enable:
        return _Scope(None)
    low = sixteen_bits(dtype.lower() if isinstance(dtype, str) else dtype)
    if level == "O0":
        return _Scope(None)
    white, black = _op_names(custom_white_list), _op_names(custom_black_list)
    if shared := white & black:
        raise ArgumentError(f"the custom white and black lists both have {min(shared)!r}")
    return _Scope(policy_for(level, low, white, black, bool(use_promote)))


def autocast(
    device_type: str | None,
    dtype: DTypeLike = "float16",
    enabled: bool = True,
    cache_enabled: bool = True,
) -> _Scope:
    """`auto_cast` at level O1, with PyTorch's arguments.

    Args:
        device_type: Has no effect, as in Paddle: ops are cast on every device.
        dtype: "float16" or "bfloat16".
        enabled: If False, ops take their operands as they are.
        cache_enabled: Has no effect, as in Paddle.
    """
    return auto_cast(enabled, dtype=dtype)


def is_autocast_enabled(device_type: DeviceLike = None) -> bool:
    """Whether this thread's ops are being cast, which holds for all devices alike."""
    return current_policy() is not None


def get_autocast_dtype(device_type: DeviceLike = None) -> str:
    """The name of the 16-bit type that ops are cast to. Outside `auto_cast`, it is "float16"."""
    return (policy.dtype if (policy := amp_state()) else float16).label


def amp_state() -> AutoCast | None:
    """The settings of the `auto_cast` block that this thread is in, if it casts."""
    policy = current_policy()
    return policy if isinstance(policy, AutoCast) else None


class AMPGlobalState:
    """The part of Paddle's record of `auto_cast` that its libraries read."""

    @property
    def amp_dtype(self) -> str:
        return get_autocast_dtype() if amp_state() else "float32"


def amp_global_state() -> AMPGlobalState:
    """A view of the current settings."""
    return AMPGlobalState()


def is_float16_supported(device: DeviceLike = None) -> bool:
    """True for any device that is present: XLA emulates a type that the hardware lacks."""
    return find_device(device) is not None


def is_bfloat16_supported(device: DeviceLike = None) -> bool:
    """True for any device that is present: XLA emulates a type that the hardware lacks."""
    return find_device(device) is not None


def sixteen_bits(dtype: DTypeLike) -> DType:
    if (found := as_dtype(dtype)) not in (float16, bfloat16):
        raise ArgumentError(f"dtype must be float16 or bfloat16, not {found.label}")
    return found


def _op_names(given: Collection[str] | None) -> frozenset[str]:
    if isinstance(given, str):
        raise ArgumentError(f"a custom list must be a list of names, such as [{given!r}]")
    return frozenset(given or ())
