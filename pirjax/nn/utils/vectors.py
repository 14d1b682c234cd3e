"""Parameters as one flat vector."""

from __future__ import annotations

from collections.abc import Iterable

from pirjax.errors import ShapeError
from pirjax.frontend import Tensor, grad_mode
from pirjax.tensor import concat

__all__ = ["parameters_to_vector", "vector_to_parameters"]


def parameters_to_vector(parameters: Iterable[Tensor], name: str | None = None) -> Tensor:
    """A new leaf with the elements of all the parameters. Its gradient does not reach them."""
    with grad_mode(False):
        vector = concat([parameter.reshape([-1]) for parameter in parameters])
    vector.stop_gradient = False
    return vector


def vector_to_parameters(
    vec: Tensor, parameters: Iterable[Tensor], name: str | None = None
) -> None:
    """Fill the parameters from the start of a vector.

    Args:
        vec: A 1-D tensor, as from `parameters_to_vector`. Elements left over are ignored.
        parameters: Are overwritten in place, in order, and keep their shapes.
    """
    parameters, start = list(parameters), 0
    needed = sum(parameter.size for parameter in parameters)
    if vec.ndim != 1 or vec.size < needed:
        raise ShapeError(f"the parameters need a vector of {needed} elements, not {vec.shape}")
    for parameter in parameters:
        parameter.set_value(vec[start : start + parameter.size].reshape(parameter.shape))
        start += parameter.size
