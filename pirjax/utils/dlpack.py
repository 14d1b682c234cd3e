"""The older home of the DLPack functions."""

from pirjax.tensor.dlpack import from_dlpack, to_dlpack

__all__ = ["from_dlpack", "to_dlpack"]
