"""`bind`, and what it works on: tensors, traces and the gradient tape."""

from pirjax.frontend.bind import apply, bind
from pirjax.frontend.convert import TensorLike, as_tensor, constant
from pirjax.frontend.parameter import Parameter
from pirjax.frontend.sizes import SymbolicSize
from pirjax.frontend.state import STATE, grad_mode, unique_name
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.trace import Trace, eagerly, tracing
from pirjax.frontend.traced_tensor import TracedTensor
from pirjax.frontend.writes import write

__all__ = [
    "STATE",
    "Parameter",
    "SymbolicSize",
    "Tensor",
    "TensorLike",
    "Trace",
    "TracedTensor",
    "apply",
    "as_tensor",
    "bind",
    "constant",
    "eagerly",
    "grad_mode",
    "tracing",
    "unique_name",
    "write",
]
