"""How the processes are divided among the kinds of parallelism."""

from __future__ import annotations

from pirjax.distributed.groups import Group


class HybridCommunicateGroup:
    """All the processes of `group` are data parallel. Every other kind has one, of rank 0."""

    def __init__(self, group: Group) -> None:
        self._group = group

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

    get_global_rank = get_data_parallel_rank
    get_model_parallel_rank = get_sharding_parallel_rank = _only_rank
    get_sep_parallel_rank = get_stage_id = _only_rank
    get_model_parallel_world_size = get_sharding_parallel_world_size = _only_one
    get_sep_parallel_world_size = get_pipe_parallel_world_size = _only_one
