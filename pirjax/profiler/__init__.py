"""Timing a loop's steps, and tracing XLA's work in them with JAX's profiler."""

from pirjax.profiler import utils as utils
from pirjax.profiler.profiler import *
from pirjax.profiler.schedule import *
from pirjax.profiler.statistics import *
from pirjax.profiler.utils import *
