"""Paddle Inference's interface for running a saved model."""

from pirjax.inference.config import Config, PrecisionType
from pirjax.inference.predictor import Predictor, Tensor, create_predictor

__all__ = ["Config", "PrecisionType", "Predictor", "Tensor", "create_predictor"]
