"""Writing a ProgramDesc op by op, as Paddle 2 would."""

from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from pirjax.compiler.dtypes import as_dtype
from pirjax.compiler.formats.messages import ELEMENT_CODES, message_class
from pirjax.compiler.formats.parameters import write_combined

DENSE, FEED, FETCH, SCOPES, ARRAY = 7, 9, 10, 11, 13
_TYPES = ["i", "f", "s", "ints", "floats", "strings", "b", "bools", "block", "long", "blocks"]
_TYPES += ["longs", "doubles", "variable", "variables", "double"]


class Typed(NamedTuple):
    """An attribute in a field that its Python type does not imply, such as `long` or `variable`."""

    field: str
    value: object


class Desc:
    """In `op`, a slot is a variable's name or a list of names. An output is declared if need be."""

    def __init__(self):
        self.message = message_class("ProgramDesc")()
        self.block = self.message.blocks.add(index=0, parent=-1)
        self.weights, self._declared, self._counts = {}, set(), {"feed": 0, "fetch": 0}

    def var(self, name, shape=(), dtype="float32", *, kind=DENSE, lod_level=0, persistable=False):
        var = self.block.vars.add(name=name.encode(), persistable=persistable)
        var.type.kind = kind
        if kind in (DENSE, ARRAY):
            described = var.type.dense if kind == DENSE else var.type.array
            described.tensor.data_type = ELEMENT_CODES[as_dtype(dtype)]
            described.tensor.dims.extend(shape)
            described.lod_level = lod_level
        self._declared.add(name)
        return name

    def weight(self, name, array):
        self.weights[name] = array
        return self.var(name, array.shape, array.dtype, persistable=True)

    def feed(self, name, shape, dtype="float32", lod_level=0):
        self.var(name, shape, dtype, lod_level=lod_level)
        self.op("feed", {"X": "feed"}, {"Out": name}, col=self._next("feed", FEED))
        self.block.ops.sort(key=lambda op: op.type != b"feed")  # Paddle wants them first.
        return name

    def fetch(self, *names):
        for name in names:
            column = self._next("fetch", FETCH)
            self.op("fetch", {"X": name}, {"Out": "fetch"}, col=column)

    def _next(self, holder, kind):
        if holder not in self._declared:
            self.var(holder, kind=kind, persistable=True)
        self._counts[holder] += 1
        return self._counts[holder] - 1

    def op(self, type_, inputs, outputs, /, **attrs):
        op = self.block.ops.add(type=type_.encode())
        for slots, given in ((op.inputs, inputs), (op.outputs, outputs)):
            for slot, names in given.items():
                names = [names] if isinstance(names, str) else names
                slots.add(name=slot.encode(), arguments=[name.encode() for name in names])
                for name in names:
                    if name not in self._declared and name != "@EMPTY@":
                        self.var(name)
        for name, value in attrs.items():
            field, value = value if isinstance(value, Typed) else (_field(value), value)
            op.attrs.add(name=name.encode(), type=_TYPES.index(field), **{field: _encoded(value)})

    def apply(self, type_, out, x, y=None, /, **attrs):
        """An op with the usual slots."""
        self.op(type_, {"X": x} | ({"Y": y} if y else {}), {"Out": out}, **attrs)
        return out

    def constant(self, name, value, dtype="float32", shape=(1,)):
        if name not in self._declared:
            self.var(name, shape, dtype)
        attrs = {"shape": Typed("longs", list(shape)), "dtype": ELEMENT_CODES[as_dtype(dtype)]}
        self.op("fill_constant", {}, {"Out": name}, value=float(value), **attrs)
        return name

    @contextmanager
    def _sub_block(self, type_, slots, **attrs):
        """`slots` are those of the condition, of what the block reads, and of its scopes."""
        outer, before = self.block, set(self._declared)
        self.block = inner = self.message.blocks.add(
            index=len(self.message.blocks), parent=outer.index
        )
        yield
        self.block = outer
        reads, writes = (
            sorted(
                {a.decode() for op in inner.ops for s in getattr(op, side) for a in s.arguments}
                & before
            )
            for side in ("inputs", "outputs")
        )
        (condition_slot, condition), reads_slot, scopes_slot = slots
        scopes = self.var(f"scopes_{inner.index}", kind=SCOPES)
        inputs = {condition_slot: condition, reads_slot: reads}
        self.op(
            type_,
            inputs,
            {"Out": writes, scopes_slot: scopes},
            sub_block=Typed("block", inner.index),
            **attrs,
        )

    def while_(self, condition):
        return self._sub_block("while", (("Condition", condition), "X", "StepScopes"), is_test=True)

    def if_(self, condition):
        slots = ("Cond", condition), "Input", "Scope"
        return self._sub_block("conditional_block", slots, is_scalar_condition=True)

    def __bytes__(self):
        return self.message.SerializeToString()

    def save(self, folder, graph="inference.pdmodel", weights="inference.pdiparams"):
        """With `weights=None`, each tensor gets a file of its own."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / graph).write_bytes(bytes(self))
        files = {weights: self.weights} if weights else {k: {k: v} for k, v in self.weights.items()}
        for name, arrays in files.items():
            with (folder / name).open("wb") as stream:
                write_combined(stream, arrays)
        return folder


def _field(value):
    if isinstance(value, (list, tuple)):
        return {"b": "bools", "i": "ints", "f": "floats", "s": "strings"}[
            _field(value[0]) if value else "i"
        ]
    return {bool: "b", int: "i", float: "f", str: "s"}[type(value)]


def _encoded(value):
    if isinstance(value, (list, tuple)):
        return list(map(_encoded, value))
    return value.encode() if isinstance(value, str) else value


def linear_model():
    """`relu(x @ w + b)`, with a weight that nothing uses."""
    desc = Desc()
    desc.feed("x", [-1, 2])
    desc.weight("unused", np.float32([7]))
    desc.apply("mul", "product", "x", desc.weight("w", np.float32([[1, -2], [3, 4]])))
    desc.apply(
        "elementwise_add", "total", "product", desc.weight("b", np.float32([10, -20])), axis=1
    )
    desc.fetch(desc.apply("relu", "y", "total", use_mkldnn=False))
    return desc


def linear_expected(x):
    return np.maximum(x @ np.float32([[1, -2], [3, 4]]) + np.float32([10, -20]), 0)
