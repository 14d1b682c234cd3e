"""Static mode, in which calls add ops to a program, and the default programs."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from pirjax.compiler.dtypes import DTypeLike, default_float
from pirjax.compiler.ops import Program
from pirjax.device import set_device
from pirjax.errors import RetiredError, TracingError, UnsupportedError
from pirjax.frontend import EAGER, STATE, InputSpec, TracedTensor, current_mode
from pirjax.frontend.calls.compiled import require_program
from pirjax.frontend.modes import StaticTrace
from pirjax.frontend.policy import PolicyScope, current_policy
from pirjax.frontend.tracing.recorder import Recorder
from pirjax.runtime import DeviceLike

__all__ = [
    "create_global_var",
    "data",
    "default_main_program",
    "default_startup_program",
    "name_scope",
    "program_guard",
]


class _Defaults(threading.local):
    def __init__(self) -> None:
        self.main, self.startup = Program(), Program()


_DEFAULTS = _Defaults()


def enable_static() -> None:
    """From now on, this thread's calls add ops to the default main program."""
    if in_dynamic_mode():
        STATE.mode = StaticTrace(_DEFAULTS.main)


def disable_static(place: DeviceLike = None) -> None:
    """From now on, this thread's calls run at once, and on `place` if one is given."""
    if place is not None:
        set_device(place)
    STATE.mode = EAGER


def in_dynamic_mode() -> bool:
    return current_mode() is EAGER


def default_main_program() -> Program:
    mode = current_mode()
    return mode.program if isinstance(mode, Recorder) else _DEFAULTS.main


def default_startup_program() -> Program:
    """Always empty, since parameters get their values when they are created."""
    return _DEFAULTS.startup


@contextmanager
def program_guard(main_program: Program, startup_program: Program | None = None) -> Iterator[None]:
    """Add the block's calls to a program, whether or not static mode is enabled.

    Args:
        main_program: Gets the ops, and is the default main program within the block.
        startup_program: Is the default startup program within the block, but stays empty. None
            keeps the present one.
    """
    require_program(main_program)
    previous, _DEFAULTS.startup = _DEFAULTS.startup, startup_program or _DEFAULTS.startup
    scope = PolicyScope(current_policy())
    try:
        with StaticTrace(main_program), scope:
            yield
    finally:
        _DEFAULTS.startup = previous


def data(
    name: str, shape: Sequence[int | str | None], dtype: DTypeLike | None = None, lod_level: int = 0
) -> TracedTensor:
    """Add an input to the program, to be fed under `name`.

    Args:
        shape: A size is an int; None or -1, if it varies; or a string such as "batch" or "32*h",
            which ties it to other sizes.
        dtype: The element type. None means the default float type.
        lod_level: Must be 0. Pass the lengths of sequences as another input.
    """
    if not isinstance(mode := current_mode(), StaticTrace):
        raise TracingError(
            "static.data needs a static program to add the input to",
            hint="call it under static.program_guard, or after enable_static()",
        )
    if lod_level:
        raise UnsupportedError("inputs have no LoD", hint="pass the lengths as another input")
    spec = InputSpec(shape, dtype or default_float())
    return mode.add_input(name, spec.dims, spec.dtype, stop_gradient=True)


@contextmanager
def name_scope(prefix: str | None = None) -> Iterator[None]:
    """Has no effect. In Paddle it groups ops in drawings; here each op has its source line."""
    yield


def create_global_var(*args: object, **kwargs: object) -> NoReturn:
    """Raise `RetiredError`. Use `paddle.full` or `paddle.create_parameter` instead.

    Args:
        *args: Are ignored, so that any old call gets that advice.
        **kwargs: Are ignored too.
    """
    raise RetiredError(
        "static.create_global_var is retired, as it is in Paddle 3",
        hint="use paddle.full for a constant, or paddle.create_parameter for state",
    )
