"""A first use of the installation."""

from __future__ import annotations

import jax
import numpy as np

from pirjax import tensor, version
from pirjax.device import get_device
from pirjax.errors import DeviceError

__all__ = ["run_check"]


def run_check() -> None:
    """Compute a gradient on the current device, eagerly and compiled, and say that it was right."""
    from pirjax import autograd, jit  # Few users of `utils` need these.

    data = np.arange(6, dtype="float32").reshape(2, 3)
    x, weight = tensor.to_tensor(data), tensor.to_tensor(data.T, stop_gradient=False)

    def gradient() -> object:
        return autograd.grad(tensor.matmul(x, weight).square().sum(), weight)[0]

    with autograd.enable_grad():
        for way, function in ("eager", gradient), ("compiled", jit.to_static(gradient)):
            if not np.allclose(np.asarray(function()), 2 * data.T @ data @ data.T, rtol=1e-2):
                raise DeviceError(f"{way} code computed a wrong gradient on {get_device()}")
    print(
        f"pirjax {version.pirjax_version}, with the API of Paddle {version.full_version}, "
        f"works on {get_device()} through JAX {jax.__version__}."
    )
