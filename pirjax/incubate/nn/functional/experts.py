"""For mixtures of experts."""

from __future__ import annotations

from pirjax.frontend import Tensor
from pirjax.tensor.arguments import sizes

__all__ = ["cal_aux_loss"]


def cal_aux_loss(
    gate_prob: Tensor,
    dispatch_mask: Tensor,
    tokens_mask: Tensor | None,
    dispatch_tokens_mask: Tensor | None,
    num_experts: int,
    use_group: bool,
    moe_k: int,
    clip_min: float,
    name: str | None = None,
) -> tuple[Tensor, Tensor, Tensor]:
    """The loss that balances the experts: each one's share of tokens times its mean probability.

    Args:
        gate_prob: [tokens, experts].
        dispatch_mask: 1 where a token went to an expert, or else the count for each expert.
        tokens_mask: 1 for each token that is no padding, or None.
        dispatch_tokens_mask: The same for the tokens that `dispatch_mask` counts, or None. If
            those are more, the loss is scaled up to them, though its gradient is not.
        num_experts: The number of experts in the whole model.
        use_group: Divide the loss by `moe_k`.
        moe_k: The number of experts for each token.
        clip_min: The least that a count of tokens is taken to be.

    Returns:
        The loss, the number of tokens, and each expert's share of them.
    """

    def count(mask: Tensor, axis: int | None = None) -> Tensor:
        return mask.detach().astype(gate_prob.dtype).sum(axis)

    counted = tokens_mask if dispatch_tokens_mask is None else dispatch_tokens_mask
    tokens = count(gate_prob.numel()) / num_experts if counted is None else count(counted)
    divisor = tokens.clip(min=clip_min)
    shares = count(dispatch_mask.reshape([-1, sizes(gate_prob)[1]]), 0) / divisor
    loss = (shares * gate_prob.sum(0)).sum() / divisor * (num_experts / (moe_k if use_group else 1))
    if counted is not None and tokens_mask is not None and sizes(counted)[0] != sizes(gate_prob)[0]:
        loss = loss + loss.detach() * (tokens / count(tokens_mask).clip(min=clip_min) - 1)
    return loss, divisor, shares
