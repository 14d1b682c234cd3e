"""The checks of arguments that libraries put before an op. As in Paddle, eager code skips them."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.compiler.dtypes import DTypeLike
from pirjax.errors import DTypeError
from pirjax.framework.types import convert_dtype
from pirjax.frontend import Tensor, args_from, current_mode

__all__ = ["check_dtype", "check_type", "check_variable_and_dtype"]

_ARGS = """Args:
    input: The argument to check.
    input_dtype: The element type to check.
    input_name: The argument's name, for the message.
    expected_type: A class, or a tuple of classes.
    expected_dtype: The names of the element types that are allowed.
    op_name: The op's name, for the message.
    extra_message: Is added to the message as a hint.
"""


@args_from(_ARGS)
def check_type(
    input: object,
    input_name: str,
    expected_type: type | tuple[type, ...],
    op_name: str,
    extra_message: str = "",
) -> None:
    """Raise a TypeError unless an argument is of a class."""
    if not current_mode().has_values and not isinstance(input, expected_type):
        message = f"{op_name} takes {expected_type} as {input_name}, not {type(input)}"
        raise DTypeError(message, hint=extra_message or None)


@args_from(_ARGS)
def check_dtype(
    input_dtype: DTypeLike,
    input_name: str,
    expected_dtype: Sequence[str],
    op_name: str,
    extra_message: str = "",
) -> None:
    """Raise a TypeError unless an element type is among some."""
    if (
        not current_mode().has_values
        and (found := convert_dtype(input_dtype)) not in expected_dtype
    ):
        message = f"{op_name} takes {input_name} of a type in {list(expected_dtype)}, not {found}"
        raise DTypeError(message, hint=extra_message or None)


@args_from(_ARGS)
def check_variable_and_dtype(
    input: Tensor,
    input_name: str,
    expected_dtype: Sequence[str],
    op_name: str,
    extra_message: str = "",
) -> None:
    """Raise a TypeError unless an argument is a tensor of one of some element types."""
    check_type(input, input_name, Tensor, op_name, extra_message)
    if isinstance(input, Tensor):
        check_dtype(input.dtype, input_name, expected_dtype, op_name, extra_message)
