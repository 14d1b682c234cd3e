"""Helpers for scripts that use `fleet`."""

from pirjax.distributed.fleet.utils import hybrid_parallel_util as hybrid_parallel_util
