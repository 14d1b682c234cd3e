"""What Paddle has in `paddle.nn.functional.activation`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax import _C_ops as _C_ops
from pirjax.nn.functional import celu as celu
from pirjax.nn.functional import elu as elu
from pirjax.nn.functional import elu_ as elu_
from pirjax.nn.functional import gelu as gelu
from pirjax.nn.functional import glu as glu
from pirjax.nn.functional import gumbel_softmax as gumbel_softmax
from pirjax.nn.functional import hardshrink as hardshrink
from pirjax.nn.functional import hardsigmoid as hardsigmoid
from pirjax.nn.functional import hardswish as hardswish
from pirjax.nn.functional import hardtanh as hardtanh
from pirjax.nn.functional import hardtanh_ as hardtanh_
from pirjax.nn.functional import leaky_relu as leaky_relu
from pirjax.nn.functional import leaky_relu_ as leaky_relu_
from pirjax.nn.functional import log_sigmoid as log_sigmoid
from pirjax.nn.functional import log_softmax as log_softmax
from pirjax.nn.functional import maxout as maxout
from pirjax.nn.functional import mish as mish
from pirjax.nn.functional import prelu as prelu
from pirjax.nn.functional import relu as relu
from pirjax.nn.functional import relu6 as relu6
from pirjax.nn.functional import relu_ as relu_
from pirjax.nn.functional import rrelu as rrelu
from pirjax.nn.functional import selu as selu
from pirjax.nn.functional import sigmoid as sigmoid
from pirjax.nn.functional import silu as silu
from pirjax.nn.functional import softmax as softmax
from pirjax.nn.functional import softmax_ as softmax_
from pirjax.nn.functional import softplus as softplus
from pirjax.nn.functional import softshrink as softshrink
from pirjax.nn.functional import softsign as softsign
from pirjax.nn.functional import swiglu as swiglu
from pirjax.nn.functional import swish as swish
from pirjax.nn.functional import tanh as tanh
from pirjax.nn.functional import tanh_ as tanh_
from pirjax.nn.functional import tanhshrink as tanhshrink
from pirjax.nn.functional import thresholded_relu as thresholded_relu
from pirjax.nn.functional import thresholded_relu_ as thresholded_relu_
