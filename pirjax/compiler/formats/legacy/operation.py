"""Translates one legacy op, by its entry in `op_compat.yaml` or by a special case."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pirjax.compiler.dtypes import DType
from pirjax.compiler.formats.expansions import EXPANSIONS, Emitter
from pirjax.compiler.formats.expansions.registry import constant_elements
from pirjax.compiler.formats.legacy.description import OpDesc, Slots, Variable
from pirjax.compiler.formats.legacy.state import State
from pirjax.compiler.formats.messages import ELEMENT_TYPES
from pirjax.compiler.ir import TensorType, Value
from pirjax.compiler.nests import listed, map_listed
from pirjax.compiler.ops import Attr, OpDef, Slot, compat, lookup, require
from pirjax.compiler.ops.opdef import NO_DEFAULT
from pirjax.compiler.ops.registry import note_extension
from pirjax.errors import FormatError, PirjaxError, UnsupportedError

F = TypeVar("F", bound=Callable[["LegacyOp"], object])
SPECIAL_CASES: dict[str, Callable[[LegacyOp], object]] = {}
_has_built_in_cases = False


def special_case(*legacy_names: str) -> Callable[[F], F]:
    """Translate these ops by a function of a `LegacyOp`, instead of by the table alone."""

    def register(function: F) -> F:
        if _has_built_in_cases:
            note_extension()
        SPECIAL_CASES.update(dict.fromkeys(legacy_names, function))
        return function

    return register


def mark_built_in() -> None:
    """Record all special cases so far as pirjax's own. Whatever follows is the user's."""
    global _has_built_in_cases
    _has_built_in_cases = True


class LegacyOp:
    """One legacy op while it is translated. A special case is given one, and need not make any.

    Its inputs, outputs and attributes go by their legacy names. Only the overrides of `by_table` go
    by the PIR op's names.

    Args:
        state: The value that each variable holds so far, and the builder for new ops.
        desc: The op as the file describes it: its type, variables and attributes.
        entry: Its entry in the table that maps legacy ops to PIR ops.
    """

    def __init__(self, state: State, desc: OpDesc, entry: compat.Entry) -> None:
        self.state, self.desc, self.entry = state, desc, entry
        self.emit = Emitter(state.builder)
        """`emit(name, ...)` adds an op of the dialect `pd_op`, and returns its first result."""
        self.taken: dict[str, list[Value]] = {}
        self.given: dict[str, list[Value]] = {}
        self._attrs = {**entry.defaults, **desc.attrs}
        self._consulted: set[str] = set(entry.ignores)

    # Reading

    def inputs(self, slot: str) -> list[Value]:
        if slot not in self.taken:
            self.taken[slot] = []
            for variable in filter(None, self.desc.inputs.get(slot, ())):
                self.taken[slot].append(self._distinct(self.state.read(variable)))
        return self.taken[slot]

    def optional(self, slot: str) -> Value | None:
        return next(iter(self.inputs(slot)), None)

    def input(self, slot: str) -> Value:
        if len(values := self.inputs(slot)) != 1:
            raise FormatError(
                f"{self.desc.type} needs one variable as its input {slot}, and has {len(values)}; "
                f"{_slots_in_file('inputs', self.desc.inputs)}"
            )
        return values[0]

    def lengths(self, slot: str) -> Value:
        """The rows in each sequence of an input that has LoD."""
        lengths = self.state.lengths(self.input(slot))
        if lengths is None:
            raise UnsupportedError(
                f"{self.desc.type} needs the LoD of {self.desc.only(slot).name!r}, which has none",
                hint="only the innermost level of LoD is followed, and not through loops",
            )
        return lengths

    def attr(self, name: str, default: Any = NO_DEFAULT) -> Any:
        """An attribute that names variables comes as their values."""
        self._consulted.add(name)
        value = self._attrs.get(name, default)
        if value is NO_DEFAULT:
            raise FormatError(f"{self.desc.type} lacks its attribute {name}")
        return map_listed(lambda v: self.state.read(v) if isinstance(v, Variable) else v, value)

    def dtype(self, name: str, default: Any = NO_DEFAULT) -> DType | None:
        code = self.attr(name, default)
        if code != -1 and code not in ELEMENT_TYPES:
            raise UnsupportedError(f"{name} is the unknown element type {code!r}")
        return ELEMENT_TYPES.get(code)

    def overriding(self, *slots: str) -> Value | list[Value] | None:
        """The first of these inputs that is there: a tensor, or a list of one-element tensors."""
        present = [values for values in map(self.inputs, slots) if values]
        return None if not present else present[0] if len(present[0]) > 1 else present[0][0]

    def ignore(self, *names: str) -> None:
        """Declare that these attributes and inputs have no effect here."""
        self._consulted.update(names)

    def is_fused(self) -> bool:
        """Whether a pass has fused more work into the op, and said so in an attribute."""
        return any(compat.changes_result(*item) for item in self._attrs.items())

    def is_for_onednn(self) -> bool:
        """Whether oneDNN runs the op. Its integers saturate, and its operands may mix types."""
        return any(self._attrs.get(name) for name in ("use_mkldnn", "use_onednn"))

    def _distinct(self, value: Value) -> Value:
        """Copy a value that the op takes twice, since a grad op gives each use its own gradient."""
        is_repeated = self.state.has_gradients and value in self._operands()
        return self.emit("assign", value) if is_repeated and value.dtype.is_inexact else value

    def _operands(self) -> list[Value]:
        return [value for values in self.taken.values() for value in values]

    # Writing

    def give(self, slot: str, values: Value | Sequence[Value], lengths: Any = None) -> None:
        """Set an output, and perhaps its LoD. The variables change once the op is translated."""
        self.given[slot] = listed(values)
        for value, rows in zip(self.given[slot], listed(lengths)):
            self.state.set_lengths(value, rows)

    def by_table(self, op: str | None = None, /, **overrides: Any) -> Any:
        """Add the entry's op, or `op`, set the outputs from it, and return its first result.

        `overrides` replace operands and attributes, by our names for them.
        """
        name = op or self.entry.op
        if not lookup(name) and name.removeprefix("pd_op.") in EXPANSIONS:
            return self.expand(name.removeprefix("pd_op."), **overrides)
        opdef = require(name)
        operands = [
            overrides[slot.name] if slot.name in overrides else self._operand(opdef, slot)
            for slot in opdef.tensors
        ]
        attrs = {
            attr.name: overrides[attr.name] if attr.name in overrides else self._attribute(attr)
            for attr in opdef.attrs
        }
        made = self.state.builder.emit(opdef.name, *operands, **attrs)
        self._give_all(dict(zip(opdef.result_names, made)))
        return made[0]

    def expand(self, name: str, /, **overrides: Any) -> Any:
        """`by_table`, for an op that has an expansion into others."""
        expansion, operands = EXPANSIONS[name], []
        for operand in expansion.operands:
            old = self.entry.old_name("inputs", operand, self.desc.inputs)
            read = self.inputs if operand in expansion.lists else self.input
            operands.append(overrides[operand] if operand in overrides else old and read(old))
        olds = {key: self.entry.old_name("attrs", key, self._attrs) for key in expansion.attrs}
        attrs = {key: self.attr(old) for key, old in olds.items() if old}
        attrs |= {key: value for key, value in overrides.items() if key in olds}
        self.ignore(*expansion.ignores)
        made = expansion.apply(self.emit, operands, attrs)
        self._give_all(dict(zip(expansion.results, made)))
        return made[0]

    def _give_all(self, results: dict[str, Any]) -> None:
        for name, values in results.items():
            old = self.entry.old_name("outputs", name, self.desc.outputs)
            if old and values is not None:
                self.give(old, values, results.get(self.entry.lod.get(name, "")))
        if not self.given:
            raise self._unmapped("outputs", "result", next(iter(results)))

    def _operand(self, opdef: OpDef, slot: Slot) -> Any:
        if old := self.entry.old_name("inputs", slot.name, self.desc.inputs):
            return self.inputs(old) if slot.is_list else self.input(old)
        carrier = next((name for name, rows in self.entry.lod.items() if rows == slot.name), "")
        if old := self.entry.old_name("inputs", carrier, self.desc.inputs):
            found = [self.state.lengths(value) for value in self.inputs(old)]
            if None not in found:
                return found if slot.is_list else found[0]
            return None if slot.is_optional else self.lengths(old)
        if not slot.is_optional:
            raise self._unmapped("inputs", "operand", slot.name)
        return None

    def _attribute(self, attr: Attr) -> Any:
        old = self.entry.old_name("attrs", attr.name, self._attrs)
        value = attr.default
        if old and attr.kind.element != "place":
            value = self.dtype(old) if attr.kind.element == "dtype" else self.attr(old)
        value = self.overriding(*self.entry.tensors.get(attr.name, ())) or value
        if value is NO_DEFAULT:
            raise self._unmapped("attrs", "attribute", attr.name)
        if not attr.mutable and any(isinstance(item, Value) for item in listed(value)):
            elements = constant_elements(attr.name, listed(value))
            return elements if attr.kind.is_list else elements[0]
        is_one = isinstance(value, (int, float)) or (isinstance(value, Value) and not value.shape)
        return [value] if attr.kind.is_list and is_one else value

    # The whole

    def translate(self) -> None:
        for name, supported in self.entry.requires.items():
            if (value := self.attr(name, supported)) != supported:
                raise UnsupportedError(f"{name} is {value!r}, but only {supported!r} is supported")
        SPECIAL_CASES.get(self.desc.type, LegacyOp.by_table)(self)
        for slot in sorted(self.desc.inputs.keys() - self.taken.keys() - self._consulted):
            raise self._unclaimed("inputs", slot)
        for name in sorted(self.desc.attrs.keys() - self._consulted):
            if compat.changes_result(name, value := self.desc.attrs[name]):
                raise UnsupportedError(f"{name} is {value!r}, which is not supported")
            if not compat.is_harmless(name, value):
                self.state.has_warned = True
                warnings.warn(f"ignoring attribute {name} of {self.desc.type}", stacklevel=1)
        self.commit()

    def commit(self) -> None:
        for slot, variables in self.desc.outputs.items():
            values = self.given.get(slot)
            if values is not None and len(values) != len(variables):
                raise FormatError(f"{slot} has {len(variables)} variables, not {len(values)}")
            for position, variable in enumerate(variables):
                if variable and values:
                    value = values[position] = self._as_declared(variable, values[position])
                    self.state.inherit_lengths(variable, value, self._operands())
                    self.state.values[variable] = value
                elif variable and not variable.is_persistable:
                    self.state.values[variable] = self._unclaimed("outputs", slot)

    def _as_declared(self, variable: Variable, value: Value) -> Value:
        """Before 0-D tensors, a single number had the shape [1], and later ops rely on that."""
        shapes = [t.shape for t in (variable.type, value.ir_type) if isinstance(t, TensorType)]
        return self.emit("reshape", value, shape=[1]) if shapes == [(1,), ()] else value

    def _unmapped(self, side: str, role: str, name: str) -> PirjaxError:
        slots = getattr(self.desc, side)
        known = [old for old in slots if side != "attrs" or not compat.is_hint(old)]
        return UnsupportedError(
            f"nothing in {self.desc.type} is mapped to the {role} {name} of {self.entry.op}; "
            f"{_slots_in_file(side, known)}",
            hint=self._advice(side, name, known[0] if len(known) == 1 else "<one of these>"),
        )

    def _unclaimed(self, side: str, slot: str) -> PirjaxError:
        slots = getattr(self.desc, side)
        return UnsupportedError(
            f"{slot} of {self.desc.type} is not mapped to anything; {_slots_in_file(side, slots)}",
            hint=self._advice(side, f"<its name in {self.entry.op}>", slot),
        ).within(f"in {self.desc.where}")

    def _advice(self, side: str, name: str, old: str) -> str:
        op = f"{self.entry.op.removeprefix('pd_op.')} ({self.desc.type})"
        return f"add `{side}: {{{name}: {old}}}` under `- op: {op}` in {compat.SOURCE}"


def _slots_in_file(side: str, names: Slots | list[str]) -> str:
    return f"its {side} in the file are: {', '.join(names) or 'none'}"
