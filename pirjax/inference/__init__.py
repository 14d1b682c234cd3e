"""Paddle Inference's interface for running a saved model."""

from pirjax.inference.config import Config
from pirjax.inference.handle import DataType, Tensor
from pirjax.inference.hints import PrecisionType
from pirjax.inference.predictor import Predictor, PredictorPool, create_predictor

__all__ = [
    "Config",
    "DataType",
    "PrecisionType",
    "Predictor",
    "PredictorPool",
    "Tensor",
    "create_predictor",
]
