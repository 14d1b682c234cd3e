"""Paddle's model files."""

from pirjax.formats.model import ModelFiles, find_model, read_model

__all__ = ["ModelFiles", "find_model", "read_model"]
