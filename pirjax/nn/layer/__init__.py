"""The layers, in modules that have Paddle's names.

Those that only call a function or change a default are generated from `codegen/layers.yaml`.
"""

from pirjax._lazy import import_on_first_use as _import_on_first_use
from pirjax.nn.layer.activation import *
from pirjax.nn.layer.common import *
from pirjax.nn.layer.container import *
from pirjax.nn.layer.conv import *
from pirjax.nn.layer.distance import *
from pirjax.nn.layer.loss import *
from pirjax.nn.layer.norm import *
from pirjax.nn.layer.pooling import *
from pirjax.nn.layer.rnn import *
from pirjax.nn.layer.transformer import *
from pirjax.nn.layer.vision import *

_import_on_first_use(__name__)  # The modules at Paddle's internal paths.
