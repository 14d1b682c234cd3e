"""Automatic mixed precision: ops in 16 bits where that is safe, master weights and loss scaling."""

from pirjax.amp.amp_lists import black_list as black_list
from pirjax.amp.amp_lists import white_list as white_list
from pirjax.amp.auto_cast import (
    auto_cast,
    autocast,
    get_autocast_dtype,
    is_autocast_enabled,
    is_bfloat16_supported,
    is_float16_supported,
)
from pirjax.amp.decoration import decorate
from pirjax.amp.grad_scaler import AmpScaler as AmpScaler
from pirjax.amp.grad_scaler import GradScaler
from pirjax.amp.grad_scaler import OptimizerState as OptimizerState

__all__ = [
    "GradScaler",
    "auto_cast",
    "autocast",
    "decorate",
    "get_autocast_cpu_dtype",
    "get_autocast_dtype",
    "get_autocast_gpu_dtype",
    "is_autocast_enabled",
    "is_bfloat16_supported",
    "is_float16_supported",
]

amp_guard, amp_decorate = auto_cast, decorate
get_autocast_cpu_dtype = get_autocast_gpu_dtype = get_autocast_dtype
