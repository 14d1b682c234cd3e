"""Layers whose weights are split over a group of processes, as in Megatron-LM."""

from __future__ import annotations

from typing import Any

from pirjax.distributed.fleet.base.topology import model_parallel_group
from pirjax.distributed.fleet.hybrid import exchanges
from pirjax.distributed.fleet.hybrid.random import get_rng_state_tracker
from pirjax.distributed.groups import Group
from pirjax.errors import ShapeError, UsageError
from pirjax.frontend import Tensor, args_from
from pirjax.nn import Embedding, Layer, Linear
from pirjax.nn import functional as F
from pirjax.nn.parameters import AttrLike

_COMMON = """
Args:
    mp_group: The processes that share the layer. None means `fleet`'s, which has only this one.
    has_bias: Whether there is a bias, which starts as zeros.
    fuse_matmul_bias: Has no effect: XLA fuses the two either way.
"""


class _SplitLayer(Layer):
    def __init__(self, mp_group: Group | None, name: str | None) -> None:
        super().__init__()
        self.model_parallel_group = group = model_parallel_group(mp_group)
        UsageError.unless(group.is_member(), "this process is not in the layer's mp_group")
        self.world_size, self.rank, self.is_mp = group.nranks, group.rank, group.nranks > 1
        self._name = name

    def _create_part(
        self, shape: list[int], axis: int, attr: AttrLike = None, is_bias: bool = False
    ) -> Any:
        """This process's part of a parameter. Each draws its part from a stream of its own."""
        if not self.is_mp:
            return self.create_parameter(shape, attr, is_bias=is_bias)
        if shape[axis] % self.world_size:
            raise ShapeError(f"{self.world_size} processes cannot share a size of {shape[axis]}")
        shape = [size // self.world_size if i == axis else size for i, size in enumerate(shape)]
        with get_rng_state_tracker().rng_state():
            part: Any = self.create_parameter(shape, attr, is_bias=is_bias)
        part.is_distributed, part.split_axis = True, axis
        return part


@args_from(_COMMON, Embedding)
class VocabParallelEmbedding(_SplitLayer):
    """An embedding of which each process has a range of rows."""

    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        weight_attr: AttrLike = None,
        mp_group: Group | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(mp_group, name)
        self.weight = self._create_part([num_embeddings, embedding_dim], 0, weight_attr)
        self.num_embeddings = num_embeddings
        self.vocab_start_index = self.rank * self.weight.shape[0]

    def forward(self, x: Tensor) -> Tensor:
        if not self.is_mp:
            return F.embedding(x, self.weight)
        start, count = self.vocab_start_index, self.num_embeddings
        rows = exchanges._c_lookup_table(self.weight, x, start, count)
        return exchanges._mp_allreduce(rows, group=self.model_parallel_group)


@args_from(_COMMON, Linear)
class ColumnParallelLinear(_SplitLayer):
    """A linear map of which each process computes a share of the outputs.

    Args:
        gather_output: Give every process all outputs, and not only its own.
    """

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        has_bias: bool | None = None,
        gather_output: bool = True,
        fuse_matmul_bias: bool = False,
        mp_group: Group | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(mp_group, name)
        self.weight = self._create_part([in_features, out_features], 1, weight_attr)
        self.bias = self._create_part([out_features], 0, is_bias=True) if has_bias else None
        self.gather_output, self.fuse_matmul_bias = gather_output, fuse_matmul_bias
        self.output_size_per_partition = self.weight.shape[1]

    def forward(self, x: Tensor) -> Tensor:
        out = F.linear(self._whole_input(x), self.weight, self.bias)
        return exchanges._c_concat(out, self.model_parallel_group) if self.gather_output else out

    def _whole_input(self, x: Tensor) -> Tensor:
        return exchanges._c_identity(x, self.model_parallel_group)


@args_from(_COMMON, Linear)
class RowParallelLinear(_SplitLayer):
    """A linear map of which each process takes a share of the inputs. Their results are added.

    Args:
        input_is_parallel: Each process is given only its own share.
    """

    def __init__(
        self,
        in_features: int,
        out_features: int,
        weight_attr: AttrLike = None,
        has_bias: bool = True,
        input_is_parallel: bool = False,
        fuse_matmul_bias: bool = False,
        mp_group: Group | None = None,
        name: str | None = None,
    ) -> None:
        super().__init__(mp_group, name)
        self.weight = self._create_part([in_features, out_features], 0, weight_attr)
        self.bias = self.create_parameter([out_features], is_bias=True) if has_bias else None
        self.in_features, self.out_features = in_features, out_features
        self.input_is_parallel, self.fuse_matmul_bias = input_is_parallel, fuse_matmul_bias
        self.input_size_per_partition = self.weight.shape[0]

    def forward(self, x: Tensor) -> Tensor:
        if not self.is_mp:
            return F.linear(x, self.weight, self.bias)
        part = x if self.input_is_parallel else exchanges._c_split(x, self.model_parallel_group)
        out = self._total(F.linear(part, self.weight))
        return out if self.bias is None else self._add_bias(out, self.bias)

    def _add_bias(self, x: Tensor, bias: Tensor) -> Tensor:
        return x + bias

    def _total(self, x: Tensor) -> Tensor:
        return exchanges._mp_allreduce(x, group=self.model_parallel_group)


@args_from(_COMMON)
class ParallelCrossEntropy(_SplitLayer):
    """Each row's cross-entropy, [..., 1], where each process has the logits of a share of classes.

    Args:
        ignore_index: A label whose rows have a loss of 0.
    """

    def __init__(
        self, mp_group: Group | None = None, name: str | None = None, ignore_index: int = -100
    ) -> None:
        super().__init__(mp_group, name)
        self.ignore_index = ignore_index

    def forward(self, input: Tensor, label: Tensor) -> Any:
        return exchanges._c_softmax_with_cross_entropy(
            input, label, self.model_parallel_group, ignore_index=self.ignore_index
        )
