"""The path at which Paddle first offered L-BFGS."""

from pirjax.optimizer import LBFGS

__all__ = ["LBFGS"]
