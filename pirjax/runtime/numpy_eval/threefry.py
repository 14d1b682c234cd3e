"""JAX's random bits, from the Threefry-2x32 cipher. A key's two words are held in one uint64."""

from __future__ import annotations

import math
from typing import Any

import jax
import numpy as np

from pirjax.runtime.numpy_eval.layout import Ints
from pirjax.runtime.numpy_eval.rules import (
    INTEGERS,
    KEY,
    Array,
    Unsupported,
    per_element,
    primitive,
)

_TYPES = KEY | INTEGERS
_COST, _COMPILE_COST = per_element(20, 100_000), 50e6
_ROTATIONS = (13, 15, 26, 6), (17, 29, 16, 24)
_PARITY = 0x1BD11BDA


def _words(x: Array) -> tuple[Array, Array]:
    return (x >> 32).astype(np.uint32), x.astype(np.uint32)


def _joined(high: Array, low: Array) -> Any:
    return high.astype(np.uint64) << 32 | low


def _encrypted(key: Array, counter: Array) -> tuple[Array, Array]:
    """Twenty rounds, with a part of the key added after every four."""
    first, second = _words(key)
    schedule = first, second, first ^ second ^ _PARITY
    high, low = _words(counter)
    high, low = high + first, low + second
    for group in range(1, 6):
        for distance in _ROTATIONS[(group - 1) % 2]:
            high += low
            low = (low << distance | low >> (32 - distance)) ^ high
        high += schedule[group % 3]
        low += schedule[(group + 1) % 3] + group
    return high, low


def _stream(keys: Array, shape: Ints) -> tuple[Array, Array]:
    """For each key, an array of that shape, in which each element is its position, encrypted."""
    if not getattr(jax.config, "jax_threefry_partitionable", True):
        raise Unsupported("JAX is set to its older order of random numbers")
    positions = np.arange(math.prod(shape), dtype=np.uint64).reshape(shape)
    return _encrypted(keys.reshape(keys.shape + (1,) * len(shape)), positions)


@primitive("random_wrap", _TYPES)
def wrap(words: Array, *, impl: Any) -> Any:
    return _joined(words[..., 0], words[..., 1])


@primitive("random_unwrap", _TYPES)
def unwrap(keys: Array) -> Array:
    return np.stack(_words(keys), -1)


@primitive("random_fold_in", _TYPES, cost=_COST, compile_cost=_COMPILE_COST)
def fold_in(keys: Array, data: Array) -> Any:
    return _joined(*_encrypted(keys, data.astype(np.uint32).astype(np.uint64)))


@primitive("random_split", _TYPES, cost=_COST, compile_cost=_COMPILE_COST)
def split(keys: Array, *, shape: Ints) -> Any:
    return _joined(*_stream(keys, shape))


@primitive("random_bits", _TYPES, cost=_COST, compile_cost=_COMPILE_COST)
def bits(keys: Array, *, bit_width: int, shape: Ints, num_streams: int | None = None) -> Any:
    """The versions of JAX that count streams expect a list with an array for each."""
    if num_streams not in (None, 1):
        raise Unsupported("it draws several streams at once")
    high, low = _stream(keys, shape)
    drawn = _joined(high, low) if bit_width == 64 else high ^ low
    return [drawn] if num_streams else drawn
