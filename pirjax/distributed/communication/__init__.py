"""The collectives at Paddle's inner paths."""

from pirjax._lazy import import_on_first_use as _import_on_first_use

_import_on_first_use(__name__)
