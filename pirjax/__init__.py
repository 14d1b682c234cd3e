"""pirjax: Paddle's PIR in pure Python, on JAX. Use it as `import pirjax as paddle`."""

from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi

from pirjax._collector import making_lasting_objects as _making_lasting_objects

with _making_lasting_objects():
    from pirjax import _C_ops as _C_ops
    from pirjax import autograd as autograd
    from pirjax import device as device
    from pirjax import dispatch as dispatch
    from pirjax import display as display
    from pirjax import errors as errors
    from pirjax import fft as fft
    from pirjax import framework as framework
    from pirjax import geometric as geometric
    from pirjax import inference as inference
    from pirjax import io as io
    from pirjax import jit as jit
    from pirjax import linalg as linalg
    from pirjax import nn as nn
    from pirjax import ops as ops
    from pirjax import optimizer as optimizer
    from pirjax import pir as pir
    from pirjax import regularizer as regularizer
    from pirjax import signal as signal
    from pirjax import static as static
    from pirjax import symbolic as symbolic
    from pirjax import utils as utils
    from pirjax import version as version
    from pirjax import vision as vision
    from pirjax.autograd import enable_grad as enable_grad
    from pirjax.autograd import grad as grad
    from pirjax.autograd import is_grad_enabled as is_grad_enabled
    from pirjax.autograd import no_grad as no_grad
    from pirjax.autograd import set_grad_enabled as set_grad_enabled
    from pirjax.compat.alias import install_as_paddle as install_as_paddle
    from pirjax.compiler.dtypes import *
    from pirjax.compiler.dtypes import DType as dtype  # noqa: F401
    from pirjax.compiler.dtypes import bool_ as bool  # noqa: F401
    from pirjax.device import *
    from pirjax.device import cuda as cuda
    from pirjax.framework import get_flags as get_flags
    from pirjax.framework import set_flags as set_flags
    from pirjax.frontend import Tensor as Tensor
    from pirjax.io.samplers import batch as batch
    from pirjax.linalg import cholesky as cholesky
    from pirjax.linalg import eigvalsh as eigvalsh
    from pirjax.linalg import norm as norm
    from pirjax.nn.functional import adaptive_avg_pool1d as adaptive_avg_pool1d
    from pirjax.nn.functional import conv1d as conv1d
    from pirjax.nn.functional import conv2d as conv2d
    from pirjax.nn.functional import conv3d as conv3d
    from pirjax.nn.functional import group_norm as group_norm
    from pirjax.nn.functional import layer_norm as layer_norm
    from pirjax.nn.parameters import LazyGuard as LazyGuard
    from pirjax.nn.parameters import ParamAttr as ParamAttr
    from pirjax.nn.parameters import create_parameter as create_parameter
    from pirjax.serialization import *
    from pirjax.static.graph import disable_static as disable_static
    from pirjax.static.graph import enable_static as enable_static
    from pirjax.static.graph import in_dynamic_mode as in_dynamic_mode
    from pirjax.tensor import *

    # isort: split
    from pirjax.compat import module_paths as _module_paths  # noqa: F401

__version__ = "0.1.0"

newaxis = None
half, float, double, cfloat, cdouble = float16, float32, float64, complex64, complex128  # noqa: F405
short, int, long = int16, int32, int64  # noqa: F405


def __getattr__(name: str) -> object:
    """`pirjax.testing` brings in unittest, so it is imported on first use."""
    if name == "testing":
        import importlib

        return importlib.import_module("pirjax.testing")
    raise AttributeError(f"module 'pirjax' has no attribute {name!r}")
