"""What all transforms share, and their composition."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from types import GenericAlias
from typing import Any

from pirjax.errors import ArgumentError, TracingError, UnsupportedError, UsageError
from pirjax.frontend.interpreter import current_mode
from pirjax.vision.transforms.images import Image, is_tensor

Keys = Sequence[str] | None


class Compose:
    """Applies transforms in turn.

    Args:
        transforms: Callables of one argument, each of which gets the result of the one before.
    """

    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __init__(self, transforms: Sequence[Callable[[Any], Any]]) -> None:
        self.transforms = transforms

    def __call__(self, data: Any) -> Any:
        for index, transform in enumerate(self.transforms):
            try:
                data = transform(data)
            except Exception as error:
                error.add_note(f"in transform {index} of a Compose: {transform!r}")
                raise
        return data

    def __repr__(self) -> str:
        lines = (f"    {transform}" for transform in self.transforms)
        return "\n".join([f"{type(self).__name__}(", *lines, ")"])


class BaseTransform:
    """The base of transforms, which take an image, or a tuple of an image and its annotations.

    A subclass defines `_apply_image`, and `_apply_KEY` for each other key that it takes. If these
    must agree on a random choice, `_get_params` makes it, and they find it in `self.params`.

    Args:
        keys: What each item of a tuple is, such as `("image", "boxes", "mask")`. Further items are
            returned unchanged. None means `("image",)`.
    """

    __class_getitem__ = classmethod(GenericAlias)  # type: ignore[var-annotated]

    def __init__(self, keys: Keys = None) -> None:
        self.keys = ("image",) if keys is None else keys
        if isinstance(keys, str) or not isinstance(self.keys, Sequence):
            raise ArgumentError(f"keys must be a sequence of strings, not {keys!r}")
        for key in self.keys:
            if self._get_apply(key) is None:
                raise self._lacking(key)
        self.params: Any = None

    def __call__(self, inputs: Any) -> Any:
        items = inputs if isinstance(inputs, tuple) else (inputs,)
        self.params = self._get_params(items)
        applied = [self._get_apply(key)(item) for key, item in zip(self.keys, items)]
        results = (*applied, *items[len(applied) :])
        return results[0] if len(results) == 1 else results

    def _get_params(self, inputs: tuple[Any, ...]) -> Any:
        """What all the items of one call share."""
        return None

    def _get_apply(self, key: str) -> Any:
        return getattr(self, f"_apply_{key}", None)

    def _lacking(self, key: str) -> UnsupportedError:
        return UnsupportedError(
            f"{type(self).__name__} cannot transform {key!r}",
            hint=f"define _apply_{key} in a subclass",
        )

    def _apply_image(self, image: Image, /) -> Image:
        raise self._lacking("image")

    def _apply_boxes(self, boxes: Any) -> Any:
        raise self._lacking("boxes")

    def _apply_mask(self, mask: Any) -> Any:
        raise self._lacking("mask")

    def _apply_coords(self, coords: Any) -> Any:
        raise self._lacking("coords")


class RandomTransform(BaseTransform):
    """Draws from `random` and `np.random`, in the order in which Paddle does."""

    def __call__(self, inputs: Any) -> Any:
        items = inputs if isinstance(inputs, tuple) else (inputs,)
        if not current_mode().has_values and any(map(is_tensor, items[: len(self.keys)])):
            raise TracingError(
                f"{type(self).__name__} draws on the host, so a program would repeat one draw",
                hint="apply it in the data set, or outside the traced function",
            )
        return super().__call__(inputs)


def as_fraction(value: float, name: str) -> float:
    UsageError.unless(0 <= value <= 1, f"{name} must be from 0 to 1, not {value}")
    return value


def as_range(bounds: Sequence[float], name: str, low: float, high: float) -> Sequence[float]:
    UsageError.unless(
        len(bounds) == 2 and low <= bounds[0] <= bounds[1] <= high,
        f"{name} must be a lower and an upper bound from {low} to {high}, not {bounds}",
    )
    return bounds
