"""Optimizers whose update is one fused op for each parameter: SGD, Momentum, Adam and AdamW."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from typing import Any, ClassVar

from pirjax import _C_ops
from pirjax.compiler.dtypes import DType
from pirjax.compiler.ir import Block
from pirjax.errors import UsageError
from pirjax.frontend import Tensor, args_from, write
from pirjax.nn.clip import ClipGradBase
from pirjax.optimizer.accumulators import working_dtype
from pirjax.optimizer.groups import Decay, Group, Parameters, attributes
from pirjax.optimizer.lr import LRScheduler
from pirjax.optimizer.stateful import SHARED_ARGS, Stateful, require_within
from pirjax.regularizer import L2Decay, WeightDecayRegularizer
from pirjax.tensor import where
from pirjax.tensor.sparse_gradients import is_sparse_table, stored_rows

__all__ = ["SGD", "Adam", "AdamW", "Momentum"]


@args_from(SHARED_ARGS)
class SGD(Stateful):
    """Plain gradient descent."""

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        multi_precision: bool = False,
        name: str | None = None,
    ) -> None:
        self._multi_precision = multi_precision
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _append_optimize_op(self, block: Block, param_and_grad: Any) -> None:
        param, grad = pair = self._ungrouped(param_and_grad)
        master = self._master_of(param)
        _C_ops.sgd_(param, self._create_param_lr(pair), grad, master, master is not None)


@args_from(SHARED_ARGS)
class Momentum(Stateful):
    """Descent along a decaying sum of the gradients. An L2 penalty is added after rescaling.

    Args:
        momentum: The share of the velocity that each step keeps.
        use_nesterov: Step along the gradient plus `momentum` times the new velocity.
        rescale_grad: Multiplies each gradient first, such as by one over the batch size.
    """

    _velocity_acc_str = "velocity"
    _group_settings = attributes(
        "momentum use_nesterov rescale_grad regularization_method regularization_coeff"
    )

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        momentum: float = 0.9,
        parameters: Parameters = None,
        use_nesterov: bool = False,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        multi_precision: bool = False,
        rescale_grad: float = 1.0,
        use_multi_tensor: bool = False,
        name: str | None = None,
    ) -> None:
        require_within(math.inf, momentum=momentum)
        self._momentum, self._use_nesterov = momentum, bool(use_nesterov)
        self._multi_precision, self._use_multi_tensor = multi_precision, use_multi_tensor
        self._rescale_grad = rescale_grad
        method, self._regularization_coeff = self._update_regularization(weight_decay)
        self._regularization_method = method
        penalty = None if method else weight_decay
        super().__init__(learning_rate, parameters, penalty, grad_clip, name)

    def _update_regularization(self, weight_decay: Decay) -> tuple[str, float]:
        """The method and the coefficient of an L2 penalty, which the op itself adds."""
        if isinstance(weight_decay, L2Decay):
            return "l2_decay", weight_decay._coeff
        is_number = isinstance(weight_decay, (int, float))
        return ("l2_decay", float(weight_decay)) if is_number else ("", 0.0)  # type: ignore[arg-type]

    def _add_param_group(self, param_group: Group) -> None:
        """Unlike in other optimizers, a group's `weight_decay=None` turns the L2 penalty off."""
        if "weight_decay" in param_group:
            method, coeff = self._update_regularization(param_group["weight_decay"])
            param_group.update(regularization_method=method, regularization_coeff=coeff)
            if method:
                param_group["weight_decay"] = None
        super()._add_param_group(param_group)

    def _add_moments_pows(self, p: Tensor) -> None:
        self._add_accumulator(self._velocity_acc_str, p)

    def _create_regularization_of_grad(
        self, param: Tensor, grad: Tensor, regularization: WeightDecayRegularizer | None = None
    ) -> Tensor:
        if isinstance(getattr(param, "regularizer", None), L2Decay):
            return grad
        return super()._create_regularization_of_grad(param, grad, regularization)

    def _append_optimize_op(self, block: Block, param_and_grad: Any) -> None:
        param, grad = pair = self._ungrouped(param_and_grad)
        method, coeff = self._regularization_method, self._regularization_coeff
        if (own := getattr(param, "regularizer", None)) is not None:
            method, coeff = self._update_regularization(own)
        master = self._master_of(param)
        velocity = self._get_accumulator_master(self._velocity_acc_str, param)
        operands = param, grad, velocity, self._create_param_lr(pair), master
        settings = self._momentum, bool(self._use_nesterov), method if coeff else "", coeff
        _C_ops.momentum_(*operands, *settings, master is not None, self._rescale_grad)


