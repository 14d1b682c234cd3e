"""Gradients of eager and traced code."""

from pirjax.autograd.derivatives import grad
from pirjax.autograd.hooks import saved_tensors_hooks
from pirjax.autograd.jacobians import hessian, jacobian
from pirjax.autograd.modes import enable_grad, is_grad_enabled, no_grad, set_grad_enabled
from pirjax.autograd.py_layer import PyLayer, PyLayerContext
from pirjax.frontend.autodiff import api as gradients
from pirjax.frontend.autodiff.api import Seeds, Tensors

__all__ = [
    "Function",
    "PyLayer",
    "PyLayerContext",
    "backward",
    "enable_grad",
    "grad",
    "hessian",
    "is_grad_enabled",
    "jacobian",
    "no_grad",
    "saved_tensors_hooks",
    "set_grad_enabled",
]

Function = PyLayer


def backward(tensors: Tensors, grad_tensors: Seeds = None, retain_graph: bool = False) -> None:
    """`Tensor.backward` for several tensors at once.

    Args:
        tensors: The outputs to differentiate, of any shapes. Their gradients are added up.
        grad_tensors: The gradient of each output, with its shape and type. None stands for ones.
        retain_graph: Keep what the tape has saved, so that another backward pass can follow.
    """
    gradients.backward(tensors, grad_tensors, retain_graph)
