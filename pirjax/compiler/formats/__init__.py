"""Reading and writing Paddle's files: programs in three formats, weights and checkpoints."""

from pirjax.compiler.formats.files import PathLike, as_path
from pirjax.compiler.formats.layout import ModelFiles, find_model
from pirjax.compiler.formats.model import (
    parse_text,
    read_graph,
    read_model,
    read_weights,
    write_model,
)

__all__ = [
    "ModelFiles",
    "PathLike",
    "as_path",
    "find_model",
    "parse_text",
    "read_graph",
    "read_model",
    "read_weights",
    "write_model",
]
