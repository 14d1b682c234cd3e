"""Passing a value that is None on some paths to code that is not converted."""

from __future__ import annotations

from typing import Any

from pirjax.errors import TracingError
from pirjax.frontend.conversion.conditions import (
    if_expression,
)
from pirjax.frontend.conversion.context import conversion
from pirjax.frontend.conversion.exceptions import raised
from pirjax.frontend.tensor import Tensor


def call_with_optionals(callee: Any, /, *args: Any, **kwargs: Any) -> Any:
    """Call code that is not converted, once with None and once without for each optional value."""
    arguments: dict[Any, Any] = dict(enumerate(args)) | kwargs
    for key, value in arguments.items():
        if isinstance(present := conversion().presence(value), Tensor):
            absent = arguments | {key: None}
            return if_expression(
                present,
                lambda: call_with_optionals(callee, *args, **kwargs),
                lambda: _call_with_none(callee, absent),  # noqa: B023 - the loop ends here
            )
    return callee(*args, **kwargs)


def _call_with_none(callee: Any, arguments: dict[Any, Any]) -> Any:
    """If it cannot take None, the program raises on that path, as eager code would."""
    args = [value for key, value in arguments.items() if isinstance(key, int)]
    kwargs = {key: value for key, value in arguments.items() if isinstance(key, str)}
    try:
        return call_with_optionals(callee, *args, **kwargs)
    except Exception as error:
        raise error if isinstance(error, TracingError) else raised(error) from None
