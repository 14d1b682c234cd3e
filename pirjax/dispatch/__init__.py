"""`bind`, and what it works on: tensors, traces and the gradient tape."""

from pirjax.dispatch.bind import apply, bind
from pirjax.dispatch.convert import TensorLike, as_tensor, constant
from pirjax.dispatch.parameter import Parameter
from pirjax.dispatch.sizes import SymbolicSize
from pirjax.dispatch.state import STATE, grad_mode, unique_name
from pirjax.dispatch.tensor import Tensor
from pirjax.dispatch.trace import Trace, tracing
from pirjax.dispatch.traced_tensor import TracedTensor
from pirjax.dispatch.writes import write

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
    "grad_mode",
    "tracing",
    "unique_name",
    "write",
]
