"""Analyses of programs, and transformations from one program to another."""

from pirjax.passes.activity import differentiable_values
from pirjax.passes.prune import for_test, prune, remove_dead_code

__all__ = ["differentiable_values", "for_test", "prune", "remove_dead_code"]
