"""Paddle's `FLAGS_` settings. Each starts from the environment variable of its name."""

from __future__ import annotations

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import TypeAlias

from pirjax.device import is_compiled_with_cuda
from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.frontend.old_rules import OLD_RULES, is_true

__all__ = ["get_flags", "set_flags"]

Flag: TypeAlias = bool | str | float

_REPEATABILITY: dict[str, Flag] = {
    "FLAGS_cudnn_deterministic": False,
    "FLAGS_embedding_deterministic": 0,
}
_FREE: dict[str, Flag] = {
    "FLAGS_enable_pir_api": True,
    **_REPEATABILITY,
    # The others tune Paddle's kernels, memory and compiler, and change no result.
    "FLAGS_allocator_strategy": "auto_growth",
    "FLAGS_benchmark": False,
    "FLAGS_call_stack_level": 1,
    "FLAGS_conv_workspace_size_limit": 512,
    "FLAGS_cudnn_batchnorm_spatial_persistent": False,
    "FLAGS_cudnn_exhaustive_search": False,
    "FLAGS_eager_delete_tensor_gb": 0.0,
    "FLAGS_enable_pir_in_executor": True,
    "FLAGS_fast_eager_deletion_mode": True,
    "FLAGS_fraction_of_gpu_memory_to_use": 0.92,
    "FLAGS_max_inplace_grad_add": 0,
    "FLAGS_paddle_num_threads": 1,
    "FLAGS_prim_enable_dynamic": False,
    "FLAGS_sort_sum_gradient": False,
    "FLAGS_use_autotune": False,
    "FLAGS_use_cinn": False,
    "FLAGS_use_mkldnn": False,
    "FLAGS_use_onednn": False,
}
"""The flags that may have any value, with their defaults."""
_FIXED: dict[str, Flag] = {
    "FLAGS_check_nan_inf": False,
    "FLAGS_set_to_1d": OLD_RULES,
    "FLAGS_use_stride_kernel": True,
}
"""Those that cannot change while a process runs."""
_chosen: dict[str, Flag] = {}


def set_flags(flags: Mapping[str, Flag]) -> None:
    """Set flags. Those that tune Paddle's kernels have no effect: XLA reads `XLA_FLAGS`."""
    for name, value in flags.items():
        if name not in _FREE and (name, value) not in _FIXED.items():
            raise UnsupportedError(f"pirjax has no counterpart of {name}={value!r}")
    if any(map(flags.get, _REPEATABILITY)) and is_compiled_with_cuda():
        warnings.warn("to repeat results, set XLA_FLAGS=--xla_gpu_deterministic_ops", stacklevel=2)
    _chosen.update(flags)


def get_flags(flags: str | Sequence[str]) -> dict[str, Flag]:
    """The values of one flag or of several, by their names."""
    return {name: _value_of(name) for name in ([flags] if isinstance(flags, str) else flags)}


def _value_of(name: str) -> Flag:
    if name in _FIXED:
        return _FIXED[name]
    if name not in _FREE:
        raise ArgumentError(f"there is no flag named {name!r}")
    if name in _chosen or name not in os.environ:
        return _chosen.get(name, _FREE[name])
    kind, text = type(_FREE[name]), os.environ[name]
    try:
        return is_true(text) if kind is bool else kind(text)
    except ValueError:
        raise ArgumentError(f"{name} must be of type {kind.__name__}, not {text!r}") from None
