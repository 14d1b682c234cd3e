"""The names of the top level that are imported on first use."""

from pirjax import amp as amp
from pirjax import callbacks as callbacks
from pirjax import dataset as dataset
from pirjax import dispatch as dispatch
from pirjax import display as display
from pirjax import distributed as distributed
from pirjax import distribution as distribution
from pirjax import fft as fft
from pirjax import framework as framework
from pirjax import geometric as geometric
from pirjax import hapi as hapi
from pirjax import incubate as incubate
from pirjax import inference as inference
from pirjax import io as io
from pirjax import jit as jit
from pirjax import metric as metric
from pirjax import nn as nn
from pirjax import ops as ops
from pirjax import optimizer as optimizer
from pirjax import pir as pir
from pirjax import profiler as profiler
from pirjax import regularizer as regularizer
from pirjax import sparse as sparse
from pirjax import static as static
from pirjax import symbolic as symbolic
from pirjax import utils as utils
from pirjax import vision as vision
from pirjax.amp import autocast as autocast
from pirjax.amp import get_autocast_cpu_dtype as get_autocast_cpu_dtype
from pirjax.amp import get_autocast_dtype as get_autocast_dtype
from pirjax.amp import get_autocast_gpu_dtype as get_autocast_gpu_dtype
from pirjax.amp import is_autocast_enabled as is_autocast_enabled
from pirjax.compat.alias import install_as_paddle as install_as_paddle
from pirjax.distributed import DataParallel as DataParallel
from pirjax.framework import core as core
from pirjax.framework import get_flags as get_flags
from pirjax.framework import set_flags as set_flags
from pirjax.hapi import Model as Model
from pirjax.hapi import flops as flops
from pirjax.hapi import summary as summary
from pirjax.io.samplers import batch as batch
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

# isort: split
from pirjax.compat import module_paths as _module_paths  # noqa: F401
