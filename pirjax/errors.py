"""pirjax's exceptions. Each is also the built-in class that Paddle raises for the same mistake."""

from __future__ import annotations

from collections.abc import Mapping
from numbers import Integral
from typing import Any, Self


class PirjaxError(Exception):
    """The base of pirjax's errors: the broken rule, then lines that say where and what to do.

    Args:
        message: The rule that was broken, with the actual values.
        hint: A way out, which is printed as the last line.
    """

    def __init__(self, message: str, *, hint: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hint = hint
        self.context: list[str] = []

    def within(self, *lines: str) -> Self:
        """Say where the error arose, unless code closer to the fault already has."""
        self.context = self.context or [line for line in lines if line]
        return self

    def __str__(self) -> str:
        hint = [f"hint: {self.hint}"] if self.hint else []
        return "\n  ".join([self.message, *self.context, *hint])


class ArgumentError(PirjaxError, ValueError):
    """An argument has a value that the function does not take."""


class ShapeError(PirjaxError, ValueError):
    """Shapes do not fit an op, or inputs do not fit a program."""


class DTypeError(PirjaxError, TypeError, ValueError):
    """An element type, or the Python type of an argument, is wrong."""


class OutOfRangeError(PirjaxError, IndexError, ValueError):
    """An index or an axis lies outside its tensor."""


class DivisionByZeroError(PirjaxError, ZeroDivisionError, ValueError):
    """An integer was divided by zero."""


class TracingError(PirjaxError, TypeError):
    """Python code asked for something that a trace cannot give, such as a tensor's value."""


class UnknownSizeError(TracingError):
    """Python code needs a fact about symbolic sizes that the constraints do not decide."""

    def __init__(
        self, message: str, *, hint: str | None = None, symbols: frozenset[str] = frozenset()
    ) -> None:
        super().__init__(message, hint=hint)
        self.symbols = symbols


class UsageError(PirjaxError, AssertionError, RuntimeError, TypeError, ValueError):
    """An optimizer, a schedule or a data loader is set up or called in a way that it forbids."""

    @classmethod
    def unless(cls, condition: object, message: str, *, hint: str | None = None) -> None:
        if not condition:
            raise cls(message, hint=hint)

    @classmethod
    def unless_counts(cls, **counts: object) -> None:
        for name, count in counts.items():
            is_count = isinstance(count, Integral) and int(count) > 0
            cls.unless(is_count, f"{name} must be a positive int, not {count!r}")


class GradientError(PirjaxError, RuntimeError, ValueError):
    """A gradient cannot be computed as asked."""


class MemberError(PirjaxError, KeyError, AttributeError):
    """A layer has no such member, or already has an attribute of that name."""


class StateDictError(PirjaxError, RuntimeError, ValueError):
    """The keys of a state dict are not those of the layer."""


class DeviceError(PirjaxError, RuntimeError, ValueError):
    """The requested device is not there."""


class OutOfMemoryError(PirjaxError, MemoryError):
    """A device has no room for what a program or an op needs."""


class ProcessError(PirjaxError, RuntimeError):
    """A process of a distributed run has failed."""


class ExchangeError(PirjaxError, BufferError, ValueError):
    """A tensor cannot be handed to, or taken from, another library as asked."""


class UnsupportedError(PirjaxError, NotImplementedError):
    """Paddle has this op or option and pirjax does not."""


class RetiredError(UnsupportedError, TypeError):
    """A function of Paddle 2 was called that no longer works in Paddle 3 either."""


class MissingOpsError(UnsupportedError):
    """A program has ops that pirjax lacks. `ops` says how often each occurs."""

    def __init__(self, ops: Mapping[str, int]) -> None:
        super().__init__(
            f"pirjax cannot run these ops: {', '.join(sorted(ops))}",
            hint="an op can be added from your own code with pirjax.ops.declare",
        )
        self.ops = dict(ops)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.ops,), vars(self)


class IRError(PirjaxError, ValueError):
    """A program is malformed, or an edit would make it so."""


class FormatError(PirjaxError, ValueError):
    """A file or a text cannot be read."""


class MissingFileError(FormatError, FileNotFoundError):
    """A model's file is not there."""


class WriteError(PirjaxError, OSError):
    """A file cannot be written. What was there before is unchanged."""


class ParseError(FormatError):
    """PIR text is malformed at `line` and `column`, both counted from 1."""

    def __init__(self, message: str, line: int = 0, column: int = 0) -> None:
        super().__init__(message)
        self.line = line
        self.column = column


class OpDefError(PirjaxError, ValueError):
    """An op's declaration, shape rule or lowering is wrong."""
