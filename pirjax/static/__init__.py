"""Building programs statement by statement, and running them with feeds and fetches."""

from pirjax import nn as _nn  # noqa: F401 - before its modules, for threads
from pirjax.compiler.ops import Program as Program
from pirjax.frontend import InputSpec as InputSpec
from pirjax.frontend import Tensor as Variable  # noqa: F401
from pirjax.nn.parameters import create_parameter as create_parameter
from pirjax.static import nn as nn
from pirjax.static.backward import *
from pirjax.static.executor import *
from pirjax.static.graph import *
from pirjax.static.io import *
from pirjax.static.scope import *
from pirjax.tensor.indexing import setitem as setitem
