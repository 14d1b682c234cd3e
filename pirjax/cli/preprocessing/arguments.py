"""The types of the steps' arguments. Each carries the function that reads it from the file."""

from __future__ import annotations

import math
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any, TypeAlias

_LARGEST_SIZE = 2**20


def _number(value: Any) -> float:
    """Files write a scale as Python, such as `1./255.`. Only a quotient is taken."""
    try:
        above, slash, below = str(value if isinstance(value, str) else value + 0).partition("/")
        number = float(above) / float(below if slash else 1)
    except (TypeError, ValueError, ArithmeticError):
        number = math.nan
    if isinstance(value, bool) or not math.isfinite(number):
        raise ValueError("a number")
    return number


def _whole(value: Any, least: int = 1) -> int:
    number = _number(value)
    if not number.is_integer() or not least <= number <= _LARGEST_SIZE:
        raise ValueError(f"a whole number from {least} to {_LARGEST_SIZE}")
    return int(number)


def _sizes(value: Any, count: int) -> tuple[int, ...]:
    if not isinstance(value, list) or len(value) != count:
        raise ValueError(f"a list of {count} sizes")
    return tuple(map(_whole, value))


def _pair(value: Any) -> tuple[int, ...]:
    return _sizes(value if isinstance(value, list) else [value] * 2, 2)


def _per_channel(value: Any) -> tuple[float, ...]:
    values = value if isinstance(value, list) else [value]
    if len(values) not in (1, 3):
        raise ValueError("one number, or one for each of 3 channels")
    return tuple(map(_number, values))


def _divisors(value: Any) -> tuple[float, ...]:
    if 0 in (numbers := _per_channel(value)):
        raise ValueError("other than 0")
    return numbers


def _look_up(table: Mapping[str, Any], value: Any) -> Any:
    meanings = {word.lower(): meaning for word, meaning in table.items()}
    if not isinstance(value, (str, int)) or str(value).lower() not in meanings:
        raise ValueError(f"one of {', '.join(map(repr, table))}")
    return meanings[str(value).lower()]


def _one_of(*words: str) -> Any:
    return partial(_look_up, {word: word for word in words})


_OPENCV_CODES = "nearest", "bilinear", "bicubic", "area", "lanczos"
_INTERPOLATIONS = (
    {name: name for name in (*_OPENCV_CODES, "box", "hamming")}
    | {str(code): name for code, name in enumerate(_OPENCV_CODES)}
    | {"linear": "bilinear", "cubic": "bicubic", "lanczos4": "lanczos"}
)

Number: TypeAlias = Annotated[float, _number]
Size: TypeAlias = Annotated[int, _whole]
Stride: TypeAlias = Annotated[int, partial(_whole, least=-1)]
Pair: TypeAlias = Annotated[tuple[int, int], _pair]
Triple: TypeAlias = Annotated[tuple[int, int, int], partial(_sizes, count=3)]
PerChannel: TypeAlias = Annotated[tuple[float, ...], _per_channel]
Divisors: TypeAlias = Annotated[tuple[float, ...], _divisors]
Flag: TypeAlias = Annotated[bool, partial(_look_up, {"true": True, "false": False})]
Interpolation: TypeAlias = Annotated[str, partial(_look_up, _INTERPOLATIONS)]
Backend: TypeAlias = Annotated[str, _one_of("cv2", "pil")]
ColourOrder: TypeAlias = Annotated[str, _one_of("RGB", "BGR")]
AxisOrder: TypeAlias = Annotated[str, _one_of("hwc", "chw", "")]
Limit: TypeAlias = Annotated[str, _one_of("min", "max", "resize_long")]
NormType: TypeAlias = Annotated[str, _one_of("mean_std", "none")]
Three: TypeAlias = Annotated[int, partial(_look_up, {"3": 3})]
