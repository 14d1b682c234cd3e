"""Tracing branches and loops whose values are nests of tensors and numbers."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from pirjax.errors import ArgumentError
from pirjax.frontend import structure
from pirjax.frontend.convert import as_tensor
from pirjax.frontend.interpreter import current_mode
from pirjax.frontend.tensor import Tensor
from pirjax.frontend.tracing.recorder import Recorder
from pirjax.frontend.tracing.regions import trace_if, trace_while


def trace_cond(trace: Recorder, pred: Any, *branches: Callable[[], Any]) -> Any:
    templates: list[Any] = []

    def run(branch: Callable[[], Any]) -> list[Tensor]:
        result = _numbers_as_tensors(current_mode().convert(branch)())
        templates.append(structure.hollow(result))
        return _tensors_like(templates[0], result, "the branches return")

    results = trace_if(trace, as_tensor(pred), *(partial(run, branch) for branch in branches))
    return structure.fill(templates[0], results)


def trace_while_loop(
    trace: Recorder, cond: Callable[..., Any], body: Callable[..., Any], variables: list[Any]
) -> list[Any]:
    variables = _numbers_as_tensors(variables)
    template = structure.hollow(variables)

    def step(tensors: list[Tensor]) -> list[Tensor]:
        following = _numbers_as_tensors(body(*structure.fill(template, tensors)))
        condition = as_tensor(cond(*following))
        return [condition, *_tensors_like(template, following, "the body takes and returns")]

    results = trace_while(trace, as_tensor(cond(*variables)), structure.tensors(variables), step)
    return list(structure.fill(template, results))


def _numbers_as_tensors(nest: Any) -> Any:
    return structure.map_tensors(as_tensor, nest, also=(bool, int, float))


def _tensors_like(template: Any, nest: Any, subject: str) -> list[Tensor]:
    """The tensors of `nest`, in the order of `template`, whose nesting it must have."""
    outlines = structure.outline(template), structure.outline(nest)
    if outlines[0] != outlines[1]:
        raise ArgumentError("{} different structures: {} and {}".format(subject, *outlines))
    return list(structure.match(template, nest, ""))
