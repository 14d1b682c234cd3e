"""Reading the `amp_configs` of `Model.prepare`."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from pirjax import amp
from pirjax.errors import ArgumentError
from pirjax.hapi.steps import MixedPrecision

_CASTING = "level", "custom_white_list", "custom_black_list"
_SCALING = (
    *("init_loss_scaling", "incr_ratio", "decr_ratio", "incr_every_n_steps"),
    *("decr_every_n_nan_or_inf", "use_dynamic_loss_scaling"),
)


def mixed_precision(configs: str | Mapping[str, Any] | None) -> MixedPrecision | None:
    if not configs:
        return None
    given: dict[str, Any] = {"level": "O1"}
    given.update({"level": configs} if isinstance(configs, str) else configs)
    if given["level"] not in ("O0", "O1", "O2"):
        raise ArgumentError(f"amp_configs' level is 'O0', 'O1' or 'O2', not {given['level']!r}")
    if unknown := sorted(given.keys() - {*_CASTING, *_SCALING}):
        known = ", ".join([*_CASTING, *_SCALING])
        raise ArgumentError(f"amp_configs has the unknown keys {unknown}", hint=f"it takes {known}")
    if given["level"] == "O0":
        return None
    casting, scaling = (
        {key: given[key] for key in keys if key in given} for keys in (_CASTING, _SCALING)
    )
    return MixedPrecision(casting, amp.GradScaler(**scaling))
