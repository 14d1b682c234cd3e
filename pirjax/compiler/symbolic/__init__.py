"""Symbolic sizes: expressions over symbols, and a solver for constraints between them.

This package knows nothing of the IR, and does not import JAX.
"""

from pirjax.compiler.symbolic.bounds import Interval, bounds
from pirjax.compiler.symbolic.constraints import Constraints, Requirement, product, total
from pirjax.compiler.symbolic.expr import Dim, DimExpr, symbol, symbols_of
from pirjax.compiler.symbolic.functions import broadcast, maximum, minimum, substitute
from pirjax.compiler.symbolic.meta import (
    ArrayMeta,
    Element,
    Meta,
    Shape,
    TensorMeta,
    VectorMeta,
    format_shape,
    shapes_differ,
)
from pirjax.compiler.symbolic.parse import as_dim, parse_dim
from pirjax.compiler.symbolic.ratio import Ratio
from pirjax.compiler.symbolic.solver import Solver

__all__ = [
    "ArrayMeta",
    "Constraints",
    "Dim",
    "DimExpr",
    "Element",
    "Interval",
    "Meta",
    "Ratio",
    "Requirement",
    "Shape",
    "Solver",
    "TensorMeta",
    "VectorMeta",
    "as_dim",
    "bounds",
    "broadcast",
    "format_shape",
    "maximum",
    "minimum",
    "parse_dim",
    "product",
    "shapes_differ",
    "substitute",
    "symbol",
    "symbols_of",
    "total",
]
