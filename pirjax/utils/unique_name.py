"""The numbering behind the names of tensors and parameters."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from pirjax.frontend import unique_name
from pirjax.frontend.names import NameGenerator

__all__ = ["generate", "guard", "switch"]


def generate(key: str) -> str:
    """The key with a number that it has not had before, as in `fc_0`."""
    return unique_name(key)


def switch(new_generator: NameGenerator | None = None) -> NameGenerator:
    """Switch to another name generator, or to a fresh one, and return the previous generator."""
    previous, NameGenerator.current = NameGenerator.current, new_generator or NameGenerator()
    return previous


@contextmanager
def guard(new_generator: NameGenerator | str | None = None) -> Iterator[None]:
    """Within the block, number names afresh. A string goes in front of each."""
    if isinstance(new_generator, str):
        new_generator = NameGenerator(new_generator)
    previous = switch(new_generator)
    try:
        yield
    finally:
        switch(previous)
