"""Linear maps, embeddings, encodings of labels, and distances between vectors."""

from __future__ import annotations

import operator

from pirjax import _C_ops
from pirjax.compiler.dtypes import DTypeLike
from pirjax.frontend import Tensor, TensorLike, as_tensor, grad_mode, write
from pirjax.frontend.policy import cast_as
from pirjax.tensor import add, cast, divide, full, matmul, maximum, multiply, subtract, where
from pirjax.tensor.arguments import sizes
from pirjax.tensor.checks import require, require_rank, require_share
from pirjax.tensor.conventions import aliased, public, store
from pirjax.tensor.sparse_gradients import note_lookup

__all__ = [
    "cosine_similarity",
    "embedding",
    "gather_tree",
    "label_smooth",
    "linear",
    "normalize",
    "one_hot",
    "pairwise_distance",
    "sequence_mask",
]


@public
def linear(
    x: TensorLike, weight: TensorLike, bias: TensorLike | None = None, name: str | None = None
) -> Tensor:
    """Compute `x @ weight + bias`.

    Args:
        x: [..., in_features].
        weight: [in_features, out_features].
        bias: [out_features], or None to add nothing.
    """
    return matmul(x, weight) if bias is None else _linear_with_bias(x, weight, bias)


@cast_as("linear_v2")
def _linear_with_bias(x: TensorLike, weight: TensorLike, bias: TensorLike) -> Tensor:
    return add(matmul(x, weight), bias)


@aliased()
def embedding(
    x: TensorLike,
    weight: TensorLike,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    sparse: bool = False,
    scale_grad_by_freq: bool = False,
    name: str | None = None,
) -> Tensor:
    """Look up the weight's row for each id.

    Args:
        x: Integer ids of any shape.
        weight: The table, [num_embeddings, embedding_dim].
        padding_idx: An id that gives zeros and gets no gradient. A negative one counts from the
            end.
        max_norm: First shrink each row looked up to at most this norm, in the weight itself.
        norm_type: The order of the norm that `max_norm` limits.
        sparse: Let Adam's `lazy_mode` update only the rows looked up. The gradient is still a dense
            tensor.
        scale_grad_by_freq: Divide each row's gradient by how often its id occurs. It cannot be
            combined with `sparse`.

    Returns:
        [*x.shape, embedding_dim].
    """
    weight = as_tensor(weight)
    require_rank(weight, "weight", 2)
    require(not (sparse and scale_grad_by_freq), "scale_grad_by_freq does not go with sparse")
    padding = -1 if padding_idx is None else padding_row(padding_idx, sizes(weight)[0])
    if max_norm:
        _limit_norms(weight, as_tensor(x).flatten(), max_norm, norm_type)
    if scale_grad_by_freq:
        return _C_ops.embedding_with_scaled_gradient(x, weight, padding)
    rows = _C_ops.embedding(x, weight, padding, sparse)
    return note_lookup(weight, as_tensor(x), padding, rows) if sparse else rows


def padding_row(padding_idx: int, rows: int) -> int:
    """`padding_idx` counted from the front."""
    row = operator.index(padding_idx + rows if padding_idx < 0 else padding_idx)
    for fits in (row >= 0, row < rows):
        require(fits, f"padding_idx {padding_idx} is out of range for {rows} rows")
    return row


def _limit_norms(weight: Tensor, ids: Tensor, limit: float, order: float) -> None:
    with grad_mode(False):
        rows = _C_ops.index_select(weight, ids, 0)
        norms = _C_ops.p_norm(rows, order, 1, keepdim=True)
        rows = where(norms > limit, rows * (limit / (norms + 1e-7)), rows)
        write(weight, _C_ops.scatter(weight, ids, rows, True))


@aliased()
def one_hot(x: TensorLike, num_classes: TensorLike = -1, name: str | None = None) -> Tensor:
    """For each index, a float32 row that is 1 there and 0 elsewhere.

    Args:
        x: Integer indices of any shape.
        num_classes: The length of a row. With -1, it is the largest index plus 1.
    """
    if isinstance(num_classes, int) and num_classes == -1:
        num_classes = as_tensor(x).max() + 1
    return _C_ops.one_hot(x, num_classes)


