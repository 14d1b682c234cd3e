"""A predictor's settings: which model it runs, on which device and in what precision."""

from __future__ import annotations

import os
from pathlib import Path

from pirjax.compiler.formats import ModelFiles, PathLike, find_model
from pirjax.errors import ArgumentError, UnsupportedError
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
        params_file: The weights file or, after a folder, the files' prefix. With None, the weights
            are looked for beside the program.
    """

    Precision = PrecisionType

    def __init__(
        self, prog_file: PathLike | None = None, params_file: PathLike | None = None
    ) -> None:
        self.hints = {}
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

    def mkldnn_enabled(self) -> bool:
        return False

    onednn_enabled = tensorrt_engine_enabled = mkldnn_enabled
