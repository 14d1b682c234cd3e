"""Trading time for memory: activations that the backward pass computes again."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from pirjax.errors import UnsupportedError, UsageError
from pirjax.frontend import STATE, current_mode

__all__ = ["recompute", "recompute_sequential"]


def recompute(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    """Call a function without keeping its activations. The backward pass runs it again for them.

    Args:
        function: A layer or a function. It must run the same ops both times.
        *args: Its arguments. The tensors among them are kept.
        **kwargs: Its keyword arguments, except for these three. With `preserve_rng_state`, which is
            the default, the second run draws the same random numbers as the first. `use_reentrant`
            has no effect: either way, whatever can be done without `recompute` can be done with it.
            `offload_indices` must be empty.
    """
    repeats_draws = kwargs.pop("preserve_rng_state", True)
    kwargs.pop("use_reentrant", None)
    if kwargs.pop("offload_indices", None):
        raise UnsupportedError("recompute keeps its arguments on their device, and offloads none")
    mode = current_mode()
    if not STATE.records_gradients:
        return mode.convert(function)(*args, **kwargs)
    return mode.checkpoint(mode.convert(function), args, kwargs, bool(repeats_draws))


def recompute_sequential(
    ctx: Mapping[str, Any], functions: Iterable[Callable[..., Any]], *args: Any, **kwargs: Any
) -> Any:
    """Call a chain of functions in segments, and `recompute` each segment but the last.

    Args:
        ctx: May have "segments", their number, which is 1 by default, and "preserve_rng_state".
        functions: An `nn.Sequential` or a list. Each takes what the one before has returned.
        *args: The arguments of the first function.
        **kwargs: Options for `recompute`, and keyword arguments of the first function.
    """
    chain, count = list(functions), ctx.get("segments", 1)
    UsageError.unless(
        1 <= count <= len(chain), f"{len(chain)} functions cannot make {count} segments"
    )
    names = "use_reentrant", "offload_indices", "preserve_rng_state"
    options = {name: kwargs.pop(name) for name in names if name in kwargs}
    options.setdefault("preserve_rng_state", ctx.get("preserve_rng_state", True))
    length = len(chain) // count
    last = length * (count - 1)
    for start in range(0, last, length):
        segment = partial(_call_chain, chain[start : start + length])
        args, kwargs = (recompute(segment, *args, **kwargs, **options),), {}
    return _call_chain(chain[last:], *args, **kwargs)


def _call_chain(functions: Sequence[Callable[..., Any]], /, *args: Any, **kwargs: Any) -> Any:
    for function in functions:
        args, kwargs = (current_mode().convert(function)(*args, **kwargs),), {}
    return args[0]
