"""The DLPack functions, which Paddle exports here as well as at its top level."""

from pirjax.tensor.dlpack import from_dlpack, to_dlpack

__all__ = ["from_dlpack", "to_dlpack"]
