"""Symbolic dimensions, and what shape rules say with them."""

from pirjax.compiler.symbolic import ArrayMeta as ArrayMeta
from pirjax.compiler.symbolic import Constraints as Constraints
from pirjax.compiler.symbolic import Dim as Dim
from pirjax.compiler.symbolic import DimExpr as DimExpr
from pirjax.compiler.symbolic import Interval as Interval
from pirjax.compiler.symbolic import Solver as Solver
from pirjax.compiler.symbolic import TensorMeta as TensorMeta
from pirjax.compiler.symbolic import VectorMeta as VectorMeta
from pirjax.compiler.symbolic import bounds as bounds
from pirjax.compiler.symbolic import broadcast as broadcast
from pirjax.compiler.symbolic import maximum as maximum
from pirjax.compiler.symbolic import minimum as minimum
from pirjax.compiler.symbolic import parse_dim as parse_dim
from pirjax.compiler.symbolic import product as product
from pirjax.compiler.symbolic import substitute as substitute
from pirjax.compiler.symbolic import symbol as symbol
from pirjax.compiler.symbolic import symbols_of as symbols_of
from pirjax.compiler.symbolic import total as total
