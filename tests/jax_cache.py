"""JAX's disk cache, made safe for the workers and threads that share it."""

import uuid

import jax
from jax._src.lru_cache import LRUCache

_put_in_place = LRUCache.put


def _put_whole(cache, key, value):
    """JAX writes an entry under its final name, so a reader can find half of one, and warns."""
    draft = uuid.uuid4().hex
    _put_in_place(cache, draft, value)
    (cache.path / f"{draft}-cache").replace(cache.path / f"{key}-cache")


def keep_in(folder):
    jax.config.update("jax_compilation_cache_dir", str(folder))
    jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)
    LRUCache.put = _put_whole
