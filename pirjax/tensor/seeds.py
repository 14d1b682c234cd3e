"""The random generator that eager ops, compiled programs and initializers share on all devices."""

from __future__ import annotations

from collections.abc import Sequence

from pirjax.errors import ArgumentError
from pirjax.frontend import generator
from pirjax.runtime import DeviceLike, find_device

__all__ = [
    "Generator",
    "get_cuda_rng_state",
    "get_rng_state",
    "manual_seed",
    "seed",
    "set_cuda_rng_state",
    "set_rng_state",
]


def seed(seed: int) -> generator.Generator:
    """Seed the random generator. The same seed gives the same numbers, though not Paddle's."""
    return generator.GENERATOR.manual_seed(seed)


def Generator(device: DeviceLike = None) -> generator.Generator:
    """The generator that a device draws from. As in Paddle, this makes no new one."""
    find_device(device)
    return generator.GENERATOR


def default_cpu_generator() -> generator.Generator:
    """The generator that all devices share."""
    return generator.GENERATOR


def default_cuda_generator(device_id: int) -> generator.Generator:
    """The same, for a GPU that exists."""
    return Generator(f"gpu:{device_id}")


def get_rng_state(device: DeviceLike = None) -> list[generator.GeneratorState]:
    """The state of the random generator, in a list for `set_rng_state`."""
    return [Generator(device).get_state()]


def set_rng_state(
    state_list: Sequence[generator.GeneratorState], device: DeviceLike = None
) -> None:
    """Restore the random generator to a state that `get_rng_state` gave.

    Args:
        state_list: The list that it returned, which holds one generator.
        device: A device that exists, or None. All devices share one generator.
    """
    if len(state_list) != 1:
        raise ArgumentError(f"there is one generator, but the list has {len(state_list)} states")
    Generator(device).set_state(state_list[0])


manual_seed = seed
get_cuda_rng_state = get_rng_state
set_cuda_rng_state = set_rng_state
