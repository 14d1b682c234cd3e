"""Layers."""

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
from pirjax.nn.layers import loss as loss
from pirjax.nn.layers.activation import *
from pirjax.nn.layers.attention import *
from pirjax.nn.layers.batch_norm import *
from pirjax.nn.layers.cells import *
from pirjax.nn.layers.convolution import *
from pirjax.nn.layers.dense import *
from pirjax.nn.layers.dropout import *
from pirjax.nn.layers.image import *
from pirjax.nn.layers.loss import *
from pirjax.nn.layers.normalization import *
from pirjax.nn.layers.padding import *
from pirjax.nn.layers.pooling import *
from pirjax.nn.layers.recurrent import *
from pirjax.nn.layers.transformer import *
from pirjax.nn.layers.vocabulary import *
