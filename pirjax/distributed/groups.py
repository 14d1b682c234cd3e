"""Groups of processes, and the default group of them all."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import jax

from pirjax.errors import ArgumentError, UnsupportedError, UsageError
from pirjax.frontend import current_mode
from pirjax.runtime.processes import identity, joining

_TIMEOUT = timedelta(minutes=30)
"""Paddle's default, and XLA's."""
_GROUPS: dict[int, Group] = {}
_IDS = itertools.count(1)


class Group:
    """The processes that take part in a collective. `new_group` makes one.

    Args:
        rank_in_group: This process's position in `ranks`, or -1 if it is not there.
        id: What `get_group` finds it by.
        ranks: The members' ranks in the whole run.
    """

    def __init__(self, rank_in_group: int, id: int, ranks: list[int]) -> None:
        self.rank, self.id, self.ranks, self.nranks = rank_in_group, id, ranks, len(ranks)
        self.world_size = self.nranks if self.is_member() else -1
        self.name = f"_default_pg{id or ''}"

    @property
    def backend(self) -> str:
        return "GLOO" if jax.default_backend() == "cpu" else "NCCL"

    def is_member(self) -> bool:
        return self.rank >= 0

    def get_group_rank(self, rank: int) -> int:
        """The position of a rank of the whole run, or -1 if either process is no member."""
        return self.ranks.index(rank) if self.is_member() and rank in self.ranks else -1

    def get_global_rank(self, rank: int) -> int:
        """The rank in the whole run of the member at a position."""
        return self.ranks[rank] if self.is_member() else -1

    def __repr__(self) -> str:
        return f"Group(rank={self.rank}, id={self.id}, ranks={self.ranks})"


def init_parallel_env(nccl_config: Any = None) -> Group:
    """Meet the other processes, and return the group of them all. With one, it does nothing.

    Args:
        nccl_config: Must be None. XLA sets NCCL up, and obeys its environment variables.
    """
    _refuse_nccl_options(nccl_config)
    current_mode().forbid_side_effect("init_parallel_env")
    joining.join()
    rank, world_size = identity.rank_and_world_size()
    if world_size > 1 and not is_initialized():
        _GROUPS[0] = Group(rank, 0, list(range(world_size)))
        identity.data_parallel_ranks = tuple(range(world_size))
    return group_or_default(None)


def is_available() -> bool:
    """True: every installation can run several processes."""
    return True


def is_initialized() -> bool:
    """Whether `init_parallel_env` has met other processes."""
    if get_world_size() > 1:
        current_mode().prevent_replay("it asks is_initialized")
    return 0 in _GROUPS


def get_rank(group: Group | None = None) -> int:
    """This process's number from 0, in the whole run or in a group. Outside the group, -1."""
    return identity.rank_and_world_size()[0] if group is None else group.rank


def get_world_size(group: Group | None = None) -> int:
    """The number of processes, in the whole run or in a group. Outside the group, -1."""
    return identity.rank_and_world_size()[1] if group is None else group.world_size


def new_group(
    ranks: Sequence[int] | None = None,
    backend: str | None = None,
    timeout: timedelta = _TIMEOUT,
    nccl_comm_init_option: int = 0,
    nccl_config: Any = None,
) -> Group:
    """Make a group. Every process must call this, member or not.

    Args:
        ranks: Its members, which are sorted. None means all processes.
        backend: "gloo", "nccl" or None. Every group uses the run's, and takes tensors anywhere.
        timeout: Must be the default of 30 minutes.
        nccl_comm_init_option: Must be 0.
        nccl_config: Must be None.
    """
    _refuse_nccl_options(nccl_comm_init_option, nccl_config)
    if timeout != _TIMEOUT:
        raise UnsupportedError("XLA has no timeout for one group", hint="leave `timeout` out")
    if backend not in (None, "gloo", "nccl"):
        raise ArgumentError(f'backend must be "gloo", "nccl" or None, not {backend!r}')
    current_mode().forbid_side_effect("new_group")
    world = group_or_default(None)
    members = sorted(world.ranks if ranks is None else map(int, ranks))
    if not members or len({*members} & {*world.ranks}) != len(members):
        raise ArgumentError(f"ranks must be distinct and from 0 to {world.nranks - 1}, not {ranks}")
    group = Group(members.index(world.rank) if world.rank in members else -1, next(_IDS), members)
    _GROUPS[group.id] = group
    return group


def get_group(id: int = 0) -> Group | None:
    """The group with this `id`, if there is one. 0 is the default group."""
    current_mode().prevent_replay("it calls get_group")
    return group_or_default(None) if id == 0 and get_world_size() == 1 else _GROUPS.get(id)


def get_backend(group: Group | None = None) -> str:
    """What carries a group's collectives: "GLOO" on CPUs, and "NCCL" on GPUs."""
    return group_or_default(group).backend


def destroy_process_group(group: Group | None = None) -> None:
    """Forget a group or, with None, all of them. The processes stay connected until they exit."""
    current_mode().forbid_side_effect("destroy_process_group")
    if group is None or group.id == 0:
        _GROUPS.clear()
        identity.data_parallel_ranks = ()
    else:
        UsageError.unless(_GROUPS.pop(group.id, None), f"there is no group {group.id}")


def group_or_default(group: Group | None) -> Group:
    if found := group or _GROUPS.get(0):
        return found
    UsageError.unless(
        get_world_size() == 1,
        "the processes have no default group",
        hint="call paddle.distributed.init_parallel_env() first",
    )
    return Group(0, 0, [0])


def _get_global_group() -> Group:
    return group_or_default(None)


def position_in(group: Group, rank: int) -> int:
    """Of a member that is given by its rank in the whole run."""
    if rank not in group.ranks:
        raise ArgumentError(f"rank {rank} is not in the group, which has {group.ranks}")
    return group.ranks.index(rank)


def _refuse_nccl_options(*options: Any) -> None:
    if any(options):
        raise UnsupportedError("XLA sets NCCL up itself", hint="use NCCL's environment variables")
