"""The symbol table of a translation: the SSA value and the LoD that each variable holds so far."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import Any

from pirjax.compiler import dtypes
from pirjax.compiler.formats.legacy.description import Variable
from pirjax.compiler.ir import UNKNOWN, ArrayType, Block, TensorType, Value
from pirjax.compiler.ops.builder import RecordingBuilder
from pirjax.compiler.ops.program import LENGTHS_OF, lengths_name
from pirjax.errors import FormatError, PirjaxError


class State:
    def __init__(self, builder: RecordingBuilder, *, has_feeds: bool, has_gradients: bool) -> None:
        self.builder = builder
        self.has_gradients, self.has_warned = has_gradients, False
        self.values: dict[Variable, Value | PirjaxError] = {}
        """An error stands for a result that has no translation, until something reads it."""
        self._has_feeds = has_feeds
        self._inputs: dict[Variable, Value] = {}
        self._next_column = 0
        self._lengths: dict[Value, Callable[[], Value]] = {}

    def peek(self, variable: Variable) -> Value | None:
        """The value, or None if nothing has given the variable one. An array starts empty."""
        value = self.values.get(variable) or self._inputs.get(variable)
        if value is None and isinstance(variable.type, ArrayType):
            return self.builder.one("pd_op.create_array", dtype=variable.type.dtype)
        return value if isinstance(value, Value) else None

    def read(self, variable: Variable) -> Value:
        if value := self.peek(variable):
            return value
        if isinstance(error := self.values.get(variable), PirjaxError):
            raise error
        if self._has_feeds:
            raise FormatError(f"variable {variable.name!r} is read before anything writes it")
        return self.add_input(variable)

    def add_input(self, variable: Variable) -> Value:
        if not isinstance(variable.type, TensorType):
            raise FormatError(f"the input {variable.name!r} is not declared as a tensor")
        if variable in self._inputs:
            raise FormatError(f"the input {variable.name!r} is fed twice")
        self.values.pop(variable, None)
        value = self._inputs[variable] = self._feed(variable.name, variable.type)
        if variable.lod_level:
            type_ = TensorType((UNKNOWN,), dtypes.int32)
            feed = partial(self._feed, lengths_name(variable.name), type_)
            self._lengths[value] = cache(partial(feed, **{LENGTHS_OF: variable.name}))
        return value

    def _feed(self, name: str, type_: TensorType, **extra: str) -> Value:
        top = self.builder.program.global_block()
        attrs = {"name": name, "col": self._next_column, **extra}
        self._next_column += 1
        with self.builder.at(top, next((op for op in top if not op.has("input")), None)):
            return self.builder.create_typed("pd_op.feed", (), attrs, [type_]).result(0)

    @contextmanager
    def region(self, block: Block) -> Iterator[None]:
        """Translate into `block`. Afterwards the variables are as they were."""
        saved = dict(self.values)
        with self.builder.at(block), self.builder.program.constraints.hypothetically():
            yield
        self.values = saved

    # LoD. An input's lengths become an input of their own, but only once an op needs them.

    def has_lengths(self, value: Value) -> bool:
        return value in self._lengths

    def lengths(self, value: Value) -> Value | None:
        """The number of rows in each sequence, for a value that has LoD."""
        return self._lengths[value]() if value in self._lengths else None

    def computed_lengths(self, value: Value) -> Value | None:
        """`lengths`, but None where they would have to become an input of the program."""
        getter = self._lengths.get(value)
        return getter() if isinstance(getter, partial) else None

    def set_lengths(self, value: Value, lengths: Value) -> None:
        self._lengths[value] = partial(Value.as_value, lengths)

    def inherit_lengths(self, variable: Variable, value: Value, operands: Sequence[Value]) -> None:
        """A result keeps the LoD of an operand whose rows it has."""
        sources = [operand for operand in operands if operand in self._lengths]
        if value in self._lengths or not sources or not isinstance(value.ir_type, TensorType):
            return
        constraints, owner = self.builder.program.constraints, value.get_defining_op()
        rows = _rows(value)
        same = [s for s in sources if rows and constraints.proves_same_shape(_rows(s), rows)]
        if same or variable.lod_level or (owner and owner.has("elementwise")):
            self._lengths[value] = self._lengths[(same or sources)[0]]


def _rows(value: Value) -> Sequence[Any]:
    return getattr(value.meta, "shape", ())[:1]
