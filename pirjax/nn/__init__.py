"""Layers."""

from pirjax.nn import functional as functional
from pirjax.nn import initializer as initializer
from pirjax.nn.containers import *
from pirjax.nn.layer import Layer as Layer
from pirjax.nn.stateless import *
from pirjax.nn.weighted import *
