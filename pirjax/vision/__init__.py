"""Computer vision."""

from pirjax.vision import ops

__all__ = ["ops"]
