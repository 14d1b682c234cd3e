"""Decoding sequences of tags."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.frontend import Tensor, args_from
from pirjax.nn import Layer

__all__ = ["ViterbiDecoder", "viterbi_decode"]


def viterbi_decode(
    potentials: Tensor,
    transition_params: Tensor,
    lengths: Tensor,
    include_bos_eos_tag: bool = True,
    name: str | None = None,
) -> tuple[Tensor, Tensor]:
    """Find the tags with the highest total score for each sequence.

    Args:
        potentials: The score of each tag at each step, [batch, steps, tags].
        transition_params: The score of going from one tag to another, [tags, tags].
        lengths: Each sequence's number of steps, [batch].
        include_bos_eos_tag: The last tag starts a sequence, and the one before it ends one.

    Returns:
        The scores, [batch], and the tags, [batch, the greatest length].
    """
    return _C_ops.viterbi_decode(potentials, transition_params, lengths, include_bos_eos_tag)


@args_from(viterbi_decode)
class ViterbiDecoder(Layer):
    """`viterbi_decode` with fixed or learned transitions.

    Args:
        transitions: The score of going from one tag to another, [tags, tags].
    """

    def __init__(
        self, transitions: Tensor, include_bos_eos_tag: bool = True, name: str | None = None
    ) -> None:
        super().__init__()
        self.transitions, self.name = transitions, name
        self.include_bos_eos_tag = include_bos_eos_tag

    def forward(self, potentials: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        return viterbi_decode(potentials, self.transitions, lengths, self.include_bos_eos_tag)
