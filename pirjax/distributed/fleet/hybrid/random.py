"""Named streams of random numbers, so that processes can agree on some draws and not on others."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from pirjax.errors import ArgumentError
from pirjax.frontend import GENERATOR
from pirjax.frontend.generator import GeneratorState
from pirjax.tensor import get_rng_state, set_rng_state

MODEL_PARALLEL_RNG = "model_parallel_rng"
States = Mapping[str, Sequence[GeneratorState]]


class RNGStatesTracker:
    """Keeps a state of the random generator under each name."""

    def __init__(self) -> None:
        self.reset()

    def reset(self) -> None:
        """Forget all streams."""
        self.states_: dict[str, GeneratorState] = {}
        self.seeds_: set[int] = set()

    def add(self, name: str, seed: int) -> None:
        """Start a stream. No two may share a name or a seed."""
        if name in self.states_ or seed in self.seeds_:
            raise ArgumentError(f"a stream with the name {name!r} or the seed {seed} exists")
        self.seeds_.add(seed)
        self.states_[name] = seed, 0

    def get_states_tracker(self) -> States:
        """The state of every stream, as plain data."""
        return {name: [state] for name, state in self.states_.items()}

    def set_states_tracker(self, states: States) -> None:
        """Return streams to what `get_states_tracker` gave."""
        for name, (state,) in states.items():
            self._require(name)
            self.states_[name] = state

    @contextmanager
    def rng_state(self, name: str = MODEL_PARALLEL_RNG) -> Iterator[None]:
        """Within it, random ops draw from this stream."""
        self._require(name)
        with _swapped(GENERATOR.get_state, GENERATOR.set_state, self.states_[name]):
            try:
                yield
            finally:
                self.states_[name] = GENERATOR.get_state()

    def _require(self, name: str) -> None:
        if name not in self.states_:
            raise ArgumentError(
                f"there is no random stream {name!r}",
                hint=f"call get_rng_state_tracker().add({name!r}, seed) first",
            )


_TRACKER = RNGStatesTracker()


def get_rng_state_tracker() -> RNGStatesTracker:
    """The process's one tracker."""
    return _TRACKER


@contextmanager
def switch_rng_state_tracker(
    rng_state: Sequence[GeneratorState],
    tracker: States,
    numpy_state: Any,
    random_state: Any,
    custom_state: Any = None,
    custom_get_state_func: Callable[[], Any] | None = None,
    custom_set_state_func: Callable[[Any], object] | None = None,
) -> Iterator[None]:
    """Within it, all generators have earlier states, so that code can repeat its draws.

    Args:
        rng_state: From `get_rng_state`.
        tracker: From the tracker's `get_states_tracker`.
        numpy_state: From `np.random.get_state`.
        random_state: From `random.getstate`.
        custom_state: Any other state, or None.
        custom_get_state_func: Returns that state.
        custom_set_state_func: Sets it.
    """
    swaps: list[tuple[Any, Any, Any]] = [
        (get_rng_state, set_rng_state, rng_state),
        (_TRACKER.get_states_tracker, _TRACKER.set_states_tracker, tracker),
        (np.random.get_state, np.random.set_state, numpy_state),
        (random.getstate, random.setstate, random_state),
    ]
    if custom_state is not None:
        if not (custom_get_state_func and custom_set_state_func):
            raise ArgumentError("a custom_state needs the functions that get and set it")
        swaps.append((custom_get_state_func, custom_set_state_func, custom_state))
    with ExitStack() as stack:
        for swap in swaps:
            stack.enter_context(_swapped(*swap))
        yield


@contextmanager
def _swapped(read: Callable[[], Any], write: Callable[[Any], object], state: Any) -> Iterator[None]:
    previous = read()
    write(state)
    try:
        yield
    finally:
        write(previous)
