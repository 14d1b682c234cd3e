"""Layers, and the functions, initializers and utilities that go with them."""

from pirjax.frontend import Parameter as Parameter
from pirjax.nn import functional as functional
from pirjax.nn import init as init
from pirjax.nn import initializer as initializer
from pirjax.nn import utils as utils
from pirjax.nn.base import Layer as Layer
from pirjax.nn.base import Layer as Module  # noqa: F401
from pirjax.nn.clip import *
from pirjax.nn.containers import *
from pirjax.nn.decode import *
from pirjax.nn.layer import loss as loss
from pirjax.nn.layer.activation import *
from pirjax.nn.layer.common import *
from pirjax.nn.layer.conv import *
from pirjax.nn.layer.distance import *
from pirjax.nn.layer.loss import *
from pirjax.nn.layer.norm import *
from pirjax.nn.layer.pooling import *
from pirjax.nn.layer.rnn import *
from pirjax.nn.layer.transformer import *
from pirjax.nn.layer.vision import *
