"""The declaration of an op, as read from `opdefs/`."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple

from pirjax.compiler import dtypes
from pirjax.compiler.dtypes import DType, Kind
from pirjax.compiler.ir import Attribute, AttrKind
from pirjax.errors import ArgumentError, DTypeError

Mutability = Literal["value", "size", "static"]
"""How an op reads an attribute that is passed as an operand: on the device, on the host when the
program runs, or on the host when the program is built."""


def _of_kind(*kinds: Kind) -> frozenset[DType]:
    return frozenset(dtype for dtype in dtypes.BY_LABEL.values() if dtype.kind in kinds)


TENSOR_CLASSES: dict[str, tuple[str, frozenset[DType]]] = {
    "Tensor": ("any", _of_kind(*Kind)),
    "TensorArray": ("any", _of_kind(*Kind)),
    "BoolTensor": ("bool", _of_kind(Kind.BOOL)),
    "BitTensor": ("bool or integer", _of_kind(Kind.BOOL, Kind.INT)),
    "IntegerTensor": ("integer", _of_kind(Kind.INT)),
    "IndexTensor": ("int32 or int64", frozenset([dtypes.int32, dtypes.int64])),
    "FloatTensor": ("floating-point", _of_kind(Kind.FLOAT)),
    "ComplexTensor": ("complex", _of_kind(Kind.COMPLEX)),
    "InexactTensor": ("floating-point or complex", _of_kind(Kind.FLOAT, Kind.COMPLEX)),
    "RealTensor": ("real", _of_kind(Kind.BOOL, Kind.INT, Kind.FLOAT)),
    "NumericTensor": ("numeric", _of_kind(Kind.INT, Kind.FLOAT, Kind.COMPLEX)),
    "CountTensor": ("int32 or int64", frozenset([dtypes.int32, dtypes.int64])),
    "SizeTensor": ("integer or floating-point", _of_kind(Kind.INT, Kind.FLOAT)),
}
"""The operand types of the YAML schema: how each is described, and its element types."""

NO_DEFAULT: Any = object()


@dataclass(frozen=True)
class Attr:
    name: str
    kind: AttrKind
    default: Any = NO_DEFAULT
    choices: tuple[Attribute, ...] = ()
    mutable: Mutability | None = None

    @property
    def _is_int_array(self) -> bool:
        """Whether a list is Paddle's IntArray, which one int may stand for."""
        return self.mutable is not None or self.kind.element == "size"

    def convert(self, value: Any) -> Attribute:
        if value is NO_DEFAULT:
            raise ArgumentError(f"attribute {self.name} is missing")
        if type(value) is int and self.kind.is_list and self._is_int_array:
            value = [value]
        try:
            converted = self.kind.convert(value)
        except DTypeError as error:
            raise DTypeError(f"{self.name} {error.message}") from None
        if self.choices and converted not in self.choices:
            choices = ", ".join(map(repr, self.choices))
            raise ArgumentError(f"{self.name} must be one of {choices}, not {value!r}")
        return converted


@dataclass(frozen=True)
class Slot:
    """An operand or a result."""

    name: str
    tensor_class: str = "Tensor"
    is_optional: bool = False
    is_list: bool = False
    is_intermediate: bool = False
    """A result that only the backward pass needs. `_C_ops` does not return it."""
    has_gradient: bool = True
    attr: Attr | None = None
    """The mutable attribute that this operand carries."""

    @cached_property
    def is_read_on_host(self) -> bool:
        """Whether the op needs this operand's elements in order to know its results' shapes."""
        return self.attr.mutable != "value" if self.attr else self.tensor_class == "SizeTensor"

    @cached_property
    def holds_counts(self) -> bool:
        """Whether this is a tensor of any shape whose meta has its elements at run time."""
        return self.tensor_class == "CountTensor"


class Source(NamedTuple):
    """Where an operand of a grad op comes from, relative to the forward op."""

    role: Literal["operand", "result", "cotangent"]
    position: int


@dataclass(frozen=True, eq=False)
class OpDef:
    name: str
    summary: str = ""
    source: str = ""
    tensors: tuple[Slot, ...] = ()
    attrs: tuple[Attr, ...] = ()
    """In the order of Paddle's function, mutable ones included."""
    results: tuple[Slot, ...] = ()
    infer: str | None = None
    traits: frozenset[str] = frozenset()
    promote: Literal["common", "widest", "float"] | None = None
    inplace: Mapping[int, int] = field(default_factory=dict)
    """For the variant with a trailing underscore: the result that each updated operand becomes."""
    backward: str | None = None
    retired_results: int = 0
    """How many further results, never used, older versions of Paddle wrote."""
    api: tuple[str, ...] = ()
    """The public functions that only forward to this op, for `pirjax.codegen` to write."""
    doc: Mapping[str, str] = field(default_factory=dict)
    """What operands, attributes and results mean, by name, for the generated docstrings."""
    variant_of: OpDef | None = None
    """For an in-place variant, the op whose lowering it shares."""
    forward: OpDef | None = None
    """For a derived grad op, the op that it differentiates."""

    @cached_property
    def short_name(self) -> str:
        return self.name.partition(".")[2]

    @cached_property
    def origin(self) -> OpDef:
        """The declared op behind an in-place variant or a derived grad op of any order."""
        base = self.variant_of or self.forward
        return base.origin if base else self

    @cached_property
    def operands(self) -> tuple[Slot, ...]:
        """The operands in the IR: the tensors, then the mutable attributes."""
        mutable = (Slot(a.name, has_gradient=False, attr=a) for a in self.attrs if a.mutable)
        return (*self.tensors, *mutable)

    @cached_property
    def differentiable_tensors(self) -> tuple[int, ...]:
        """The positions of the operands that have a gradient."""
        return tuple(position for position, slot in enumerate(self.tensors) if slot.has_gradient)

    @cached_property
    def reads_on_host(self) -> bool:
        """Whether the elements of one of its `tensors` decide a result's shape."""
        return any(slot.is_read_on_host or slot.holds_counts for slot in self.tensors)

    @cached_property
    def selects(self) -> bool:
        """Whether it only picks elements of its first operand. Integers have gradients there."""
        first, *others = [slot.tensor_class for slot in self.tensors] or [""]
        is_indexing = first == "Tensor" and others == ["IndexTensor"] and len(self.results) == 1
        return (is_indexing and not self.tensors[0].is_list) or "view" in self.traits

    @cached_property
    def fixed_attrs(self) -> tuple[Attr, ...]:
        """The attributes in the IR."""
        return tuple(attr for attr in self.attrs if not attr.mutable)

    @cached_property
    def operand_names(self) -> tuple[str, ...]:
        return tuple(slot.name for slot in self.operands)

    @cached_property
    def attr_names(self) -> frozenset[str]:
        return frozenset(attr.name for attr in self.attrs)

    @cached_property
    def result_names(self) -> tuple[str, ...]:
        return tuple(slot.name for slot in self.results)

    @cached_property
    def attribute_kinds(self) -> Mapping[str, AttrKind]:
        return {attr.name: attr.kind for attr in self.fixed_attrs}

    @cached_property
    def updates(self) -> Mapping[int, int]:
        """The operands that this very op writes to, each with its result."""
        return self.inplace if self.name.endswith("_") or "array" in self.traits else {}

    def convert_attrs(self, given: Mapping[str, Any]) -> dict[str, Attribute]:
        """Check the fixed attributes in `given` and fill in defaults. Other keys are dropped."""
        return {a.name: a.convert(given.get(a.name, a.default)) for a in self.fixed_attrs}

    def __repr__(self) -> str:
        return f"OpDef({self.name})"
