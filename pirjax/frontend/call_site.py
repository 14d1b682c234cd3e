"""Finding the line of the user's code that has called pirjax."""

from __future__ import annotations

import os
import sys
from types import FrameType

from pirjax.compiler.ir.location import Location, at

_PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep


def is_ours(frame: FrameType) -> bool:
    return frame.f_code.co_filename.startswith(_PACKAGE)


def user_location(layers: tuple[str, ...] = ()) -> Location | None:
    """The innermost line of the call stack that is not pirjax's own, within these layers."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None and frame.f_code.co_filename.startswith(_PACKAGE):
        frame = frame.f_back
    if frame is None:
        return None
    return Location(frame.f_code.co_filename, frame.f_lineno, frame.f_code.co_qualname, layers)


def user_line() -> str:
    return at(user_location())
