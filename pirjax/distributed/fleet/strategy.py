"""`DistributedStrategy`, which refuses whatever it cannot honour."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pirjax.errors import UnsupportedError

_OFF = (
    *("a_sync", "adaptive_localsgd", "amp", "asp", "auto", "auto_search", "dgc", "elastic"),
    *("fp16_allreduce", "gradient_merge", "heter_ccl_mode", "lamb", "lars", "localsgd", "pipeline"),
    *("qat", "recompute", "semi_auto", "sharding", "sync_batch_norm", "tensor_parallel"),
    "use_hierarchical_allreduce",
)
_FIXED: dict[str, Any] = dict.fromkeys(_OFF, False) | {
    "fuse_all_reduce_ops": True,
    "without_graph_optimization": True,
    "nccl_comm_num": 1,
}
_FREE = {"find_unused_parameters": False, "fuse_grad_size_in_MB": 32, "last_comm_group_size_MB": 1}
_DEGREES = {"dp_degree": -1} | {f"{x}_degree": 1 for x in ("mp", "pp", "sharding", "sep")}
_PIPELINE = {"accumulate_steps": 1, "micro_batch_size": 1}
_INSTEAD = {
    "amp": "use paddle.amp.auto_cast",
    "gradient_merge": "add up gradients under the model's no_sync()",
    "recompute": "call fleet.utils.recompute",
    "sync_batch_norm": "use nn.SyncBatchNorm.convert_sync_batchnorm",
}


class DistributedStrategy:
    """The settings for `fleet.init`. Turning on anything but data parallelism raises.

    `find_unused_parameters`, `fuse_grad_size_in_MB` and `last_comm_group_size_MB` go to
    `DataParallel`. In `hybrid_configs`, every degree but `dp_degree` must be 1.
    `pipeline_configs` has `accumulate_steps` and `micro_batch_size`, for `PipelineParallel`.
    """

    find_unused_parameters: bool
    fuse_grad_size_in_MB: int
    last_comm_group_size_MB: float
    hybrid_configs: dict[str, Any]
    pipeline_configs: dict[str, int]

    def __init__(self) -> None:
        vars(self).update(_FIXED | _FREE)
        vars(self).update(hybrid_configs=dict(_DEGREES), pipeline_configs=dict(_PIPELINE))

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "hybrid_configs":
            require_data_parallel(value := self.hybrid_configs | dict(value))
        elif name == "pipeline_configs" and value.keys() <= _PIPELINE.keys():
            value = self.pipeline_configs | dict(value)
        elif name not in _FREE and (name not in _FIXED or value != _FIXED[name]):
            raise UnsupportedError(
                f"fleet cannot honour {name}={value!r}: it is only data parallel",
                hint=_INSTEAD.get(name.removesuffix("_configs")),
            )
        vars(self)[name] = value


def require_data_parallel(hybrid_configs: Mapping[str, Any]) -> None:
    for name, value in hybrid_configs.items():
        is_one = name in _DEGREES and value in (1, -1)
        if not is_one and name not in ("dp_degree", "order"):
            raise UnsupportedError(
                f"fleet cannot honour {name}={value!r}: it is only data parallel"
            )
