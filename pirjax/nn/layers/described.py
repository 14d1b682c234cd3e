"""Function layers that print only some of their settings."""

from __future__ import annotations

from typing import Any, ClassVar

from pirjax.nn.layers.bases import FunctionLayer


class Described(FunctionLayer):
    """`shows` names the settings to print. One marked `?` is left out while it has its default."""

    _shown: ClassVar[list[str]]

    def __init_subclass__(cls, shows: str | None = None, **declaration: Any) -> None:
        super().__init_subclass__(**declaration)
        if shows is not None:
            cls._shown = shows.split()

    def extra_repr(self) -> str:
        values = {name.rstrip("?"): getattr(self, name.rstrip("?")) for name in self._shown}
        return ", ".join(
            f"{name}={value}"
            for name, value in values.items()
            if name in self._shown or value != self._settings[name].default
        )