class WithBetas(Stateful):
    """The settings and the accumulators of Adam and its relatives."""

    _moment1_acc_str, _moment2_acc_str = "moment1", "moment2"
    _beta1_pow_acc_str, _beta2_pow_acc_str = "beta1_pow_acc", "beta2_pow_acc"
    _group_settings: ClassVar[Mapping[str, str]] = attributes("beta1 beta2 epsilon")

    def _set_betas(self, beta1: Any, beta2: Any, epsilon: Any) -> None:
        require_within(1, beta1=beta1, beta2=beta2)
        require_within(math.inf, epsilon=epsilon)
        self._beta1, self._beta2, self._epsilon = beta1, beta2, epsilon

    def _add_moments(self, p: Tensor, dtype: DType) -> None:
        self._add_accumulator(self._moment1_acc_str, p, dtype)
        self._add_accumulator(self._moment2_acc_str, p, dtype)

    def _add_powers(self, p: Tensor) -> None:
        """Add the betas' running powers. As in Paddle, a tensor beta's starts from the default."""
        for name, beta, default in (
            (self._beta1_pow_acc_str, self._beta1, 0.9),
            (self._beta2_pow_acc_str, self._beta2, 0.999),
        ):
            first = default if isinstance(beta, Tensor) else beta
            self._add_accumulator(name, p, working_dtype(p.dtype), first, [1])


class _AdamBase(WithBetas):
    _moment2_acc_max_str = "moment2_max"
    _group_settings = attributes("beta1 beta2 epsilon lazy_mode")
    _use_lowprecision_moment = False
    _amsgrad: bool
    _lazy_mode: bool

    def _add_moments_pows(self, p: Tensor) -> None:
        dtype = p.dtype if self._use_lowprecision_moment else working_dtype(p.dtype)
        self._add_moments(p, dtype)
        if self._amsgrad:
            self._add_accumulator(self._moment2_acc_max_str, p, dtype)
        self._add_powers(p)

    def _apply(self, op: Callable[..., object], pair: tuple[Tensor, Tensor], **attrs: Any) -> None:
        param, grad = pair
        names = self._moment1_acc_str, self._moment2_acc_str, self._moment2_acc_max_str
        moments = [self._get_accumulator_master(n, param) for n in names[: 2 + bool(self._amsgrad)]]
        power_names = self._beta1_pow_acc_str, self._beta2_pow_acc_str
        powers = [self._get_accumulator_master(name, param) for name in power_names]
        master, rate = self._master_of(param), self._create_param_lr(pair)
        betas = self._beta1, self._beta2
        attrs |= {"multi_precision": master is not None, "amsgrad": bool(self._amsgrad)}

        def run(powers: list[Tensor]) -> None:
            state = *moments, *([] if self._amsgrad else [None]), *powers, master
            op(param, grad, rate, *state, None, *betas, self._epsilon, **attrs)

        if (rows := self._lazy_rows(param, grad)) is None:
            return run(powers)
        tables = [param, *moments, *([] if master is None else [master])]
        before = [table.clone() for table in tables]
        # Paddle's kernel for sparse gradients advances the powers before it uses them.
        advanced = [power * beta for power, beta in zip(powers, betas)]
        run([power.clone() for power in advanced])
        for table, old in zip(tables, before):
            write(table, where(rows.unsqueeze(1), table, old))
        for power, new in zip(powers, advanced):
            write(power, where(rows.any(), new.astype(power.dtype), power))
        return None

    def _lazy_rows(self, param: Tensor, grad: Tensor) -> Tensor | None:
        """The rows to update, where `lazy_mode` leaves the others and their moments alone."""
        if not (self._lazy_mode and is_sparse_table(param)):
            return None
        UsageError.unless(
            self.regularization is None,
            f"lazy_mode would update a few rows of {param.name}, but weight_decay moves them all",
            hint="put that parameter in an optimizer without weight_decay",
        )
        return None if getattr(param, "regularizer", None) else stored_rows(param, grad)


