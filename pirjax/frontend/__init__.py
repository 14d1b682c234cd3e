"""From Python to ops: `Tensor`, `bind`, the interpreters and modes, autodiff and capture."""

from pirjax.frontend.bind import apply, bind
from pirjax.frontend.convert import TensorLike, as_tensor, constant
from pirjax.frontend.interpreter import Interpreter, current_mode
from pirjax.frontend.modes import EAGER
from pirjax.frontend.parameter import Parameter
from pirjax.frontend.sizes import SymbolicSize
from pirjax.frontend.state import STATE, grad_mode, unique_name
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.traced_tensor import TracedTensor
from pirjax.frontend.writes import write

__all__ = [
    "EAGER",
    "STATE",
    "Interpreter",
    "Parameter",
    "SymbolicSize",
    "Tensor",
    "TensorLike",
    "TracedTensor",
    "apply",
    "as_tensor",
    "bind",
    "constant",
    "current_mode",
    "grad_mode",
    "unique_name",
    "write",
]
