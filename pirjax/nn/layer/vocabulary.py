"""Losses with weights of their own, for very many classes."""

from __future__ import annotations

import itertools
from collections.abc import Sequence

from pirjax.frontend import Tensor, TensorLike
from pirjax.nn import functional as F
from pirjax.nn.base import Layer
from pirjax.nn.functional.vocabulary import adaptive_log_softmax
from pirjax.nn.parameters import AttrLike
from pirjax.tensor import argmax
from pirjax.tensor.checks import require


class HSigmoidLoss(Layer):
    """`hsigmoid_loss` with a weight and a bias for each inner node of a tree of classes.

    Args:
        feature_size: The size of the input's last axis.
        num_classes: The number of classes, at least 2. For a custom tree, it counts the inner
            nodes.
        weight_attr: A `ParamAttr`, an initializer or a name for the weight.
        bias_attr: The same for the bias. False means no bias.
        is_custom: Use a tree of your own, whose paths each call is given. Otherwise it is a
            complete binary tree.
        is_sparse: Has no effect: the gradient is always dense.
    """

    def __init__(
        self,
        feature_size: int,
        num_classes: int,
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        is_custom: bool = False,
        is_sparse: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__()
        require(is_custom or num_classes >= 2, f"num_classes must be 2 or more, not {num_classes}")
        self._num_classes, self._is_sparse = num_classes, is_sparse
        nodes = num_classes if is_custom else num_classes - 1
        self.weight = self.create_parameter([nodes, feature_size], weight_attr)
        self.bias = self.create_parameter([nodes, 1], bias_attr, is_bias=True)

    def forward(
        self,
        input: TensorLike,
        label: TensorLike,
        path_table: TensorLike | None = None,
        path_code: TensorLike | None = None,
    ) -> Tensor:
        """Each sample's loss, as [batch, 1].

        Args:
            input: [batch, feature_size].
            label: Class indices, [batch] or [batch, 1].
            path_table: For a custom tree, the nodes on each sample's path, [batch, depth]. A
                negative number ends a path.
            path_code: The branch, 0 or 1, that is taken at each node of `path_table`.
        """
        tree = self._num_classes, self.weight, self.bias, path_table, path_code
        return F.hsigmoid_loss(input, label, *tree, self._is_sparse)


class AdaptiveLogSoftmaxWithLoss(Layer):
    """`adaptive_log_softmax_with_loss` with weights for the head and for each cluster.

    As in Paddle, `tail_weights` are not among the layer's parameters or in its state dict.

    Args:
        in_features: The size of the input's last axis.
        n_classes: The number of classes, which are ordered from the most frequent to the rarest.
        cutoffs: Where the head's classes end, and then where each cluster but the last ends: rising
            integers from 1 to `n_classes - 1`.
        weight_attr: A `ParamAttr` or an initializer for all the weights.
        bias_attr: The same for the head's bias.
        div_value: Each cluster's projection is this many times narrower than the one before.
        head_bias: Give the head a bias.
    """

    def __init__(
        self,
        in_features: int,
        n_classes: int,
        cutoffs: Sequence[int],
        weight_attr: AttrLike = None,
        bias_attr: AttrLike = None,
        div_value: float = 4.0,
        head_bias: bool = False,
        name: str | None = None,
    ) -> None:
        super().__init__()
        self.in_features, self.n_classes, self.div_value = in_features, n_classes, div_value
        self.cutoffs = [*cutoffs, n_classes]
        counts = [end - start for start, end in itertools.pairwise([0, *self.cutoffs])]
        require(
            len(counts) > 1 and all(count > 0 and count == int(count) for count in counts),
            f"cutoffs must be rising integers from 1 to {n_classes - 1}, not {list(cutoffs)}",
        )
        self.shortlist_size, self.n_clusters = counts[0], len(counts) - 1
        self.head_size = self.shortlist_size + self.n_clusters
        self.head_weight = self.create_parameter([in_features, self.head_size], weight_attr)
        self.head_bias = self.create_parameter(
            [self.head_size], bias_attr if head_bias else False, is_bias=True
        )
        self.tail_weights = []
        for depth, count in enumerate(counts[1:], 1):
            width = int(in_features // div_value**depth)
            shapes = [in_features, width], [width, count]
            self.tail_weights.append([self.create_parameter(each, weight_attr) for each in shapes])

    def forward(self, input: TensorLike, label: TensorLike) -> tuple[Tensor, Tensor]:
        """Each label's log-probability, and the loss, which is their negated mean.

        Args:
            input: [batch, in_features], or [in_features] for one sample.
            label: Class indices, [batch], or 0-D for one sample.
        """
        return F.adaptive_log_softmax_with_loss(
            input, label, self.head_weight, self.tail_weights, self.cutoffs, self.head_bias
        )

    def log_prob(self, input: TensorLike) -> Tensor:
        """Every class's log-probability."""
        return self._get_full_log_prob(input, F.linear(input, self.head_weight, self.head_bias))

    def _get_full_log_prob(self, input: TensorLike, head_output: TensorLike) -> Tensor:
        return adaptive_log_softmax(input, head_output, self.tail_weights, self.cutoffs)

    def predict(self, input: TensorLike) -> Tensor:
        """Each sample's likeliest class."""
        return argmax(self.log_prob(input), 1)
