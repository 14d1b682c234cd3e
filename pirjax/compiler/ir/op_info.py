"""The part of an op's declaration that the IR needs. `compiler.ops` implements it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Protocol

from pirjax.compiler.ir.attributes import AttrKind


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
