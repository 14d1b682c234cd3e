"""Helpers for scripts that use `fleet`."""

from pirjax._lazy import import_on_first_use as _import_on_first_use
from pirjax.autograd.recomputation import recompute as recompute
from pirjax.autograd.recomputation import recompute_sequential as recompute_sequential
from pirjax.distributed.fleet.utils import hybrid_parallel_util as hybrid_parallel_util

_import_on_first_use(__name__)  # The modules at Paddle's internal paths.
