"""Gradients of eager and traced code."""

from pirjax.autograd.hooks import saved_tensors_hooks
from pirjax.autograd.jacobians import hessian, jacobian
from pirjax.autograd.modes import enable_grad, is_grad_enabled, no_grad, set_grad_enabled
from pirjax.autograd.py_layer import PyLayer, PyLayerContext
from pirjax.frontend import gradients
from pirjax.frontend.gradients import Seeds, Tensors, grad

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
    """`Tensor.backward` for several tensors at once."""
    gradients.backward(tensors, grad_tensors, retain_graph)
