"""The files of a model in training: `.pdparams`, `.pdopt` and `.pdscaler` after one prefix."""

from __future__ import annotations

import os
import warnings

from pirjax import serialization
from pirjax.amp import GradScaler
from pirjax.errors import StateDictError
from pirjax.nn import Layer
from pirjax.optimizer import Optimizer


def save(
    prefix: str, network: Layer, optimizer: Optimizer | None, scaler: GradScaler | None
) -> None:
    serialization.save(network.state_dict(), f"{prefix}.pdparams")
    for owner, suffix in (optimizer, "pdopt"), (scaler, "pdscaler"):
        if owner is not None and (state := owner.state_dict()):
            serialization.save(state, f"{prefix}.{suffix}")


def load(
    path: str,
    network: Layer,
    optimizer: Optimizer | None,
    scaler: GradScaler | None,
    skip_mismatch: bool,
) -> None:
    stem, suffix = os.path.splitext(path)
    prefix = stem if suffix in (".pdparams", ".pdopt", ".pdmodel") else path
    is_whole = _load_weights(f"{prefix}.pdparams", network, skip_mismatch)
    if optimizer is not None and is_whole and os.path.exists(f"{prefix}.pdopt"):
        optimizer.set_state_dict(serialization.load(f"{prefix}.pdopt"))
    if scaler is not None and os.path.exists(f"{prefix}.pdscaler"):
        scaler.load_state_dict(serialization.load(f"{prefix}.pdscaler"))


def _load_weights(file: str, network: Layer, skip_mismatch: bool) -> bool:
    """Whether all were found. An error leaves the network as it was."""
    saved, own, faults = serialization.load(file), network.state_dict(), {}
    for key, weight in own.items():
        if key not in saved:
            faults[key] = f"{key} is not in {file}"
        elif (shape := list(saved[key].shape)) != weight.shape:
            faults[key] = f"{key} has the shape {shape} in {file}, not {list(weight.shape)}"
    for key, fault in faults.items():
        if not skip_mismatch:
            raise StateDictError(fault, hint="pass skip_mismatch=True to load the others")
        warnings.warn(f"Skip loading for {key}. {fault}", stacklevel=4)
    for key in own.keys() - faults.keys():
        own[key].set_value(saved[key].astype(own[key].dtype))
    return not faults
