"""From Python to ops: `Tensor`, `bind`, the interpreters and modes, autodiff and capture."""

from pirjax.frontend.bind import apply, bind
from pirjax.frontend.call_site import user_line
from pirjax.frontend.convert import TENSORS, TensorLike, as_tensor, constant, scalar
from pirjax.frontend.docstrings import args_from
from pirjax.frontend.generator import GENERATOR
from pirjax.frontend.interpreter import Interpreter, current_mode, in_static_mode
from pirjax.frontend.modes import EAGER
from pirjax.frontend.names import unique_name
from pirjax.frontend.parameter import Parameter
from pirjax.frontend.sizes import SymbolicSize
from pirjax.frontend.spec import InputSpec
from pirjax.frontend.state import STATE, grad_mode
from pirjax.frontend.tensor import NDArray, Tensor, View, to_device, to_numpy
from pirjax.frontend.traced_tensor import TracedTensor
from pirjax.frontend.writes import write

__all__ = [
    "EAGER",
    "GENERATOR",
    "STATE",
    "TENSORS",
    "InputSpec",
    "Interpreter",
    "NDArray",
    "Parameter",
    "SymbolicSize",
    "Tensor",
    "TensorLike",
    "TracedTensor",
    "View",
    "apply",
    "args_from",
    "as_tensor",
    "bind",
    "constant",
    "current_mode",
    "grad_mode",
    "in_static_mode",
    "scalar",
    "to_device",
    "to_numpy",
    "unique_name",
    "user_line",
    "write",
]
