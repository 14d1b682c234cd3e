"""The callbacks of one run: the user's, and a default for each kind that those lack."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.hapi.callbacks.base import Callback, CallbackList
from pirjax.hapi.callbacks.control import EarlyStopping, LRScheduler, ModelCheckpoint
from pirjax.hapi.callbacks.reporting import ProgBarLogger

__all__ = ["with_defaults"]


def with_defaults(
    given: Callback | Sequence[Callback] | None,
    model: Any,
    log_freq: int,
    verbose: int,
    save_freq: int = 1,
    save_dir: str | None = None,
    **params: Any,
) -> CallbackList:
    chosen = list(given) if isinstance(given, Sequence) else [given] if given else []

    def lacks(kind: type[Callback]) -> bool:
        return not any(isinstance(callback, kind) for callback in chosen)

    if verbose and lacks(ProgBarLogger):
        chosen.insert(0, ProgBarLogger(log_freq, verbose))
    if lacks(ModelCheckpoint):
        chosen.append(ModelCheckpoint(save_freq, save_dir))
    if lacks(LRScheduler):
        chosen.append(LRScheduler())
    for callback in chosen:
        if isinstance(callback, EarlyStopping):
            callback.save_dir = save_dir
    callbacks = CallbackList(chosen)
    callbacks.call("set_model", model)
    unknown: dict[str, Any] = {"batch_size": None, "epochs": None, "steps": None, "metrics": []}
    callbacks.call("set_params", {**unknown, "verbose": verbose, **params})
    return callbacks
