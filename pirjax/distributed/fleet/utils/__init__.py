"""Helpers for scripts that use `fleet`."""

from pirjax.autograd.recomputation import recompute as recompute
from pirjax.autograd.recomputation import recompute_sequential as recompute_sequential
from pirjax.distributed.fleet.utils import hybrid_parallel_util as hybrid_parallel_util
