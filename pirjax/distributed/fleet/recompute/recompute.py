"""`recompute`, and what libraries need to write their own form of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from pirjax.autograd.recomputation import recompute
from pirjax.compiler.nests import leaves
from pirjax.distributed.fleet.base.log import logger
from pirjax.distributed.fleet.hybrid.random import switch_rng_state_tracker
from pirjax.frontend import Tensor

__all__ = ["check_recompute_necessary", "recompute", "switch_rng_state_tracker"]


def check_recompute_necessary(inputs: Sequence[Any]) -> None:
    """Log a warning if none of the tensors among a block's arguments needs a gradient."""
    if all(x.stop_gradient for x in leaves(inputs) if isinstance(x, Tensor)):
        logger.warning("no input of this block needs a gradient, so recomputing it saves little")
