"""Graph surgery: extracting a part of a program, and changing the shapes of its inputs."""

from __future__ import annotations

import difflib
from collections.abc import Mapping, Sequence
from typing import Any

from pirjax.compiler import ir
from pirjax.compiler.ir import Operation, TensorType, Value
from pirjax.compiler.ir.printer import Printer
from pirjax.compiler.nests import listed
from pirjax.compiler.ops import Program
from pirjax.compiler.ops.builder import input_attributes
from pirjax.compiler.ops.program import retype
from pirjax.compiler.passes.dead_code import remove_dead_code
from pirjax.compiler.symbolic import Dim, as_dim
from pirjax.errors import ArgumentError, ShapeError


def named_values(program: Program) -> dict[str, Value]:
    """Inputs, weights and outputs by their labels, then the aliases, then numbers such as `%12`."""
    top = program.global_block()
    numbered = {name: v for name, v in Printer(top).numbered().items() if v.block is top}
    is_present = set(numbered.values())
    named = {name: value for name, value in program.aliases.items() if value in is_present}
    for op in top:
        if op.label is not None and not op.has("write"):
            named[op.label] = op.reads()[0] if op.has("output") else op.result(0)
    return named | numbered


def find_value(program: Program, key: Any) -> Value:
    """Look up a value in the top-level block of a program.

    Args:
        program: The program to search. Values inside its regions are not found.
        key: The name of an input, a weight, an output or a legacy variable; a number from the
            program's text, such as "%12"; or the value itself.
    """
    return _find(program, [key])[0]


def extract(program: Program, outputs: Any = None, inputs: Any = None) -> Program:
    """A copy of the part of a program that lies between some inputs and some outputs.

    The copy shares the weights. It keeps the program's writes to them only if `inputs` is empty.

    Args:
        program: The program to copy from. It is not changed.
        outputs: The values to compute, each as `find_value` takes it, alone or in a list. With
            None, they are the program's own outputs.
        inputs: Values that become new inputs, given in the same way. They come first, followed by
            those of the old inputs that are still needed.
    """
    wanted, given = listed(outputs), listed(inputs)
    results, cuts = _find(program, wanted), _find(program, given)
    clone, values = program.clone_with_map()
    builder = ir.Builder(clone.global_block())
    if outputs is not None:
        old_outputs, clone.structure = clone.ops_with("output"), None
        for position, (key, value) in enumerate(zip(wanted, results)):
            name = _name_for(key, f"output_{position}")
            builder.create("builtin.shadow_output", [values[value]], {"output_name": name})
        for op in old_outputs:
            op.replace_all_uses_with(op.reads()[: len(op.outputs)])
            op.erase()
    made = _cut(clone, given, [(value, values[value]) for value in cuts]) if cuts else []
    remove_dead_code(clone)
    for op in clone.ops_with("input"):
        if op.result(0).use_empty() and op not in made:
            op.erase()
    return clone


def with_input_shapes(program: Program, shapes: Mapping[str, Sequence[Any]]) -> Program:
    """A copy of a program with other input shapes, and with every shape inferred again.

    Args:
        program: The program to copy. It is not changed, and the copy shares its weights.
        shapes: The new shapes of some inputs, by name. Each must keep its rank. A size is an int,
            None or -1 if it varies, or a string such as "batch" or "32*h".
    """
    clone = program.clone()
    inputs = {op.label: op for op in clone.ops_with("input")}
    for name, shape in shapes.items():
        if name not in inputs:
            names = ", ".join(map(str, inputs))
            raise ArgumentError(f"there is no input named {name!r}; the program takes {names}")
        op, value = inputs[name], inputs[name].result(0)
        if len(shape) != len(value.shape):
            raise ShapeError(f"`{name}` has rank {len(value.shape)}, so it cannot be {list(shape)}")
        attrs = input_attributes(name, list(map(as_dim, shape)), value.dtype)
        op.attributes.pop("dims", None)
        op.attributes |= {k: attrs[k] for k in attrs.keys() & {"dims", *op.attributes} - {"place"}}
        value.ir_type = TensorType(attrs["shape"], value.dtype)
    clone.note_edit()
    retype(clone)
    return clone


def _name_for(key: Any, default: str) -> str:
    return key if isinstance(key, str) and not key.startswith("%") else default


def _find(program: Program, keys: Sequence[Any]) -> list[Value]:
    named = named_values(program) if any(isinstance(key, str) for key in keys) else {}
    values = []
    for key in keys:
        value = key.as_value() if hasattr(key, "as_value") else named.get(str(key))
        if value is None:
            close = difflib.get_close_matches(str(key), named)
            raise ArgumentError(
                f"the program has no top-level value named {key!r}",
                hint=f"the closest names are {', '.join(close)}" if close else None,
            )
        op = value.get_defining_op()
        if op is None or op.parent is not program.global_block():
            raise ArgumentError("the value belongs to another program, or to a region of this one")
        values.append(value)
    return values


def _cut(
    clone: Program, keys: Sequence[Any], pairs: Sequence[tuple[Value, Value]]
) -> list[Operation]:
    """Make new inputs stand for some values: each is given in the original, and in the copy."""
    top, made, clone.structure = clone.global_block(), [], None
    for op in clone.ops_with("write"):
        op.erase()
    builder = ir.Builder(top, top.front())
    for position, (key, (original, value)) in enumerate(zip(keys, pairs)):
        if not isinstance(value.ir_type, TensorType):
            raise ArgumentError(f"an input must be a tensor, not a value of type {value.ir_type}")
        name = _name_for(key, value.name if value.has_name else f"input_{position}")
        attrs = input_attributes(name, _plain_sizes(original), value.dtype)
        attrs["col"] = -1  # Ahead of the inputs that have a position.
        type_ = TensorType(attrs["shape"], value.dtype)
        made.append(builder.create("pd_op.data", (), attrs, [type_]))
        value.replace_all_uses_with(made[-1].result(0))
    return made


def _plain_sizes(value: Value) -> list[Dim | None]:
    meta: Any = value.symbolic_shape
    return [size if isinstance(size, int) else None for size in meta.shape]
