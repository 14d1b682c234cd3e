"""Analyses of programs, and transformations from one program to another."""

from pirjax.compiler.passes.activity import differentiable_values
from pirjax.compiler.passes.dead_code import remove_dead_code
from pirjax.compiler.passes.manager import PASSES, PassManager, PassRecord, register_pass
from pirjax.compiler.passes.modes import for_test, for_training
from pirjax.compiler.passes.patterns import Pattern, Rewriter, apply_patterns, attribute, pattern
from pirjax.compiler.passes.surgery import extract, find_value, with_input_shapes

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