@args_from(SHARED_ARGS)
class Adam(_AdamBase):
    """Descent along the gradient's running mean, divided by the root of its running square.

    Args:
        lazy_mode: Update the table of an embedding with `sparse` only in the rows looked up.
        amsgrad: Divide by the root of the greatest running square so far.
    """

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        beta1: float | Tensor = 0.9,
        beta2: float | Tensor = 0.999,
        epsilon: float | Tensor = 1e-8,
        parameters: Parameters = None,
        weight_decay: Decay = None,
        grad_clip: ClipGradBase | None = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        use_multi_tensor: bool = False,
        amsgrad: bool = False,
        name: str | None = None,
    ) -> None:
        self._set_betas(beta1, beta2, epsilon)
        self._lazy_mode, self._amsgrad = lazy_mode, amsgrad
        self._multi_precision, self._use_multi_tensor = multi_precision, use_multi_tensor
        super().__init__(learning_rate, parameters, weight_decay, grad_clip, name)

    def _append_optimize_op(self, block: Block, param_and_grad: Any) -> None:
        self._apply(_C_ops.adam_, self._ungrouped(param_and_grad))


@args_from(Adam)
class AdamW(_AdamBase):
    """Adam, with a weight decay that shrinks the parameters instead of entering the gradient.

    Args:
        weight_decay: Each step multiplies a parameter by `1 - learning_rate * weight_decay`.
        use_lowprecision_moment: Keep the moments of a 16-bit parameter in its type, unless it has a
            master copy.
        lr_ratio: Takes a parameter, and returns a factor on its learning rate.
        apply_decay_param_fun: Takes a parameter's name, and says whether it decays. With None, all
            do.
    """

    _group_settings = attributes("beta1 beta2 epsilon lazy_mode weight_decay")

    def __init__(
        self,
        learning_rate: float | LRScheduler = 0.001,
        beta1: float | Tensor = 0.9,
        beta2: float | Tensor = 0.999,
        epsilon: float | Tensor = 1e-8,
        parameters: Parameters = None,
        weight_decay: float | Tensor = 0.01,
        use_lowprecision_moment: bool = False,
        lr_ratio: Callable[[Tensor], float] | None = None,
        apply_decay_param_fun: Callable[[str], bool] | None = None,
        grad_clip: ClipGradBase | None = None,
        lazy_mode: bool = False,
        multi_precision: bool = False,
        amsgrad: bool = False,
        name: str | None = None,
    ) -> None:
        if not isinstance(weight_decay, (int, float, Tensor)):
            raise UsageError(f"AdamW's weight_decay must be a number, not {weight_decay!r}")
        self._set_betas(beta1, beta2, epsilon)
        self._lazy_mode, self._amsgrad = lazy_mode, amsgrad
        self._multi_precision = multi_precision
        self._use_lowprecision_moment = use_lowprecision_moment
        self._lr_ratio, self._apply_decay_param_fun = lr_ratio, apply_decay_param_fun
        self._weight_decay = float(weight_decay)
        super().__init__(learning_rate, parameters, None, grad_clip, name)

    def _apply_group_decay(self, group: Group) -> None:
        """AdamW's decay is not a regularizer, so each parameter keeps its own regularizer."""
        for key, default in self._default_dict.items():  # As in Paddle, groups list every setting.
            group.setdefault(key, default)

    def _append_optimize_op(self, block: Block, param_and_grad: Any) -> None:
        pair, decays = self._ungrouped(param_and_grad), self._apply_decay_param_fun
        self._apply(
            _C_ops.adamw_,
            pair,
            lr_ratio=1.0 if self._lr_ratio is None else self._lr_ratio(pair[0]),
            coeff=float(self._weight_decay),
            with_decay=decays is None or bool(decays(pair[0].name)),
        )
