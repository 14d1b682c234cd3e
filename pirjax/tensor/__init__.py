"""Paddle's tensor functions. Importing this package also makes them methods of Tensor."""

import sys
from types import ModuleType
from typing import TYPE_CHECKING

from pirjax.tensor import methods
from pirjax.tensor import operators as operators
from pirjax.tensor.activation import *
from pirjax.tensor.arithmetic import *
from pirjax.tensor.array import *
from pirjax.tensor.complex_numbers import *
from pirjax.tensor.conversion import *
from pirjax.tensor.creation import *
from pirjax.tensor.diagonals import *
from pirjax.tensor.distances import *
from pirjax.tensor.divisors import *
from pirjax.tensor.dlpack import *
from pirjax.tensor.elementwise import *
from pirjax.tensor.floats import *
from pirjax.tensor.from_data import *
from pirjax.tensor.gathering import *
from pirjax.tensor.generated import *
from pirjax.tensor.histograms import *
from pirjax.tensor.joining import *
from pirjax.tensor.logic import *
from pirjax.tensor.manipulation import *
from pirjax.tensor.products import *
from pirjax.tensor.quantiles import *
from pirjax.tensor.random import *
from pirjax.tensor.reduction import *
from pirjax.tensor.repetition import *
from pirjax.tensor.scans import *
from pirjax.tensor.scattering import *
from pirjax.tensor.search import *
from pirjax.tensor.seeds import *
from pirjax.tensor.special import *
from pirjax.tensor.stacking import *
from pirjax.tensor.strided import *

if not TYPE_CHECKING:  # A type checker finds the same names by following the imports.
    _PUBLIC = {
        name: value
        for name, value in globals().items()
        if not name.startswith("_")
        and not isinstance(value, ModuleType)
        and name not in ("ModuleType", "TYPE_CHECKING")
    }
    __all__ = sorted(_PUBLIC)
    methods.add_functions(_PUBLIC)

    class _CallableModule(ModuleType):
        """As in Paddle, `paddle.tensor` is this package and also a function."""

        __call__ = staticmethod(_PUBLIC["as_tensor"])

    sys.modules[__name__].__class__ = _CallableModule
