"""What the IR needs to know about particular ops. A higher layer supplies it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Protocol

from pirjax.compiler.ir.attributes import AttrKind

if TYPE_CHECKING:
    from pirjax.compiler.ir.core import Operation
    from pirjax.compiler.ir.program import Program


class OpInfo(Protocol):
    """The declaration of one op."""

    @property
    def traits(self) -> frozenset[str]: ...

    @property
    def operand_names(self) -> tuple[str, ...]: ...

    @property
    def result_names(self) -> tuple[str, ...]: ...

    @property
    def attribute_kinds(self) -> Mapping[str, AttrKind]: ...


class Dialects(Protocol):
    """A set of declared ops. Other ops can still be held, printed and parsed."""

    def lookup(self, name: str) -> OpInfo | None: ...

    def verify(self, op: Operation) -> None:
        """Raise if `op` breaks its declaration."""

    def infer_shapes(self, program: Program) -> None:
        """Give every value its meta, recording facts in `program.constraints`."""
