"""A builder that lists the ops it has made."""

from __future__ import annotations

from typing import Any

from pirjax.compiler.ir import Block, Operation
from pirjax.compiler.ops import Builder


class Journal(Builder):
    """Lets a reader go back over the ops that one op of a file became."""

    def __init__(self, block: Block, before: Operation | None = None) -> None:
        super().__init__(block, before)
        self.made: list[Operation] = []

    def create(self, *args: Any, **kwargs: Any) -> Operation:
        self.made.append(super().create(*args, **kwargs))
        return self.made[-1]
