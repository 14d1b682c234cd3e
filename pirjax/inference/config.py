"""Which model to run, and where."""

from __future__ import annotations

import enum
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pirjax.compiler.formats import ModelFiles, PathLike, find_model
from pirjax.errors import ArgumentError, UnsupportedError
from pirjax.frontend.calls.buckets import Buckets

HINTS = (
    "collect_shape_range_info",
    "delete_pass",
    "disable_glog_info",
    "disable_mkldnn",
    "disable_mkldnn_fc_passes",
    "disable_onednn",
    "disable_onednn_fc_passes",
    "disable_onnxruntime",
    "enable_cinn",
    "enable_custom_passes",
    "enable_memory_optim",
    "enable_mkldnn",
    "enable_mkldnn_bfloat16",
    "enable_new_executor",
    "enable_new_ir",
    "enable_onednn",
    "enable_onednn_bfloat16",
    "enable_profile",
    "enable_save_optim_model",
    "enable_tensorrt_engine",
    "enable_tensorrt_memory_optim",
    "enable_tuned_tensorrt_dynamic_shape",
    "exp_disable_mixed_precision_ops",
    "exp_disable_tensorrt_ops",
    "set_bfloat16_op",
    "set_cpu_math_library_num_threads",
    "set_mkldnn_cache_capacity",
    "set_mkldnn_op",
    "set_onednn_cache_capacity",
    "set_onednn_op",
    "set_optimization_level",
    "set_trt_dynamic_shape_info",
    "switch_ir_debug",
    "switch_ir_optim",
    "switch_specify_input_names",
    "switch_use_feed_fetch_ops",
    "use_optimized_model",
)
"""Switches that tune Paddle's own engine. `Config.hints` records them, and no result changes."""


class PrecisionType(enum.Enum):
    Float32 = 0
    Int8 = 1
    Half = 2
    Bfloat16 = 3


_PRECISIONS = {
    PrecisionType.Float32: "float32",
    PrecisionType.Half: "tf32",
    PrecisionType.Bfloat16: "bfloat16",
}


class Config:
    """Takes a model's folder, or its two files. As in Paddle, the default device is the CPU."""

    Precision = PrecisionType

    def __init__(
        self, prog_file: PathLike | None = None, params_file: PathLike | None = None
    ) -> None:
        self.hints: dict[str, tuple[Any, ...]] = {}
        """The arguments that each tuning switch was last called with."""
        self._gpu: int | None = None
        self._precision = PrecisionType.Float32
        self.cache_dir: PathLike | None = None
        self.buckets: Buckets | None = None
        self.set_model(prog_file, params_file)

    def set_model(self, prog_file: PathLike | None, params_file: PathLike | None = None) -> None:
        self._model, self._weights = prog_file, params_file

    def set_prog_file(self, path: PathLike) -> None:
        self._model = path

    def set_params_file(self, path: PathLike) -> None:
        self._weights = path

    def model_dir(self) -> str:
        return self.prog_file() if self._model and Path(self._model).is_dir() else ""

    def prog_file(self) -> str:
        return os.fspath(self._model or "")

    def params_file(self) -> str:
        return os.fspath(self._weights or "")

    def files(self) -> ModelFiles:
        if not self._model:
            raise ArgumentError("the Config names no model", hint="call set_model")
        # Paddle 3 also takes a folder and a prefix.
        if self._weights and Path(self._model).is_dir() and not Path(self._weights).is_file():
            return find_model(Path(self._model, self._weights))
        found = find_model(self._model)
        return found.with_weights(self._weights) if self._weights else found

    def enable_use_gpu(
        self,
        memory_pool_init_size_mb: int = 100,
        device_id: int = 0,
        precision_mode: PrecisionType = PrecisionType.Float32,
    ) -> None:
        """Run on this GPU. JAX manages its memory, so the pool's size is only a hint.

        `Half` lets products be rounded to TF32, which is at least as exact. `Bfloat16` computes
        them in that type.
        """
        if precision_mode not in _PRECISIONS:
            raise UnsupportedError(f"models are not quantised, as {precision_mode} would need")
        self._gpu, self._precision = device_id, precision_mode

    def disable_gpu(self) -> None:
        self._gpu = None

    def use_gpu(self) -> bool:
        return self._gpu is not None

    def gpu_device_id(self) -> int:
        return self._gpu or 0

    def device(self) -> str:
        return "cpu" if self._gpu is None else f"gpu:{self._gpu}"

    def precision(self) -> str:
        return _PRECISIONS[self._precision] if self.use_gpu() else "float32"

    def set_optim_cache_dir(self, opt_cache_dir: PathLike) -> None:
        """Keep compiled code in this folder, for later processes."""
        self.cache_dir = opt_cache_dir

    def set_buckets(self, buckets: Buckets) -> None:
        """Pad inputs to a few sizes, as `jit.compile` does. Paddle has no such method."""
        self.buckets = buckets

    def pass_builder(self) -> _PassBuilder:
        return _PassBuilder(self)

    def mkldnn_enabled(self) -> bool:
        return False

    onednn_enabled = tensorrt_engine_enabled = mkldnn_enabled


class _PassBuilder:
    """Paddle's list of passes, none of which pirjax runs."""

    def __init__(self, config: Config) -> None:
        self.hints = config.hints

    def all_passes(self) -> list[str]:
        return []


def _hint(name: str) -> Callable[..., None]:
    def record(self: Config, *args: Any, **kwargs: Any) -> None:
        self.hints[name] = (*args, *kwargs.values())

    record.__name__, record.__doc__ = (
        name,
        "A hint for Paddle's own engine; it changes nothing here.",
    )
    return record


for _name in HINTS:
    setattr(Config, _name, _hint(_name))
for _name in ("append_pass", "delete_pass", "insert_pass", "set_passes", "turn_on_debug"):
    setattr(_PassBuilder, _name, _hint(_name))
