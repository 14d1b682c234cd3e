"""`grad`, which in eager code chooses between running op by op and compiling."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext
from typing import Any

from pirjax.compiler.nests import listed
from pirjax.frontend import EAGER, Tensor, current_mode
from pirjax.frontend.autodiff import api
from pirjax.frontend.autodiff.api import Seeds, Tensors
from pirjax.runtime.tiering import TIER, checks_results
from pirjax.runtime.values import is_tracer

LEAST_ELEMENTS = 4096
"""With smaller inputs, recording a pass's ops takes as long as running them."""


def grad(
    outputs: Tensors,
    inputs: Tensors,
    grad_outputs: Seeds = None,
    retain_graph: bool | None = None,
    create_graph: bool = False,
    only_inputs: bool = True,
    allow_unused: bool = False,
    no_grad_vars: Tensors | set[Tensor] | None = None,
) -> list[Any]:
    options = retain_graph, create_graph, only_inputs, allow_unused, no_grad_vars
    with _scope(listed(outputs), listed(inputs)) if create_graph else nullcontext():
        return api.grad(outputs, inputs, grad_outputs, *options)


grad.__doc__ = api.grad.__doc__


def _scope(outputs: list[Any], inputs: list[Any]) -> AbstractContextManager[object]:
    may_compile = current_mode() is EAGER and TIER.get() == "auto" and not checks_results()
    if not may_compile or any(
        type(x) is not Tensor or is_tracer(x.contents.array) for x in outputs
    ):
        return nullcontext()
    if not any(isinstance(x, Tensor) and x.size >= LEAST_ELEMENTS for x in inputs):
        return nullcontext()
    # Only now, since few programs need what `to_static` is made of.
    from pirjax.frontend.lazy.recurring import compiled_if_recurring

    return compiled_if_recurring()
