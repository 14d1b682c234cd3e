"""Probability distributions and transforms. They are composed of ops, so they trace."""

from typing import TYPE_CHECKING

from pirjax._lazy import import_on_first_use as _import_on_first_use

if TYPE_CHECKING:
    from pirjax.distribution.exports import *
_import_on_first_use(__name__, "exports")
del TYPE_CHECKING
