"""Computer vision: ops for detection, image transforms, models and data sets."""

from typing import TYPE_CHECKING as _TYPE_CHECKING

from pirjax._lazy import import_on_first_use as _import_on_first_use

if _TYPE_CHECKING:
    from pirjax.vision._deferred import *

__all__ = ["get_image_backend", "image_load", "set_image_backend"]  # noqa: F405

_import_on_first_use(__name__, "_deferred")
