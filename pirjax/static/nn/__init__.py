"""Control flow, and layers as functions that make their own parameters."""

from pirjax.static.nn.control_flow import *
from pirjax.static.nn.layers import *
from pirjax.static.nn.retired import RETIRED as _RETIRED

globals().update(_RETIRED)
