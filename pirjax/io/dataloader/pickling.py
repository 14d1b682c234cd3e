"""Pickling between a worker and its parent. After a fork, both have each class at one address."""

from __future__ import annotations

import functools
import io
import pickle
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NamedTuple, Self

from pirjax.io.dataloader.errors import WorkerError


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        """Pickle a local class, or one that a notebook has since redefined, by its address."""
        if isinstance(value, type) and not _is_importable(value):
            return _class_at, (id(value), value.__qualname__)
        return NotImplemented


def dumps(value: Any, is_in_band: Callable[[pickle.PickleBuffer], bool] | None = None) -> bytes:
    stream = io.BytesIO()
    _Pickler(stream, protocol=5, buffer_callback=is_in_band).dump(value)
    return stream.getvalue()


def _is_importable(cls: type) -> bool:
    found: Any = sys.modules.get(cls.__module__)
    for name in cls.__qualname__.split("."):
        found = getattr(found, name, None)
    return found is cls


@functools.lru_cache(maxsize=256)
def _class_at(address: int, name: str) -> type:
    unvisited: list[type] = [object]
    seen = set()
    while unvisited:
        cls = unvisited.pop()
        if id(cls) == address and cls.__qualname__ == name:
            return cls
        if id(cls) not in seen:
            seen.add(id(cls))
            unvisited += type.__subclasses__(cls)
    raise WorkerError(
        f"the class {name} was made after the workers started, so only one process has it",
        hint="define it before the loop over the DataLoader",
    )


class Raised(NamedTuple):
    """An exception on its way to another process, with its traceback as text."""

    pickles: list[bytes]
    """The exception itself, if it can be pickled, and then its parts under each of its classes."""
    traceback: str

    @classmethod
    def of(cls, error: BaseException) -> Self:
        kind, text = type(error), "".join(traceback.format_exception(error))
        attributes = {name: value for name, value in vars(error).items() if _can_pickle(value)}
        args = tuple(arg if _can_pickle(arg) else repr(arg) for arg in error.args)
        bases = [base for base in kind.__mro__ if issubclass(base, BaseException)]
        forms = [(base, args, attributes) for base in bases]
        pickles = []
        with suppress(Exception):  # Unpickling calls `__init__`, which may reword the message.
            if str(pickle.loads(whole := dumps(error))) == str(error):
                pickles.append(whole)
        return cls([*pickles, *map(dumps, forms)], text)

    def rebuild(self, origin: str) -> BaseException:
        for data in self.pickles:
            with suppress(Exception):
                form = pickle.loads(data)
                error: BaseException = _new_exception(*form) if isinstance(form, tuple) else form
                break
        else:
            error = WorkerError("an exception could not be rebuilt in this process")
        error.add_note(f"\nRaised in {origin}:\n{self.traceback.rstrip()}")
        return error


def _new_exception(
    kind: type[BaseException], args: tuple[Any, ...], attributes: dict[str, Any]
) -> BaseException:
    error = kind.__new__(kind)
    error.args = args
    vars(error).update(attributes)
    return error


def _can_pickle(value: Any) -> bool:
    try:
        pickle.loads(dumps(value))
    except Exception:
        return False
    return True
