"""Paddle Inference's interface for running a saved model."""

from pirjax.inference.config import Config
from pirjax.inference.handle import DataType, PlaceType, Tensor, get_num_bytes_of_data_type
from pirjax.inference.hints import PrecisionType
from pirjax.inference.predictor import Predictor, PredictorPool, create_predictor
from pirjax.inference.versions import get_trt_compile_version, get_trt_runtime_version, get_version

__all__ = [
    "Config",
    "DataType",
    "PlaceType",
    "PrecisionType",
    "Predictor",
    "PredictorPool",
    "Tensor",
    "create_predictor",
    "get_num_bytes_of_data_type",
    "get_trt_compile_version",
    "get_trt_runtime_version",
    "get_version",
]