def label_smooth(
    label: TensorLike,
    prior_dist: TensorLike | None = None,
    epsilon: float = 0.1,
    name: str | None = None,
) -> Tensor:
    """Compute `(1 - epsilon) * label + epsilon * prior_dist`.

    Args:
        label: One-hot rows or distributions, [..., classes].
        prior_dist: The distribution to mix in, [classes] or [1, classes]. None means the uniform
            one.
        epsilon: The prior's share, from 0 to 1.
    """
    require_share("epsilon", epsilon)
    return _C_ops.label_smooth(label, prior_dist, epsilon)


def sequence_mask(
    x: TensorLike,
    maxlen: TensorLike | None = None,
    dtype: DTypeLike = "int64",
    name: str | None = None,
) -> Tensor:
    """For each length, a row that starts with that many ones and goes on with zeros.

    Args:
        x: Lengths, of any shape.
        maxlen: The size of a row. None means the greatest length.
        dtype: The mask's type, such as "bool" or "float32".

    Returns:
        [*x.shape, maxlen].
    """
    lengths = as_tensor(x)
    if lengths.dtype.is_inexact:  # Lengths are rounded up, but the default maxlen is rounded down.
        maxlen = sizes(sequence_mask(lengths.astype("int64"), maxlen))[-1]
        lengths = lengths.ceil().astype("int64")
    return _C_ops.sequence_mask(lengths, -1 if maxlen is None else maxlen, dtype)


def gather_tree(ids: TensorLike, parents: TensorLike) -> Tensor:
    """Follow a beam search's parents back from its last step, collecting the ids.

    Args:
        ids: The token that each beam chose at each step, [steps, batch, beams].
        parents: The beam of the step before that each one continues, in the same shape.

    Returns:
        The whole sequence of each final beam, [steps, batch, beams].
    """
    return _C_ops.gather_tree(ids, parents)


@aliased()
def normalize(
    x: TensorLike,
    p: float = 2,
    axis: int = 1,
    epsilon: float = 1e-12,
    out: Tensor | None = None,
    name: str | None = None,
) -> Tensor:
    """Divide x by its norm along an axis, or by epsilon where that is larger.

    Args:
        x: A float tensor that holds vectors along `axis`.
        p: The order of the norm.
        axis: The axis along which the norm is taken.
        epsilon: The least divisor.
        out: A tensor to store the result in.
    """
    x = as_tensor(x)
    norm = _C_ops.p_norm(x, p, axis, keepdim=True)
    return store(out, x / maximum(norm, full([1], epsilon, x.dtype)))


@aliased(x="x1", y="x2")
def pairwise_distance(
    x: TensorLike,
    y: TensorLike,
    p: float = 2.0,
    epsilon: float = 1e-6,
    keepdim: bool = False,
    name: str | None = None,
) -> Tensor:
    """The norm of `x - y + epsilon` along the last axis.

    Args:
        x: Vectors, [..., features].
        y: Vectors that broadcast with x.
        p: The order of the norm.
        epsilon: Is added to each difference, which keeps the gradient finite for equal vectors.
        keepdim: Keep the last axis, with size 1.
    """
    return _C_ops.p_norm(subtract(x, y) + epsilon, p, -1, keepdim=keepdim)


@aliased()
def cosine_similarity(x1: TensorLike, x2: TensorLike, axis: int = 1, eps: float = 1e-8) -> Tensor:
    """The cosine of the angle between vectors along an axis.

    Args:
        x1: A float tensor that holds vectors along `axis`.
        x2: A tensor that broadcasts with x1.
        axis: The axis of features, which the result lacks.
        eps: The least value used for the product of the two norms.
    """
    products = multiply(x1, x2)
    first, second = (_C_ops.expand_as(cast(x, products.dtype), products) for x in (x1, x2))
    squares = first.square().sum(axis) * second.square().sum(axis)
    return divide(products.sum(axis), squares.clip(min=eps * eps).sqrt())
