"""Functions that act on layers and on their parameters."""

from pirjax.nn.utils.clipping import *
from pirjax.nn.utils.reparameterization import *
from pirjax.nn.utils.vectors import *
