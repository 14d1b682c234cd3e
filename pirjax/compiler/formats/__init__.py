"""Reading and writing Paddle's files: programs in three formats, weights and checkpoints."""

from typing import TYPE_CHECKING

from pirjax._lazy import import_on_first_use
from pirjax.compiler.formats.files import PathLike, as_path
from pirjax.compiler.formats.layout import ModelFiles, find_model
from pirjax.compiler.formats.model import ModelBuffers, read_graph, read_model, read_weights

if TYPE_CHECKING:
    from pirjax.compiler.formats.graphs import parse_text
    from pirjax.compiler.formats.saving import write_model
import_on_first_use(__name__, "graphs", "saving")

__all__ = [
    "ModelBuffers",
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
