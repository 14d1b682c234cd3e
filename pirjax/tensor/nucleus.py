"""Nucleus sampling, with which a language model draws its next token."""

from __future__ import annotations

from pirjax import _C_ops
from pirjax.errors import UnsupportedError
from pirjax.frontend import Tensor
from pirjax.tensor.checks import require_at_least, require_choice, require_rank

__all__ = ["top_p_sampling"]


def top_p_sampling(
    x: Tensor,
    ps: Tensor,
    threshold: Tensor | None = None,
    topp_seed: Tensor | None = None,
    seed: int = -1,
    k: int = 0,
    mode: str = "truncated",
    return_top: bool = False,
    name: str | None = None,
) -> tuple[Tensor, ...]:
    """Draw from each row's likeliest columns: the fewest whose probabilities add up to `ps`.

    Args:
        x: Probabilities, [rows, columns].
        ps: The sum to reach, for each row.
        threshold: For each row, a probability below which no column but the likeliest is drawn.
        topp_seed: Must be None. Draws come from the generator that `seed()` seeds.
        seed: Must be -1, for the same reason.
        k: How many of the likeliest columns `return_top` gives.
        mode: Must be "truncated".
        return_top: Also return the `k` greatest probabilities and their columns.

    Returns:
        The probability and the number of each row's column, as [rows, 1].
    """
    require_rank(x, "x", 2)
    require_at_least("k", k, 0)
    require_choice("mode", mode, ["truncated"])
    if topp_seed is not None or seed != -1:
        raise UnsupportedError("top_p_sampling has no seeds of its own", hint="call paddle.seed")
    ranked, columns = _C_ops.argsort(x, -1, True, True)
    wide = ranked.astype("float32")
    before = _C_ops.cumsum(wide, 1, False, True, False)
    is_kept = before < ps.astype("float32").reshape([-1, 1])
    if threshold is not None:
        is_kept &= wide >= threshold.astype("float32").reshape([-1, 1])
    choice = (wide * (is_kept | (before == 0)).astype("float32")).multinomial()
    drawn = ranked.take_along_axis(choice, 1), columns.take_along_axis(choice, 1)
    return (*drawn, ranked[:, :k], columns[:, :k]) if return_top else drawn
