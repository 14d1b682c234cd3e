"""`DataParallel`: each process has a whole model, and feeds it a share of each batch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pirjax.distributed import parallel_helper as parallel_helper
from pirjax.distributed.collectives import call, deliver
from pirjax.distributed.environment import ParallelEnv as ParallelEnv
from pirjax.distributed.groups import Group, group_or_default, position_in
from pirjax.distributed.groups import get_rank as get_rank
from pirjax.distributed.groups import get_world_size as get_world_size
from pirjax.distributed.groups import init_parallel_env as init_parallel_env
from pirjax.distributed.objects import gathered
from pirjax.distributed.reducer import MEGABYTE, Reducer, buckets
from pirjax.errors import ShapeError, UnsupportedError, UsageError
from pirjax.frontend import STATE, Tensor
from pirjax.nn import Layer

_BROADCAST_BYTES = 128 * MEGABYTE


class DataParallel(Layer):
    """Gives all processes the first one's weights, and has `backward` average their gradients.

    Args:
        layers: The model. A parameter or a buffer whose attribute `no_sync` is true is left out.
        strategy: Must be None, or what `init_parallel_env` has returned.
        comm_buffer_size: The megabytes of gradients in each collective.
        last_comm_buffer_size: The same for the first parameters, whose gradients come last.
        find_unused_parameters: Whether the processes may use different parameters. Only a backward
            pass inside a whole program needs it: it then gives zeros where none has a gradient.
        group: The processes that share the model. None means all.
    """

    def __init__(
        self,
        layers: Layer,
        strategy: Any = None,
        comm_buffer_size: int = 25,
        last_comm_buffer_size: float = 1,
        find_unused_parameters: bool = False,
        group: Group | None = None,
    ) -> None:
        super().__init__(f"{layers.full_name()}_data_parallel")
        if strategy is not None and not isinstance(strategy, Group):
            raise UnsupportedError("DataParallel takes no strategy", hint="pass a `group`")
        self._layers, self.group = layers, group_or_default(group)
        UsageError.unless(self.group.is_member(), "this process is not in DataParallel's group")
        self.find_unused_parameters = find_unused_parameters
        parameters = list(filter(_is_shared, layers.parameters()))
        sync_params_buffers(layers, self.group, self.group.ranks[0])
        limits = last_comm_buffer_size * MEGABYTE, comm_buffer_size * MEGABYTE
        self._reducer = Reducer(parameters, self.group, limits, find_unused_parameters)

    @property
    def _saved_layer(self) -> Layer:
        return self._layers

    def forward(self, *inputs: Any, **kwargs: Any) -> Any:
        if STATE.records_gradients:
            self._reducer.note_forward()
        return self._layers(*inputs, **kwargs)

    @contextmanager
    def no_sync(self) -> Iterator[None]:
        """Let gradients add up in each process. The next pass outside averages the totals."""
        was_enabled, self._reducer.is_enabled = self._reducer.is_enabled, False
        try:
            yield
        finally:
            self._reducer.is_enabled = was_enabled

    def scale_loss(self, loss: Tensor) -> Tensor:
        """The loss as it is. Older scripts call this."""
        return loss

    def apply_collective_grads(self) -> None:
        """Nothing, since `backward` has averaged the gradients. Older scripts call this."""

    def state_dict(self, *args: Any, **kwargs: Any) -> Any:
        """The model's own, whose keys have no prefix."""
        return self._layers.state_dict(*args, **kwargs)

    def set_state_dict(
        self, state_dict: Mapping[str, Any], use_structured_name: bool = True
    ) -> Any:
        """The model's own."""
        return self._layers.set_state_dict(state_dict, use_structured_name)

    set_dict = load_dict = set_state_dict


def sync_params_buffers(
    model: Layer,
    comm_group: Group | None = None,
    src_rank: int = 0,
    is_model_parallel: bool = False,
    fuse_params: bool = True,
) -> None:
    """Give all processes the parameters and buffers of one, but for those marked `no_sync`.

    Args:
        model: Has the same structure in all processes.
        comm_group: The processes that take part. None means all.
        src_rank: The rank, in the whole run, of the process that sends.
        is_model_parallel: Also leave out the parameters of which each process has its own part.
        fuse_params: Send many tensors in each collective.
    """
    if not (group := group_or_default(comm_group)).is_member() or group.nranks == 1:
        return
    tensors = list(filter(_is_shared, [*model.parameters(), *model.buffers()]))
    if is_model_parallel:
        tensors = [x for x in tensors if not getattr(x, "is_distributed", False)]
    _broadcast(tensors, group, position_in(group, src_rank), _BROADCAST_BYTES if fuse_params else 1)


def _is_shared(tensor: Tensor) -> bool:
    return not getattr(tensor, "no_sync", False)


def _broadcast(tensors: list[Tensor], group: Group, root: int, limit: int) -> None:
    first, *others = gathered([(list(x.shape), x.dtype.label) for x in tensors], group.ranks)
    for rank, types in zip(group.ranks[1:], others):
        if types != first:
            raise ShapeError(
                f"the models of ranks {group.ranks[0]} and {rank} differ in the number, "
                "shapes or types of their parameters and buffers"
            )
    for bucket in buckets(tensors, limit, limit):
        deliver(bucket, call("broadcast", bucket, group, root=root), sync_op=True)
