"""A predictor's settings: which model it runs, on which device and in what precision."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from pirjax.compiler.formats import ModelBuffers, ModelFiles, PathLike, find_model
from pirjax.errors import ArgumentError, DTypeError, UnsupportedError
from pirjax.frontend.calls.buckets import Buckets
from pirjax.inference.hints import EngineHints, PassBuilder, PrecisionType

_PRECISIONS = {
    PrecisionType.Float32: "float32",
    PrecisionType.Half: "tf32",
    PrecisionType.Bfloat16: "bfloat16",
}


class Config(EngineHints):
    """The settings of a predictor. As in Paddle, the default device is the CPU.

    The methods that tune Paddle's own engine are recorded in `hints`, and change nothing.

    Args:
        prog_file: The model's folder, or its program file. With None, call `set_model` later.
            Given another Config, the new one is a copy of it.
        params_file: The weights file or, after a folder, the files' prefix. With None, the weights
            are looked for beside the program.
    """

    Precision = PrecisionType

    def __init__(
        self, prog_file: PathLike | Config | None = None, params_file: PathLike | None = None
    ) -> None:
        if isinstance(prog_file, Config):
            vars(self).update(vars(prog_file), hints=dict(prog_file.hints))
            return
        self.hints = {}
        self._pool_megabytes = 100
        self._gpu: int | None = None
        self._precision = PrecisionType.Float32
        self.cache_dir: PathLike | None = None
        self.buckets: Buckets | None = None
        self.set_model(prog_file, params_file)

    def set_model(self, prog_file: PathLike | None, params_file: PathLike | None = None) -> None:
        """Choose the model. Its files are read when a predictor is created.

        Args:
            prog_file: The model's folder, or its program file.
            params_file: The weights file or, after a folder, the files' prefix. With None, the
                weights are looked for beside the program.
        """
        self._model, self._weights = prog_file, params_file
        self._buffers: ModelBuffers | None = None

    def set_prog_file(self, path: PathLike) -> None:
        self.set_model(path, self._weights)

    def set_params_file(self, path: PathLike) -> None:
        self.set_model(self._model, path)

    def set_model_buffer(
        self, prog_buffer: bytes, prog_size: int, params_buffer: bytes, params_size: int, /
    ) -> None:
        """Choose a model that is in memory, such as one that has just been decrypted.

        Args:
            prog_buffer: The content of a program's file, in any format that `jit.load` reads.
            prog_size: How many of those bytes to read.
            params_buffer: The content of its `.pdiparams` file.
            params_size: How many of those bytes to read.
        """
        buffers = _first_bytes(prog_buffer, prog_size), _first_bytes(params_buffer, params_size)
        self.set_model(None)
        self._buffers = ModelBuffers(*buffers)

    def model_from_memory(self) -> bool:
        return self._buffers is not None

    def model_dir(self) -> str:
        return self.prog_file() if self._model and Path(self._model).is_dir() else ""

    def prog_file(self) -> str:
        return os.fspath(self._model or "")

    def params_file(self) -> str:
        return os.fspath(self._weights or "")

    def model(self) -> ModelFiles | ModelBuffers:
        if self._buffers:
            return self._buffers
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
        """Run on a GPU.

        Args:
            memory_pool_init_size_mb: Has no effect, since JAX manages the memory.
            device_id: The GPU's index among those that JAX has.
            precision_mode: `Half` lets products be rounded to TF32, which is at least as exact as
                float16. `Bfloat16` computes them in that type. `Int8` is refused.
        """
        if precision_mode not in _PRECISIONS:
            raise UnsupportedError(f"models are not quantised, as {precision_mode} would need")
        self._gpu, self._precision = device_id, precision_mode
        self._pool_megabytes = memory_pool_init_size_mb

    def memory_pool_init_size_mb(self) -> int:
        return self._pool_megabytes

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

    def pass_builder(self) -> PassBuilder:
        return PassBuilder(self)

    def summary(self) -> str:
        """A table of the settings, and of the hints that were given."""
        rows = {
            "model_file": "in memory" if self._buffers else self.prog_file(),
            "params_file": "in memory" if self._buffers else self.params_file(),
            "device": self.device(),
            "precision": self.precision(),
            "cache_dir": self.cache_dir,
            "buckets": self.buckets,
            "hints, which change nothing": ", ".join(self.hints),
        }
        width = max(map(len, rows))
        return "\n".join(f"{name:{width}}  {value}" for name, value in rows.items() if value)

    # These give back a hint, or else Paddle's default.

    def cpu_math_library_num_threads(self) -> int:
        return int(self._hinted("set_cpu_math_library_num_threads", 1))

    def glog_info_disabled(self) -> bool:
        return "disable_glog_info" in self.hints

    def ir_optim(self) -> bool:
        return bool(self._hinted("switch_ir_optim", True))

    def new_ir_enabled(self) -> bool:
        return bool(self._hinted("enable_new_ir", False))

    def shape_range_info_path(self) -> str:
        return str(self._hinted("collect_shape_range_info", ""))

    def specify_input_name(self) -> bool:
        return bool(self._hinted("switch_specify_input_names", False))

    def use_feed_fetch_ops_enabled(self) -> bool:
        return bool(self._hinted("switch_use_feed_fetch_ops", False))

    def _hinted(self, method: str, default: object) -> Any:
        if method not in self.hints:
            return default
        return next(iter(self.hints[method]), True)  # A switch without an argument is turned on.

    def mkldnn_enabled(self) -> bool:
        """False, whatever was hinted: no other engine or accelerator of Paddle's ever runs."""
        return False

    onednn_enabled = mkldnn_int8_enabled = onednn_int8_enabled = mkldnn_enabled
    onnxruntime_enabled = openvino_engine_enabled = use_xpu = mkldnn_enabled
    tensorrt_engine_enabled = tensorrt_dla_enabled = tensorrt_varseqlen_enabled = mkldnn_enabled
    tensorrt_dynamic_shape_enabled = tuned_tensorrt_dynamic_shape = mkldnn_enabled
    tensorrt_inspector_enabled = tensorrt_explicit_quantization_enabled = mkldnn_enabled
    trt_allow_build_at_runtime = shape_range_info_collected = mkldnn_enabled


def _first_bytes(buffer: bytes | str, size: int) -> bytes:
    if not isinstance(buffer, (str, bytes, bytearray, memoryview)):
        raise DTypeError(f"a model's buffer must be bytes, not {type(buffer).__name__}")
    content = buffer.encode() if isinstance(buffer, str) else bytes(buffer)
    if not 0 <= size <= len(content):
        raise ArgumentError(f"a buffer of {len(content)} bytes cannot have the size {size}")
    return content[:size]
