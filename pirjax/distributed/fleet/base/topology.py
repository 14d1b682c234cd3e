"""How the processes are divided among the kinds of parallelism."""

from __future__ import annotations

from pirjax.distributed.groups import Group, get_rank
from pirjax.errors import UsageError
from pirjax.tensor.checks import require_choice

_HYBRID_PARALLEL_GROUP: HybridCommunicateGroup | None = None
"""The layout that `fleet.init` has made."""


class NotInitializedError(UsageError, AttributeError):
    """`fleet.init` has not been called. Libraries catch the `AttributeError` that Paddle raises."""


class CommunicateTopology:
    """A grid of processes, with the size of each of its named axes."""

    def __init__(self, sizes: dict[str, int]) -> None:
        self._sizes = sizes

    def get_hybrid_group_names(self) -> list[str]:
        return list(self._sizes)

    def get_dim(self, axis_name: str) -> int:
        require_choice("axis_name", axis_name, self._sizes)
        return self._sizes[axis_name]

    get_dim_size = get_dim


class HybridCommunicateGroup:
    """All the processes of `group` are data parallel. Every other kind has one, of rank 0."""

    def __init__(self, group: Group) -> None:
        self._group, self._alone = group, Group(0, -1, [get_rank()])

    def topology(self) -> CommunicateTopology:
        others = dict.fromkeys(["pipe", "sharding", "sep", "model"], 1)
        return CommunicateTopology({"data": self._group.nranks} | others)

    def get_data_parallel_group(self) -> Group:
        return self._group

    def get_data_parallel_rank(self) -> int:
        return self._group.rank

    def get_data_parallel_world_size(self) -> int:
        return self._group.nranks

    def get_data_parallel_group_src_rank(self) -> int:
        return self._group.ranks[0]

    def _only_rank(self) -> int:
        return 0

    def _only_one(self) -> int:
        return 1

    def _group_of_one(self) -> Group:
        return self._alone

    get_global_rank = get_data_parallel_rank
    get_model_parallel_group_src_rank = get_sharding_parallel_group_src_rank = get_global_rank
    get_model_parallel_rank = get_sharding_parallel_rank = _only_rank
    get_sep_parallel_rank = get_stage_id = _only_rank
    get_model_parallel_world_size = get_sharding_parallel_world_size = _only_one
    get_sep_parallel_world_size = get_pipe_parallel_world_size = _only_one
    get_model_parallel_group = get_sharding_parallel_group = _group_of_one
    get_sep_parallel_group = get_pipe_parallel_group = _group_of_one


def get_hybrid_communicate_group() -> HybridCommunicateGroup:
    """The layout of the processes, all of which are data parallel. `fleet.init` makes it."""
    if _HYBRID_PARALLEL_GROUP is None:
        raise NotInitializedError(
            "the processes have no layout yet", hint="call fleet.init(is_collective=True) first"
        )
    return _HYBRID_PARALLEL_GROUP


def model_parallel_group(given: Group | None = None) -> Group:
    return given or get_hybrid_communicate_group().get_model_parallel_group()
