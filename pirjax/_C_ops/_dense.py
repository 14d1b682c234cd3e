"""Generated from opdefs/dense.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "bilinear",
    "embedding_with_scaled_gradient",
    "hsigmoid_loss",
    "linear_v2",
]


def bilinear(x: TensorLike, y: TensorLike, weight: TensorLike, bias: TensorLike | None) -> Tensor:
    """Multiply each matrix of the weight by a row on either side, and add the bias.

    Args:
        x: The first rows, [batch, in1].
        y: The second rows, [batch, in2].
        weight: A matrix for each output feature, [out, in1, in2].
        bias: What is added to each row of the result, [1, out], or None.

    Returns:
        One row for each pair, [batch, out].
    """
    result: Tensor = bind("pd_op.bilinear", x, y, weight, bias)[0]
    return result


def embedding_with_scaled_gradient(
    x: TensorLike,
    weight: TensorLike,
    padding_idx: int = -1,
) -> Tensor:
    """Look up rows of a table, giving each row the mean of its gradients and not their sum."""
    result: Tensor = bind(
        "pd_op.embedding_with_scaled_gradient",
        x,
        weight,
        padding_idx=padding_idx,
    )[0]
    return result


def hsigmoid_loss(
    x: TensorLike,
    label: TensorLike,
    w: TensorLike,
    bias: TensorLike | None,
    path: TensorLike | None,
    code: TensorLike | None,
    num_classes: int,
    is_sparse: bool = False,
) -> tuple[Tensor, Tensor, Tensor]:
    """Add up the logistic losses of the turns on each label's path through a binary tree."""
    results = bind(
        "pd_op.hsigmoid_loss",
        x,
        label,
        w,
        bias,
        path,
        code,
        num_classes=num_classes,
        is_sparse=is_sparse,
    )
    return results[0], results[1], results[2]


def linear_v2(
    input: TensorLike,
    weight: TensorLike,
    bias: TensorLike,
    transpose_weight: bool = False,
) -> Tensor:
    """Multiply by a matrix and add a bias; Paddle's GPU builds save `nn.Linear` as this."""
    result: Tensor = bind(
        "pd_op.linear_v2",
        input,
        weight,
        bias,
        transpose_weight=transpose_weight,
    )[0]
    return result
