"""`DataParallel`: each process has a whole model, and feeds it a share of each batch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from pirjax.distributed.collectives import call, deliver
from pirjax.distributed.environment import ParallelEnv as ParallelEnv
from pirjax.distributed.groups import Group, group_or_default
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
        if self.group.nranks > 1:
            _broadcast([*parameters, *filter(_is_shared, layers.buffers())], self.group)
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


def _is_shared(tensor: Tensor) -> bool:
    return not getattr(tensor, "no_sync", False)


def _broadcast(tensors: list[Tensor], group: Group) -> None:
    first, *others = gathered([(list(x.shape), x.dtype.label) for x in tensors], group.ranks)
    for rank, types in zip(group.ranks[1:], others):
        if types != first:
            raise ShapeError(
                f"the models of ranks {group.ranks[0]} and {rank} differ in the number, "
                "shapes or types of their parameters and buffers"
            )
    for bucket in buckets(tensors, _BROADCAST_BYTES, _BROADCAST_BYTES):
        deliver(bucket, call("broadcast", bucket, group, root=0), sync_op=True)
