"""A legacy op with its inputs, as a row of the table."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from pirjax.compiler.dtypes import as_dtype
from pirjax.compiler.formats.messages import ELEMENT_CODES
from tests.compiler.formats.descs import Desc, Typed

BOOL, INT32, INT64, FLOAT32, FLOAT64 = 0, 2, 3, 5, 6
_LITERALS = {"int32": ("int32_values", "ints"), "int64": ("int64_values", "longs")}
_LITERALS |= {"float32": ("fp32_values", "floats")}
_SCALARS, _SCALAR_FIELDS = 17, {bool: (1, "b"), int: (2, "i"), float: (3, "r")}


class Lod(NamedTuple):
    """An input whose rows form sequences."""

    array: np.ndarray
    lengths: list[int]


class Constant(NamedTuple):
    """An input that an earlier op makes, so that it is known without running."""

    array: np.ndarray


class Named(NamedTuple):
    """An attribute that names a variable, or a list of them."""

    tensors: object


class Scalars(NamedTuple):
    """An attribute of numbers that carry their own types."""

    numbers: list


@dataclass(frozen=True, eq=False)
class Case:
    type: str
    outputs: tuple[str, ...]
    inputs: dict
    attrs: dict
    version: int = 3
    successor: Case | None = None
    expected: tuple = ()
    bounds: tuple | None = None
    seeds: dict = field(default_factory=dict)
    differentiated: tuple[str, ...] = ()
    has_forward: bool = True

    def in_paddle2(self):
        """Paddle 3 lacks the op, or this meaning of it."""
        return replace(self, version=2)

    def like(self, successor):
        """Neither Paddle can run this, but one can run an equivalent."""
        return replace(self, successor=successor)

    def gives(self, *expected):
        """Neither Paddle can run this or an equivalent."""
        return replace(self, expected=expected)

    def within(self, low, high):
        """The elements are random."""
        return replace(self, bounds=(low, high))

    def grad(self, slots, has_forward=True, **seeds):
        """Add the grad op, which takes `seeds` for the outputs and differentiates `slots`."""
        wanted = tuple(slots.split())
        return replace(self, seeds=seeds, differentiated=wanted, has_forward=has_forward)

    def write(self, **defaults):
        """The program; its feeds, each an array and perhaps lengths; and the names of its fetches."""
        writer = _Writer(next(iter(self.inputs), ""))
        inputs = {slot: writer.slot(slot, given) for slot, given in self.inputs.items()}
        attrs = {name: writer.attr(name, value) for name, value in (defaults | self.attrs).items()}
        outputs, fetches = {}, []
        for output in self.outputs:
            slot, _, count = output.rstrip("~").partition("*")
            slot, _, updated = slot.partition("=")
            outputs[slot] = inputs.get(updated) or [f"{slot}.{i}" for i in range(int(count or 1))]
            if updated == slot:  # The op reads what its output holds.
                del inputs[slot]
            fetches += [] if output.endswith("~") else outputs[slot]
        seeds = {
            f"{slot}@GRAD": [writer.tensor(f"{outputs[slot][0]}@GRAD", seed)]
            for slot, seed in self.seeds.items()
        }
        if self.has_forward:
            writer.op(self.type, inputs, outputs, **attrs)
        if self.seeds:
            inputs |= seeds | (outputs if self.has_forward else {})
            gradients = {
                f"{slot}@GRAD": [f"{name}@GRAD@{slot}" for name in inputs[slot]]
                for slot in self.differentiated
            }
            writer.op(f"{self.type}_grad", inputs, gradients, **attrs)
            fetches = [name for names in gradients.values() for name in names]
        writer.desc.fetch(*fetches)
        return bytes(writer.desc), writer.feeds, fetches


def case(signature, /, **arguments):
    """`signature` is the op's type, and then its outputs unless it has only `Out`.

    `Out*3` is a list, `XShape~` is not compared, and `MeanOut=Mean` overwrites an input. Tensors
    among the arguments are inputs, and the rest are attributes. The first input's rows are dynamic.
    """
    type_, *outputs = signature.split()
    inputs = {name: value for name, value in arguments.items() if _is_input(value)}
    attrs = {name: value for name, value in arguments.items() if name not in inputs}
    return Case(type_, tuple(outputs or ["Out"]), inputs, attrs)


def in_paddle2(*cases):
    return [each.in_paddle2() for each in cases]


def _listed(given):
    return given if isinstance(given, list) else [given]


def _is_input(value):
    return any(isinstance(item, (np.ndarray, Lod, Constant)) for item in _listed(value))


class _Writer:
    def __init__(self, dynamic_slot):
        self.desc, self.feeds = Desc(), {}
        self._dynamic_slot, self._names = dynamic_slot, {}

    def slot(self, slot, given):
        """An object that is given twice is one variable."""
        for position, item in enumerate(_listed(given)):
            if id(item) not in self._names:
                name = f"{slot.lower()}_{position}"
                self._names[id(item)] = self.tensor(name, item, slot == self._dynamic_slot)
        return [self._names[id(item)] for item in _listed(given)]

    def op(self, type_, inputs, outputs, /, **attrs):
        plain = {name: value for name, value in attrs.items() if not isinstance(value, Scalars)}
        self.desc.op(type_, inputs, outputs, **plain)
        for name in attrs.keys() - plain.keys():
            attr = self.desc.block.ops[-1].attrs.add(name=name.encode(), type=_SCALARS)
            for number in attrs[name].numbers:
                code, holder = _SCALAR_FIELDS[type(number)]
                attr.scalars.add(type=code, **{holder: number})

    def attr(self, name, value):
        if not isinstance(value, Named):
            return value
        names = self.slot(name, value.tensors)
        is_list = isinstance(value.tensors, list)
        return Typed("variables", names) if is_list else Typed("variable", names[0])

    def tensor(self, name, item, is_dynamic=False):
        if isinstance(item, Constant):
            return self._constant(name, item.array)
        array, lengths = item if isinstance(item, Lod) else (item, None)
        self.feeds[name] = array, lengths
        is_dynamic = lengths or (is_dynamic and array.ndim > 1)
        shape = (-1, *array.shape[1:]) if is_dynamic else array.shape
        return self.desc.feed(name, shape, array.dtype, lod_level=int(bool(lengths)))

    def _constant(self, name, array):
        attr, kind = _LITERALS[array.dtype.name]
        self.desc.var(name, array.shape, array.dtype)
        attrs = {attr: Typed(kind, array.ravel().tolist()), "shape": list(array.shape)}
        code = ELEMENT_CODES[as_dtype(array.dtype)]
        self.desc.op("assign_value", {}, {"Out": name}, dtype=code, **attrs)
        return name


def real(*shape, low=-2, high=2):
    """Random float32s, which depend only on the arguments."""
    rng = np.random.default_rng([*shape, abs(hash((low, high)))])
    return np.asarray(rng.uniform(low, high, shape), np.float32)


def unit(*shape):
    return real(*shape, low=0.05, high=0.95)


def f32(*values):
    return np.float32(values)


def i32(*values):
    return np.int32(values)


def i64(*values):
    return np.int64(values)


def each_i32(*values):
    """A list of one-element tensors."""
    return [i32(value) for value in values]


def known(*values):
    return Constant(i32(*values))
