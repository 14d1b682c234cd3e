"""Dimension expressions and constraints. This layer knows no IR and no JAX."""

from pirjax.symbolic.bounds import Interval, bounds
from pirjax.symbolic.constraints import Constraints, Requirement, product, total
from pirjax.symbolic.expr import Dim, DimExpr, symbol, symbols_of
from pirjax.symbolic.functions import broadcast, maximum, minimum, substitute
from pirjax.symbolic.meta import (
    ArrayMeta,
    Element,
    Meta,
    Shape,
    TensorMeta,
    VectorMeta,
    format_shape,
    shapes_differ,
)
from pirjax.symbolic.parse import as_dim, parse_dim
from pirjax.symbolic.ratio import Ratio
from pirjax.symbolic.solver import Solver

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
