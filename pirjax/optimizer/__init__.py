"""Optimizers. One `step` serves eager code, traced functions and static programs."""

from pirjax import nn as _nn  # noqa: F401 - before its modules, for threads
from pirjax._lazy import import_on_first_use as _import_on_first_use
from pirjax.optimizer import lr as lr
from pirjax.optimizer.base import Optimizer as Optimizer
from pirjax.optimizer.composed import *
from pirjax.optimizer.fused import *
from pirjax.optimizer.lbfgs import LBFGS as LBFGS
from pirjax.optimizer.moments import *

_import_on_first_use(__name__)  # The modules at Paddle's internal paths.
