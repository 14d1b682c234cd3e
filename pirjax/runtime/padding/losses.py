"""Padding rules for losses. A mean is over the entries that count."""

from __future__ import annotations

from pirjax.compiler.dtypes import float32, float64
from pirjax.compiler.ops.families.numerics import exact_divide
from pirjax.compiler.symbolic import product
from pirjax.runtime.padding.ragged import Ragged, Rule
from pirjax.runtime.padding.sizes import zero
from pirjax.runtime.values import RuntimeValue


def _entry_by_entry(call: Ragged) -> list[RuntimeValue]:
    """Its operands have one shape, and its checks of the data accept zeros."""
    call.require(not call.attr("normalize"))
    return call.evaluate()


def _cross_entropy(call: Ragged) -> list[RuntimeValue]:
    call.require(call.meta(0).rank == call.meta(1).rank)
    return call.apart([call.axis()], [call.axis()])


def _negative_log_likelihood(call: Ragged) -> list[RuntimeValue]:
    """Labels in the padding are the one that is ignored."""
    call.require_unpadded(0, [1])
    x, _, weight = call.filled(zero)
    return call.run([x, call.filled(lambda _: call.attr("ignore_index"))[1], weight])


def _divergence(call: Ragged) -> list[RuntimeValue]:
    """Where both operands are 0, so is the loss."""
    x, reduction = call.meta(0), call.attr("reduction")
    call.require(x.dtype in (float32, float64))  # A narrower sum could overflow.
    if reduction in ("none", "sum"):
        return call.evaluate()
    (total,) = call.run(call.filled(zero), reduction="sum")
    count = call.padding.length(product(x.shape if reduction == "mean" else x.shape[:1]))
    return [total._replace(array=exact_divide(total.array, count.astype(total.array.dtype)))]


def _label_smooth(call: Ragged) -> list[RuntimeValue]:
    call.require_unpadded(1)
    return call.apart([-1])


RULES: dict[str, Rule] = {
    **dict.fromkeys(["bce_loss", "huber_loss", "log_loss"], _entry_by_entry),
    "cross_entropy_with_softmax": _cross_entropy,
    "kldiv_loss": _divergence,
    "label_smooth": _label_smooth,
    "nll_loss": _negative_log_likelihood,
    "sigmoid_cross_entropy_with_logits": _entry_by_entry,
}
