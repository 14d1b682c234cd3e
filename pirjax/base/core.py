"""What Paddle has in `paddle.base.core`.

Generated from pirjax/compat/module_paths.yaml by `make generate`. Do not edit.
"""

from pirjax.device import (
    CPUPlace,
    CUDAPlace,
    is_compiled_with_cuda,
    is_compiled_with_rocm,
    is_compiled_with_xpu,
)
from pirjax.framework import VarDesc, Variable
from pirjax.frontend import Tensor
from pirjax.static import Executor

__all__ = [
    "CPUPlace",
    "CUDAPlace",
    "Executor",
    "Tensor",
    "VarDesc",
    "Variable",
    "is_compiled_with_cuda",
    "is_compiled_with_rocm",
    "is_compiled_with_xpu",
]
