"""The Kullback-Leibler divergence, chosen by the classes of both distributions."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from typing import Any, TypeAlias, TypeVar

from pirjax.distribution.base import Distribution
from pirjax.distribution.exponential_family import ExponentialFamily
from pirjax.errors import DTypeError, UnsupportedError
from pirjax.frontend import Tensor

Divergence: TypeAlias = Callable[[Any, Any], Tensor]
F = TypeVar("F", bound=Divergence)

_REGISTERED: dict[tuple[type, type], Divergence] = {}


def kl_divergence(p: Distribution, q: Distribution) -> Tensor:
    """KL(p || q) in nats, by the most specific function that is registered for their classes.

    A class's own `kl_divergence` method counts as registered for two of its instances.

    Args:
        p: The distribution under which the expectation is taken.
        q: The one that it is compared with. The two batches broadcast.
    """
    left, right = type(p).__mro__, type(q).__mro__
    abstract = {Distribution} if type(p) is type(q) else {Distribution, ExponentialFamily}
    families = [cls for cls in left if cls not in abstract and "kl_divergence" in vars(cls)]
    known: dict[tuple[type, type], Divergence] = {(cls, cls): _by_method for cls in families}
    matches = {
        (left.index(first), right.index(second)): function
        for (first, second), function in (known | _REGISTERED).items()
        if first in left and second in right
    }
    names = f"{type(p).__name__} and {type(q).__name__}"
    if not matches:
        raise UnsupportedError(
            f"there is no divergence between {names}", hint="add one with register_kl"
        )
    chosen = matches[min(matches)]
    if chosen is not matches[min(matches, key=lambda distances: distances[::-1])]:
        message = f"several divergences fit {names}; register one for exactly these classes"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return chosen(p, q)


def register_kl(cls_p: type[Distribution], cls_q: type[Distribution]) -> Callable[[F], F]:
    """A decorator that makes `kl_divergence` call a function of p and q.

    Args:
        cls_p: The class of p. Its subclasses match too.
        cls_q: The class of q, likewise.
    """
    for cls in (cls_p, cls_q):
        if not (isinstance(cls, type) and issubclass(cls, Distribution)):
            raise DTypeError(f"register_kl takes subclasses of Distribution, not {cls!r}")

    def register(function: F) -> F:
        _REGISTERED[cls_p, cls_q] = function
        return function

    return register


def _by_method(p: Distribution, q: Distribution) -> Tensor:
    return p.kl_divergence(q)
