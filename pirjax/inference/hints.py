"""The methods of `Config` that tune Paddle's own engine. They are recorded, and change nothing."""

from __future__ import annotations

import enum
import functools
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, TypeAlias, TypeVar

C = TypeVar("C", bound=type)
_Shapes: TypeAlias = "Mapping[str, Sequence[int]] | None"


class PrecisionType(enum.Enum):
    """The precisions that `Config.enable_use_gpu` and TensorRT can be asked for."""

    Float32 = 0
    Int8 = 1
    Half = 2
    Bfloat16 = 3


def _records_calls(cls: C) -> C:
    """Make each public method store its arguments in `self.hints`, under the method's name."""
    for name, method in vars(cls).items():
        if not name.startswith("_"):
            setattr(cls, name, _recorded(method))
    return cls


def _recorded(method: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(method)
    def record(self: Any, *args: Any, **kwargs: Any) -> Any:
        if (result := method(self, *args, **kwargs)) is None:  # A query is not a hint.
            self.hints[method.__name__] = (*args, *kwargs.values())
        return result

    return record


@_records_calls
class EngineHints:
    """Each docstring says what the method would do in Paddle. Here no result changes."""

    hints: dict[str, tuple[Any, ...]]
    """The arguments that each of these methods was last called with."""

    def collect_shape_range_info(self, path: str, /) -> None:
        """Would record the shapes that the model meets in a file."""

    def delete_pass(self, pass_name: str, /) -> None:
        """Would leave out one of Paddle's passes."""

    def disable_glog_info(self) -> None:
        """Would silence Paddle's log."""

    def disable_mkldnn(self) -> None:
        """The older name of `disable_onednn`."""

    def disable_mkldnn_fc_passes(self) -> None:
        """The older name of `disable_onednn_fc_passes`."""

    def disable_onednn(self) -> None:
        """Would turn oneDNN's kernels off."""

    def disable_onednn_fc_passes(self) -> None:
        """Would keep fully connected layers away from oneDNN."""

    def disable_onnxruntime(self) -> None:
        """Would turn ONNX Runtime off."""

    def enable_cinn(self) -> None:
        """Would compile with CINN. Here XLA always compiles."""

    def enable_custom_passes(
        self, passes: Sequence[str] = (), custom_pass_only: bool = False
    ) -> None:
        """Would run more of Paddle's passes.

        Args:
            passes: The passes' names.
            custom_pass_only: Whether they would replace the usual ones.
        """

    def enable_memory_optim(self, x: bool = True) -> None:
        """Would reuse the memory of intermediate results, as XLA always does."""

    def enable_mkldnn(self) -> None:
        """The older name of `enable_onednn`."""

    def enable_mkldnn_bfloat16(self) -> None:
        """The older name of `enable_onednn_bfloat16`."""

    def enable_new_executor(self, x: bool = True) -> None:
        """Would choose Paddle's newer executor."""

    def enable_new_ir(self, x: bool = True) -> None:
        """Would run the model as PIR, as pirjax always does."""

    def enable_onednn(self) -> None:
        """Would use oneDNN's kernels on the CPU."""

    def enable_onednn_bfloat16(self) -> None:
        """Would let oneDNN compute in bfloat16."""

    def enable_onnxruntime(self) -> None:
        """Would run the model with ONNX Runtime."""

    def enable_ort_optimization(self) -> None:
        """Would turn ONNX Runtime's passes on."""

    def enable_profile(self) -> None:
        """Would time each op."""

    def enable_save_optim_model(self, save_optimized_model: bool = False) -> None:
        """Would save the optimised model. `set_optim_cache_dir` keeps compiled code."""

    def enable_tensorrt_engine(
        self,
        workspace_size: int = 1 << 30,
        max_batch_size: int = 1,
        min_subgraph_size: int = 3,
        precision_mode: PrecisionType = PrecisionType.Float32,
        use_static: bool = False,
        use_calib_mode: bool = True,
        use_cuda_graph: bool = False,
    ) -> None:
        """Would hand parts of the model to TensorRT.

        Args:
            workspace_size: The bytes of scratch memory that TensorRT could use.
            max_batch_size: The largest batch. Here any size is accepted.
            min_subgraph_size: The fewest ops that would be worth handing over.
            precision_mode: TensorRT's precision. To change it here, see `enable_use_gpu`.
            use_static: Whether engines would be saved. See `set_optim_cache_dir`.
            use_calib_mode: Whether int8 ranges would be calibrated.
            use_cuda_graph: Whether engines would be launched as CUDA graphs.
        """

    def enable_tensorrt_memory_optim(
        self, engine_memory_sharing: bool = True, sharing_identifier: int = 0
    ) -> None:
        """Would let TensorRT's engines share memory.

        Args:
            engine_memory_sharing: False would turn that off again.
            sharing_identifier: A number common to the predictors that would share.
        """

    def enable_tuned_tensorrt_dynamic_shape(
        self, shape_range_info_path: str = "", allow_build_at_runtime: bool = True
    ) -> None:
        """Would tell TensorRT which shapes to expect.

        Args:
            shape_range_info_path: The file named in `collect_shape_range_info`. It is not read.
            allow_build_at_runtime: Whether other shapes would be compiled, as they always are here.
        """

    def exp_disable_mixed_precision_ops(self, ops: Collection[str], /) -> None:
        """Would keep these ops in float32."""

    def exp_disable_tensorrt_ops(self, ops: Collection[str], /) -> None:
        """Would keep these ops away from TensorRT."""

    def exp_disable_tensorrt_subgraph(self, names: Collection[str], /) -> None:
        """Would keep the subgraphs that hold these values away from TensorRT."""

    def exp_enable_mixed_precision_ops(self, ops: Collection[str], /) -> None:
        """Would compute these ops in the lower precision."""

    def exp_enable_use_cutlass(self) -> None:
        """Would use CUTLASS's kernels on a GPU."""

    def set_bfloat16_op(self, ops: Collection[str], /) -> None:
        """Would choose the ops that oneDNN computes in bfloat16."""

    def set_cpu_math_library_num_threads(self, count: int, /) -> None:
        """Would set the number of threads. XLA uses the cores that the process may run on."""

    def set_mkldnn_cache_capacity(self, capacity: int = 0) -> None:
        """The older name of `set_onednn_cache_capacity`."""

    def set_mkldnn_op(self, ops: Collection[str], /) -> None:
        """The older name of `set_onednn_op`."""

    def set_onednn_cache_capacity(self, capacity: int = 0) -> None:
        """Would limit the number of shapes that oneDNN keeps kernels for."""

    def set_onednn_op(self, ops: Collection[str], /) -> None:
        """Would choose the ops that oneDNN runs."""

    def set_optimization_level(self, opt_level: int = 2) -> None:
        """Would choose how many of Paddle's passes run."""

    def set_tensorrt_optimization_level(self, level: int, /) -> None:
        """Would choose how long TensorRT searches for kernels."""

    def set_trt_dynamic_shape_info(
        self,
        min_input_shape: _Shapes = None,
        max_input_shape: _Shapes = None,
        optim_input_shape: _Shapes = None,
        disable_trt_plugin_fp16: bool = False,
    ) -> None:
        """Would tell TensorRT the range of each input's shape. Here any shape is accepted.

        Args:
            min_input_shape: Each input's smallest shape, by name.
            max_input_shape: Each input's largest shape, by name.
            optim_input_shape: Each input's usual shape. `Predictor.warm_up` compiles ahead for one.
            disable_trt_plugin_fp16: Whether TensorRT's plug-ins would avoid float16.
        """

    def switch_ir_debug(self, x: bool = True, passes: Sequence[str] = ()) -> None:
        """Would write the program out after Paddle's passes.

        Args:
            x: False would turn that off again.
            passes: The names of the passes to follow. With none, it would be all of them.
        """

    def switch_ir_optim(self, x: bool = True) -> None:
        """Would turn Paddle's passes on or off. pirjax's own always run."""

    def switch_specify_input_names(self, x: bool = True) -> None:
        """Would match inputs by name, as handles always do."""

    def switch_use_feed_fetch_ops(self, x: bool = True) -> None:
        """Would copy inputs and outputs with ops of their own."""

    def use_optimized_model(self, x: bool = True) -> None:
        """Would load the model that `enable_save_optim_model` saved."""


@_records_calls
class PassBuilder:
    """Paddle's list of passes, none of which pirjax runs."""

    def __init__(self, config: EngineHints) -> None:
        self.hints = config.hints

    def all_passes(self) -> list[str]:
        return []

    def append_pass(self, pass_name: str, /) -> None:
        """Would add a pass at the end."""

    def delete_pass(self, pass_name: str, /) -> None:
        """Would leave a pass out."""

    def insert_pass(self, index: int, pass_name: str, /) -> None:
        """Would add a pass at a position."""

    def set_passes(self, passes: Sequence[str], /) -> None:
        """Would replace all the passes."""

    def turn_on_debug(self) -> None:
        """Would write the program out after each pass."""
