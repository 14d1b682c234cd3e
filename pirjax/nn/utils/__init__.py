"""Functions that act on layers and on their parameters."""

from pirjax.nn.utils.clipping import *
