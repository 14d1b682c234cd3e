"""Generated from opdefs/optimizer.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "adam_",
    "adamw_",
    "clip_by_norm",
    "momentum_",
    "sgd_",
]


def clip_by_norm(x: TensorLike, max_norm: float) -> Tensor:
    """Scale a tensor down to a Euclidean norm of max_norm, if it has a larger one."""
    result: Tensor = bind("pd_op.clip_by_norm", x, max_norm=max_norm)[0]
    return result


def sgd_(
    param: TensorLike,
    learning_rate: TensorLike,
    grad: TensorLike,
    master_param: TensorLike | None,
    multi_precision: bool = False,
) -> tuple[Tensor, Tensor | None]:
    """Move a parameter against its gradient."""
    results = bind(
        "pd_op.sgd_",
        param,
        learning_rate,
        grad,
        master_param,
        multi_precision=multi_precision,
    )
    return results[0], results[1]


def momentum_(
    param: TensorLike,
    grad: TensorLike,
    velocity: TensorLike,
    learning_rate: TensorLike,
    master_param: TensorLike | None,
    mu: float,
    use_nesterov: bool = False,
    regularization_method: str = "",
    regularization_coeff: float = 0.0,
    multi_precision: bool = False,
    rescale_grad: float = 1.0,
) -> tuple[Tensor, Tensor, Tensor | None]:
    """Add a gradient to a decaying velocity, and move a parameter against that."""
    results = bind(
        "pd_op.momentum_",
        param,
        grad,
        velocity,
        learning_rate,
        master_param,
        mu=mu,
        use_nesterov=use_nesterov,
        regularization_method=regularization_method,
        regularization_coeff=regularization_coeff,
        multi_precision=multi_precision,
        rescale_grad=rescale_grad,
    )
    return results[0], results[1], results[2]


def adam_(
    param: TensorLike,
    grad: TensorLike,
    learning_rate: TensorLike,
    moment1: TensorLike,
    moment2: TensorLike,
    moment2_max: TensorLike | None,
    beta1_pow: TensorLike,
    beta2_pow: TensorLike,
    master_param: TensorLike | None,
    skip_update: TensorLike | None,
    beta1: TensorLike = 0.9,
    beta2: TensorLike = 0.999,
    epsilon: TensorLike = 1e-8,
    lazy_mode: bool = False,
    min_row_size_to_use_multithread: int = 1000,
    multi_precision: bool = False,
    use_global_beta_pow: bool = False,
    amsgrad: bool = False,
) -> tuple[Tensor, Tensor, Tensor, Tensor | None, Tensor, Tensor, Tensor | None]:
    """Update a parameter and the running moments of its gradient by Adam's rule."""
    results = bind(
        "pd_op.adam_",
        param,
        grad,
        learning_rate,
        moment1,
        moment2,
        moment2_max,
        beta1_pow,
        beta2_pow,
        master_param,
        skip_update,
        beta1=beta1,
        beta2=beta2,
        epsilon=epsilon,
        lazy_mode=lazy_mode,
        min_row_size_to_use_multithread=min_row_size_to_use_multithread,
        multi_precision=multi_precision,
        use_global_beta_pow=use_global_beta_pow,
        amsgrad=amsgrad,
    )
    return results[0], results[1], results[2], results[3], results[4], results[5], results[6]


def adamw_(
    param: TensorLike,
    grad: TensorLike,
    learning_rate: TensorLike,
    moment1: TensorLike,
    moment2: TensorLike,
    moment2_max: TensorLike | None,
    beta1_pow: TensorLike,
    beta2_pow: TensorLike,
    master_param: TensorLike | None,
    skip_update: TensorLike | None,
    beta1: TensorLike = 0.9,
    beta2: TensorLike = 0.999,
    epsilon: TensorLike = 1e-8,
    lr_ratio: float = 1.0,
    coeff: float = 0.01,
    with_decay: bool = False,
    lazy_mode: bool = False,
    min_row_size_to_use_multithread: int = 1000,
    multi_precision: bool = False,
    use_global_beta_pow: bool = False,
    amsgrad: bool = False,
) -> tuple[Tensor, Tensor, Tensor, Tensor | None, Tensor, Tensor, Tensor | None]:
    """Shrink a parameter by its weight decay, then update it as adam_ does."""
    results = bind(
        "pd_op.adamw_",
        param,
        grad,
        learning_rate,
        moment1,
        moment2,
        moment2_max,
        beta1_pow,
        beta2_pow,
        master_param,
        skip_update,
        beta1=beta1,
        beta2=beta2,
        epsilon=epsilon,
        lr_ratio=lr_ratio,
        coeff=coeff,
        with_decay=with_decay,
        lazy_mode=lazy_mode,
        min_row_size_to_use_multithread=min_row_size_to_use_multithread,
        multi_precision=multi_precision,
        use_global_beta_pow=use_global_beta_pow,
        amsgrad=amsgrad,
    )
    return results[0], results[1], results[2], results[3], results[4], results[5], results[6]
