"""The arguments with which a fused function would give int8 results. They are refused."""

from __future__ import annotations

from pirjax.errors import UnsupportedError

QUANTIZER_ARGS = """
Args:
    quant_scale: Must not be positive: results are not quantised.
    quant_round_type: Matters only with a positive `quant_scale`.
    quant_max_bound: Likewise.
    quant_min_bound: Likewise.
"""


def refuse_quantization(scale: float, round_type: int, largest: float, smallest: float) -> None:
    if scale > 0:
        raise UnsupportedError(
            f"a fused function cannot quantise its result to [{smallest}, {largest}] "
            f"with scale {scale} and rounding {round_type}",
            hint="leave quant_scale at -1, and scale, round and clip the result",
        )
