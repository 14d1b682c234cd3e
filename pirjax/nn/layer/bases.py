"""Base classes of the layers that only call a function."""

from __future__ import annotations

from numbers import Integral
from typing import Any, ClassVar

from pirjax.compiler.dtypes import as_dtype
from pirjax.frontend import TracedTensor
from pirjax.nn.base import Layer
from pirjax.nn.functional.pointwise_losses import REDUCTIONS
from pirjax.tensor.checks import require_choice


def synonym(name: str) -> Any:
    """A property that reads and writes the attribute `name`.

    Paddle stores some settings as `axis` and others as `_axis`, so these layers answer to both.
    """
    return property(lambda self: getattr(self, name), lambda self, new: setattr(self, name, new))


class FunctionLayer(Layer):
    """A layer that keeps a function's arguments, apart from its inputs, as attributes."""

    def __init__(self, **settings: Any) -> None:
        super().__init__()
        for name, value in settings.items():
            if isinstance(value, TracedTensor):  # The layer is made inside the trace.
                vars(self)[name] = value
            else:
                setattr(self, name, value)

    def _describe(self, *names: str, **defaults: Any) -> str:
        """The named attributes as `name=value`, except those that equal their `defaults`."""
        shown = (n for n in names if n not in defaults or getattr(self, n) != defaults[n])
        return ", ".join(f"{name}={getattr(self, name)}" for name in shown)


class LossLayer(FunctionLayer):
    """A loss checks its reduction at once, and prints no settings."""

    _reductions: ClassVar[tuple[str, ...]] = REDUCTIONS

    def __init__(self, **settings: Any) -> None:
        require_choice("reduction", settings["reduction"], self._reductions)
        super().__init__(**settings)

    def extra_repr(self) -> str:
        return ""


class PadLayer(FunctionLayer):
    """A padding layer repeats a single amount for both ends of every spatial axis."""

    def __init__(self, padding: Any, data_format: Any, **settings: Any) -> None:
        if isinstance(padding, Integral):
            padding = [padding] * (2 * (len(data_format) - 2))
        super().__init__(padding=padding, data_format=data_format, **settings)


class RandomSlopeLayer(FunctionLayer):
    """`RReLU` prints its mode and its element type too."""

    def extra_repr(self) -> str:
        name = f", name={self.name}" if self.name else ""
        settings = self._describe("lower", "upper", "training")
        return f"{settings}, dtype={as_dtype(self._dtype).label}{name}"
