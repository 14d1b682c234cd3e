"""Which layer each op belongs to."""

from __future__ import annotations

import itertools
import re
from collections.abc import Sequence
from typing import TypeAlias

from pirjax.compiler.ir import Operation, TensorType, Value
from pirjax.compiler.ir.layers import recorded_layers
from pirjax.compiler.ops import Program
from pirjax.compiler.passes.shapes import LITERALS, RESHAPES

LayerPath: TypeAlias = tuple[str, ...]
"""The names of nested layers, from the outermost inward."""

_GENERATED_NAME = re.compile(r"(\w+_\d+)\.[wb]_\d+")
"""Paddle names a parameter `conv2d_7.w_0` if the user does not. That tells only of one layer."""
_NAME_BOUNDARY = re.compile(r"(?<=[^_./])(?=[_./])|(?<=\d)(?=[a-zA-Z])")
_RELAYS = ("builtin.combine", "pd_op.cast", "pd_op.assign", *RESHAPES)
"""The ops through which a weight may reach the op that it is for."""


def layer_paths(program: Program) -> dict[Operation, LayerPath]:
    """The layers around each op: as traced, as Paddle's file has them, or by the weights' names.

    Inputs and outputs are in no layer, and a constant is in that of its first user.
    """
    everything = list(program.walk())
    constants = constant_ops(program)
    ops = [op for op in everything if op not in constants and not is_boundary(op)]
    recorded = {op: path for op in ops if (path := recorded_layers(op)) is not None}
    paths = _spread(ops, recorded) if any(recorded.values()) else _by_weights(ops, constants)
    for op in reversed(everything):
        if op not in paths:
            users = (use.op for value in op.outputs for use in value.uses if op in constants)
            paths[op] = paths.get(next(users, op), ())
    return paths


def is_boundary(op: Operation) -> bool:
    return op.has("input") or op.has("output")


def constant_ops(program: Program) -> set[Operation]:
    """The weights and literals, and the ops that only pass them on in another form."""
    constants: set[Operation] = set()
    for op in program.walk():
        is_relay = op.op_name in _RELAYS and all(value.owner in constants for value in op.reads())
        if is_relay or op.has("parameter") or op.op_name in LITERALS:
            constants.add(op)
    return constants


def weights_used(op: Operation, constants: set[Operation]) -> list[Value]:
    """The weights among the op's operands, and those behind its constant operands."""
    values = [value for value in op.inputs if value and value.owner in constants]
    weights = []
    for value in values:
        maker = value.get_defining_op()
        if maker and maker.has("parameter"):
            weights.append(value)
        elif maker:
            values += [operand for operand in maker.reads() if operand not in values]
    return weights


def _spread(ops: list[Operation], known: dict[Operation, LayerPath]) -> dict[Operation, LayerPath]:
    """An op with no path is in the layers that the known ops before and after it are both in."""
    paths = dict(known)
    for before, run, after in _gaps(ops, known):
        paths |= dict.fromkeys(run, _common(before, after))
    return paths


def _by_weights(ops: list[Operation], constants: set[Operation]) -> dict[Operation, LayerPath]:
    """A layer is an op with a kernel or a matrix, and the bias, norm and activation after it."""
    paths: dict[Operation, LayerPath] = {}
    for previous, op in zip([None, *ops], ops):
        weights = weights_used(op, constants)
        matrices = [w for w in weights if isinstance(w.ir_type, TensorType) and len(w.shape) > 1]
        variables = [value for value in op.reads() if value.owner not in constants]
        goes_on = [(value.owner, value.has_one_use()) for value in variables] == [(previous, True)]
        if previous in paths and goes_on and not matrices and (weights or op.has("elementwise")):
            paths[op] = paths[previous]
        elif weights:
            paths[op] = _named_after((matrices or weights)[0].name)
    for before, run, after in _gaps(ops, paths):
        shared = _common(before, after)
        for op in run:
            closed = _closed_by(op, before, paths) if op.has("elementwise") else ()
            before = paths[op] = max(closed, shared, key=len)
    return paths


def _closed_by(op: Operation, path: LayerPath, paths: dict[Operation, LayerPath]) -> LayerPath:
    """The innermost layer on the path that has all the op's operands, as for a shortcut's sum."""

    def has(layer: LayerPath, value: Value) -> bool:
        others = itertools.chain([value.get_defining_op()], (use.op for use in value.uses))
        return any(other and paths.get(other, ())[: len(layer)] == layer for other in others)

    while path and not all(has(path, value) for value in op.reads() if not _is_literal(value)):
        path = path[:-1]
    return path


def _is_literal(value: Value) -> bool:
    return isinstance(value.owner, Operation) and value.owner.op_name in LITERALS


def _named_after(weight: str) -> LayerPath:
    """`res2a_branch1_weights` is in `res2`, `res2a` and `res2a_branch1`."""
    if generated := _GENERATED_NAME.fullmatch(weight):
        return (generated[1],)
    return tuple(weight[: match.start()] for match in _NAME_BOUNDARY.finditer(weight)) or (weight,)


def _gaps(
    ops: list[Operation], known: dict[Operation, LayerPath]
) -> list[tuple[LayerPath, Sequence[Operation], LayerPath]]:
    """Each run of ops that have no path, between the paths of the ops around it."""
    runs = [list(run) for _, run in itertools.groupby(ops, known.__contains__)]
    befores = [(), *(known.get(run[-1], ()) for run in runs)]
    afters = [*(known.get(run[0], ()) for run in runs[1:]), ()]
    return [gap for gap in zip(befores, runs, afters) if gap[1][0] not in known]


def _common(a: LayerPath, b: LayerPath) -> LayerPath:
    return tuple(x for x, _ in itertools.takewhile(lambda pair: pair[0] == pair[1], zip(a, b)))
