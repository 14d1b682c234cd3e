"""Modes, flags, and the names that scripts take from `paddle.framework`."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from types import SimpleNamespace
from typing import TypeAlias

from pirjax import static as _static  # noqa: F401 - before its modules, for threads
from pirjax._lazy import import_on_first_use as _import_on_first_use
from pirjax.autograd import no_grad as no_grad
from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DTypeLike, as_dtype
from pirjax.compiler.dtypes import get_default_dtype as get_default_dtype
from pirjax.compiler.dtypes import set_default_dtype as set_default_dtype
from pirjax.compiler.ir import Block as Block
from pirjax.compiler.ops import Program as Program
from pirjax.device import CPUPlace as CPUPlace
from pirjax.device import CUDAPlace as CUDAPlace
from pirjax.device import is_compiled_with_cuda
from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.frontend import Parameter as Parameter
from pirjax.frontend import Tensor
from pirjax.nn.parameters import ParamAttr as ParamAttr
from pirjax.serialization import load as load
from pirjax.serialization import save as save
from pirjax.static.graph import in_dynamic_mode as in_dynamic_mode
from pirjax.tensor import seed as seed

EagerParamBase, Variable = Parameter, Tensor
in_dygraph_mode = in_dynamic_mode
VarDesc = SimpleNamespace(
    VarType=SimpleNamespace(
        BF16=dtypes.bfloat16,
        FP16=dtypes.float16,
        FP32=dtypes.float32,
        FP64=dtypes.float64,
        INT32=dtypes.int32,
        INT64=dtypes.int64,
        DENSE_TENSOR="dense_tensor",
    )
)
"""The older names of types, which subclasses of optimizers give to `_add_accumulator`."""

Flag: TypeAlias = bool | str | float
_TUNING = (
    "FLAGS_allocator_strategy",
    "FLAGS_conv_workspace_size_limit",
    "FLAGS_cudnn_batchnorm_spatial_persistent",
    "FLAGS_cudnn_exhaustive_search",
    "FLAGS_eager_delete_tensor_gb",
    "FLAGS_fraction_of_gpu_memory_to_use",
    "FLAGS_max_inplace_grad_add",
)
_REPEATABILITY = ("FLAGS_cudnn_deterministic", "FLAGS_embedding_deterministic")
_FLAGS: dict[str, Flag] = {}


def in_pir_mode() -> bool:
    """Whether ops are being recorded in a program instead of run."""
    return not in_dynamic_mode()


def use_pir_api() -> bool:
    """True: every program is in PIR."""
    return True


in_dynamic_or_pir_mode = use_pir_api


def convert_dtype(dtype: DTypeLike) -> str:
    """An element type's name in NumPy, where Paddle keeps bfloat16 as uint16."""
    return as_dtype(dtype).label.replace("bfloat16", "uint16")


def set_flags(flags: Mapping[str, Flag]) -> None:
    """Store flags that tune Paddle's kernels. They have no effect: XLA reads `XLA_FLAGS`."""
    if unknown := sorted(flags.keys() - {*_TUNING, *_REPEATABILITY}):
        raise UnsupportedError(f"pirjax has no counterpart of the flags {unknown}")
    if any(map(flags.get, _REPEATABILITY)) and is_compiled_with_cuda():
        warnings.warn("to repeat results, set XLA_FLAGS=--xla_gpu_deterministic_ops", stacklevel=2)
    _FLAGS.update(flags)


def get_flags(flags: str | Sequence[str]) -> dict[str, Flag]:
    """The values that `set_flags` was given."""
    names = [flags] if isinstance(flags, str) else flags
    if unset := [name for name in names if name not in _FLAGS]:
        raise ArgumentError(f"the flags {unset} have not been set")
    return {name: _FLAGS[name] for name in names}


_import_on_first_use(__name__)  # The modules at Paddle's internal paths.
