"""Generated from opdefs/decoding.yaml by `make generate`. Do not edit."""

from __future__ import annotations

from pirjax.frontend import Tensor, TensorLike, bind

__all__ = [
    "crf_decoding",
    "ctc_align",
    "gather_tree",
    "viterbi_decode",
]


def viterbi_decode(
    potentials: TensorLike,
    transition_params: TensorLike,
    lengths: TensorLike,
    include_bos_eos_tag: bool = True,
) -> tuple[Tensor, Tensor]:
    """Find each sequence's best tags and their score; the paths are as long as the longest."""
    results = bind(
        "pd_op.viterbi_decode",
        potentials,
        transition_params,
        lengths,
        include_bos_eos_tag=include_bos_eos_tag,
    )
    return results[0], results[1]


def crf_decoding(
    emission: TensorLike,
    transition: TensorLike,
    label: TensorLike | None,
    length: TensorLike,
) -> Tensor:
    """Find each padded sequence's best tags or, given labels, mark where those are right."""
    result: Tensor = bind("pd_op.crf_decoding", emission, transition, label, length)[0]
    return result


def ctc_align(
    input: TensorLike,
    input_length: TensorLike,
    blank: int = 0,
    merge_repeated: bool = True,
    padding_value: int = 0,
) -> tuple[Tensor, Tensor]:
    """Drop the repeats and the blanks from padded sequences of tokens."""
    results = bind(
        "pd_op.ctc_align",
        input,
        input_length,
        blank=blank,
        merge_repeated=merge_repeated,
        padding_value=padding_value,
    )
    return results[0], results[1]


def gather_tree(ids: TensorLike, parents: TensorLike) -> Tensor:
    """Follow a beam search's parents back from its last step, collecting the ids."""
    result: Tensor = bind("pd_op.gather_tree", ids, parents)[0]
    return result
