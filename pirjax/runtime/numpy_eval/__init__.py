"""Evaluates a jaxpr with NumPy, to get XLA's results on a CPU without waiting for its compiler.

`evaluator.py` walks the jaxpr. Each of the other modules registers the rules for one family of
JAX's primitives. Results differ from XLA's only by rounding: whatever a rule cannot compute in that
way raises `Unsupported`, and the caller compiles the jaxpr instead.
"""

from pirjax.runtime.numpy_eval import (  # noqa: F401
    arithmetic,
    control_flow,
    conversion,
    indexing,
    layout,
    ordering,
    products,
    reductions,
    threefry,
    transcendental,
)
from pirjax.runtime.numpy_eval.evaluator import QUIET, Budget, Evaluator
from pirjax.runtime.numpy_eval.rules import Unsupported

__all__ = ["QUIET", "Budget", "Evaluator", "Unsupported"]
