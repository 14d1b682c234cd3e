"""Analyses of programs, and transformations from one program to another."""

from pirjax.passes.activity import differentiable_values
from pirjax.passes.dead_code import remove_dead_code
from pirjax.passes.manager import PASSES, PassManager, PassRecord, register_pass
from pirjax.passes.modes import for_test, for_training
from pirjax.passes.patterns import Pattern, Rewriter, apply_patterns, attribute, pattern
from pirjax.passes.surgery import extract, find_value, with_input_shapes

__all__ = [
    "PASSES",
    "PassManager",
    "PassRecord",
    "Pattern",
    "Rewriter",
    "apply_patterns",
    "attribute",
    "differentiable_values",
    "extract",
    "find_value",
    "for_test",
    "for_training",
    "pattern",
    "register_pass",
    "remove_dead_code",
    "with_input_shapes",
]
