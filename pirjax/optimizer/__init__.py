"""Optimizers. One `step` serves eager code, traced functions and static programs."""

from pirjax.optimizer import lr as lr
from pirjax.optimizer.base import Optimizer as Optimizer
from pirjax.optimizer.composed import *
from pirjax.optimizer.fused import *
from pirjax.optimizer.lbfgs import LBFGS as LBFGS
from pirjax.optimizer.moments import *
