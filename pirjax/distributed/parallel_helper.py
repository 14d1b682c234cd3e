"""The private question that Paddle's libraries ask before they call `init_parallel_env`."""

from pirjax.distributed.groups import is_initialized

_is_parallel_ctx_initialized = is_initialized
