"""What Paddle has in `paddle.tensor.creation`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax import _C_ops as _C_ops
from pirjax import tensor as tensor
from pirjax.framework import ParamAttr as ParamAttr
from pirjax.framework import in_dynamic_mode as in_dynamic_mode
from pirjax.static import create_parameter as create_parameter
from pirjax.tensor import BFloat16Tensor as BFloat16Tensor
from pirjax.tensor import BoolTensor as BoolTensor
from pirjax.tensor import ByteTensor as ByteTensor
from pirjax.tensor import CharTensor as CharTensor
from pirjax.tensor import DoubleTensor as DoubleTensor
from pirjax.tensor import FloatTensor as FloatTensor
from pirjax.tensor import HalfTensor as HalfTensor
from pirjax.tensor import IntTensor as IntTensor
from pirjax.tensor import LongTensor as LongTensor
from pirjax.tensor import ShortTensor as ShortTensor
from pirjax.tensor import arange as arange
from pirjax.tensor import asarray as asarray
from pirjax.tensor import assign as assign
from pirjax.tensor import cauchy_ as cauchy_
from pirjax.tensor import clone as clone
from pirjax.tensor import complex as complex
from pirjax.tensor import diag as diag
from pirjax.tensor import diag_embed as diag_embed
from pirjax.tensor import diagflat as diagflat
from pirjax.tensor import empty as empty
from pirjax.tensor import empty_like as empty_like
from pirjax.tensor import eye as eye
from pirjax.tensor import from_numpy as from_numpy
from pirjax.tensor import full as full
from pirjax.tensor import full_like as full_like
from pirjax.tensor import geometric_ as geometric_
from pirjax.tensor import linspace as linspace
from pirjax.tensor import logspace as logspace
from pirjax.tensor import meshgrid as meshgrid
from pirjax.tensor import ones as ones
from pirjax.tensor import ones_like as ones_like
from pirjax.tensor import polar as polar
from pirjax.tensor import range as range
from pirjax.tensor import split_with_sizes as split_with_sizes
from pirjax.tensor import to_tensor as to_tensor
from pirjax.tensor import tril as tril
from pirjax.tensor import tril_ as tril_
from pirjax.tensor import tril_indices as tril_indices
from pirjax.tensor import triu as triu
from pirjax.tensor import triu_ as triu_
from pirjax.tensor import triu_indices as triu_indices
from pirjax.tensor import zeros as zeros
from pirjax.tensor import zeros_like as zeros_like
