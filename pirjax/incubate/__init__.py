"""The functions that Paddle still calls experimental, and that its libraries rely on."""

from pirjax._lazy import import_on_first_use as _import_on_first_use

_import_on_first_use(__name__, "operators")
