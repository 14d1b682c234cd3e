"""Layout optimisation: keeps images channels-last (NHWC) from one convolution to the next.

Each convolution gets a transpose before and after it. The one after it then sinks through every op
that can work in either layout, until it cancels against the next. Grad ops are treated like their
forward ops.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from pirjax.compiler.ir import Operation, Value
from pirjax.compiler.ops import OpDef, Program, opdef_of
from pirjax.compiler.passes import chains
from pirjax.compiler.passes.patterns import Rewriter, apply_patterns, attribute, meta_of, pattern
from pirjax.compiler.symbolic import TensorMeta, VectorMeta

_TO_LAST, _TO_FIRST = (0, 2, 3, 1), (0, 3, 1, 2)
"""`_TO_FIRST[axis]` is also where an axis of a channels-first image lies in a channels-last one."""

Changes = dict[str, Any] | None
"""The attributes with which an op does the same on channels-last images; None if it cannot."""


def _format(op: Operation, name: str = "data_format") -> Changes:
    return None if attribute(op, name) == "NHWC" else {name: "NHWC"}


def _axis(op: Operation) -> Changes:
    return {"axis": _TO_FIRST[attribute(op, "axis")]}


def _reduction(op: Operation) -> Changes:
    axes = {axis % 4 for axis in attribute(op, "axis")}
    # Of the channels and one spatial axis, the order would change.
    keeps_order = attribute(op, "keepdim") or 1 in axes or {2, 3} <= axes
    return {"axis": sorted(_TO_FIRST[axis] for axis in axes)} if keeps_order else None


def _slice(op: Operation) -> Changes:
    axes = [_TO_FIRST[axis] for axis in attribute(op, "axes")]
    return None if attribute(op, "decrease_axis") else {"axes": axes}


def _pad(op: Operation) -> Changes:
    widths = attribute(op, "paddings")
    return {"paddings": [widths[2 * axis + end] for axis in _TO_LAST for end in (0, 1)]}


def _prelu(op: Operation) -> Changes:
    return None if attribute(op, "mode") == "element" else _format(op)


_CONVOLUTIONS = ("conv2d", "depthwise_conv2d", "conv2d_transpose", "depthwise_conv2d_transpose")
_CHANGES: dict[str, Callable[[Operation], Changes]] = {
    **dict.fromkeys(_CONVOLUTIONS, _format),
    **dict.fromkeys(["pool2d", "lp_pool2d", "batch_norm", "group_norm", "lrn"], _format),
    **dict.fromkeys(["channel_shuffle", "pixel_shuffle", "pixel_unshuffle"], _format),
    **dict.fromkeys(["nearest_interp", "bilinear_interp", "bicubic_interp", "interp"], _format),
    **dict.fromkeys(["concat", "split", "split_with_num", "softmax", "log_softmax"], _axis),
    **dict.fromkeys(["mean", "sum", "max", "min"], _reduction),
    "affine_channel": lambda op: _format(op, "data_layout"),
    "pad": _pad,
    "prelu": _prelu,
    "slice": _slice,
}
"""For the ops whose first operand and first result are the only images."""


def move_channels_last(program: Program) -> None:
    """Run convolutions, and the ops between them, on channels-last images."""
    apply_patterns(program, [chains.split_of_combine, chains.merge_transposes, _to_channels_last])
    # A transposition that stays goes to its first user, which may be able to absorb it.
    for block in program.blocks:
        placed = set()
        for op in block.ops:
            for value in op.reads():
                back = value.defined_by("pd_op.transpose")
                if back and back.parent is block and back not in placed:
                    placed.add(back)
                    back.move_before(op)
    program.note_inferred()


@pattern("pure")
def _to_channels_last(op: Operation, rewriter: Rewriter) -> list[Any] | None:
    opdef = opdef_of(op)
    forward = (opdef.forward or opdef).variant_of or opdef.forward or opdef
    is_elementwise = "elementwise" in forward.traits
    if not forward.name.startswith(("pd_op.", "legacy.")):
        return None
    if not is_elementwise and forward.short_name not in _CHANGES:
        return None
    sources = range(len(forward.tensors)) if is_elementwise else [0]
    tensors: list[Any] = list(op.inputs[: len(opdef.tensors)])
    if max(_rank(tensors[position]) for position in sources) != 4:
        return None
    # A grad op's last image is the gradient of the first result.
    images = [*sources, *([len(forward.tensors)] if opdef.forward else [])]
    is_wanted = forward.short_name in _CONVOLUTIONS or any(
        _is_transposed(rewriter, tensors[position]) for position in images
    )
    changes = None if not is_wanted else {} if is_elementwise else _CHANGES[forward.short_name](op)
    if changes is None:
        return None
    for position in images:
        tensors[position] = _as_last(rewriter, tensors[position], is_elementwise)
    results = rewriter.again(op, *tensors, **changes)
    for position, like in _image_results(op, forward, sources):
        results[position] = _as_first(rewriter, results[position], like)
    return results


def _image_results(op: Operation, forward: OpDef, sources: Sequence[int]) -> list[tuple[int, Any]]:
    """The positions of the results that are images, each with a value of its rank."""
    if opdef_of(op).forward is None:
        return [(0, op.outputs[0])]
    graded = [position for position, slot in enumerate(forward.tensors) if slot.has_gradient]
    return [(i, op.inputs[position]) for i, position in enumerate(graded) if position in sources]


def _rank(value: Value | None) -> int:
    meta = meta_of(value)
    meta = meta[0] if isinstance(meta, VectorMeta) and meta else meta
    return meta.rank if isinstance(meta, TensorMeta) else -1


def _items(rewriter: Rewriter, value: Value) -> list[Any]:
    combine = rewriter.producer(value, "builtin.combine")
    return combine.inputs if combine else rewriter.split(value)


def _is_transposed(rewriter: Rewriter, value: Value | None) -> bool:
    if combine := rewriter.producer(value, "builtin.combine"):
        return any(_is_transposed(rewriter, item) for item in combine.inputs)
    back = rewriter.producer(value, "pd_op.transpose")
    return back is not None and chains.permutation(back) == _TO_FIRST


def _as_last(rewriter: Rewriter, value: Value | None, broadcasts: bool) -> Any:
    if value is None:
        return None
    if value.is_combine():
        return [_as_last(rewriter, item, broadcasts) for item in _items(rewriter, value)]
    if _is_transposed(rewriter, value):
        return value.owner.inputs[0]  # type: ignore[union-attr]
    if _rank(value) < 4:
        if not broadcasts or meta_of(value).size == 1:
            return value
        value = rewriter.one("pd_op.unsqueeze", value, axis=range(4 - _rank(value)))
    return rewriter.one("pd_op.transpose", value, perm=_TO_LAST)


def _as_first(rewriter: Rewriter, result: Any, like: Value) -> Any:
    if isinstance(result, list):
        return [_as_first(rewriter, item, like) for item in result]
    if _rank(result) < 4:
        return result
    result = rewriter.one("pd_op.transpose", result, perm=_TO_FIRST)
    added = range(4 - _rank(like))
    return rewriter.one("pd_op.squeeze", result, axis=added) if added else result
