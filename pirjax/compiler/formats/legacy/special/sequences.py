"""Special cases for legacy ops on tensor arrays, and on sequences with LoD (their lengths)."""

from __future__ import annotations

import itertools

from pirjax.compiler import dtypes
from pirjax.compiler.formats.legacy.control_flow import add_if
from pirjax.compiler.formats.legacy.operation import LegacyOp, special_case
from pirjax.errors import FormatError, UnsupportedError


@special_case("lod_reset")
def lod_reset(op: LegacyOp) -> None:
    """The new LoD is that of Y; or else Y, or an attribute, lists its offsets."""
    source, offsets = op.optional("Y"), op.attr("target_lod", [])
    op.ignore("append")  # Either way the new level is the innermost.
    if source is None:
        values = [stop - start for start, stop in itertools.pairwise(offsets)]
        lengths = op.emit("assign_value", shape=[len(values)], dtype=dtypes.int32, values=values)
    elif op.state.has_lengths(source):
        lengths = op.lengths("Y")
    else:
        flat = op.emit("reshape", op.emit("cast", source, dtype=dtypes.int32), shape=[-1])
        stops = op.emit("slice", flat, axes=[0], starts=[1], ends=[2**31 - 1])
        starts = op.emit("slice", flat, axes=[0], starts=[0], ends=[-1])
        lengths = op.emit("subtract", stops, starts)
    op.give("Out", op.by_table(), lengths)


@special_case("sequence_expand")
def sequence_expand(op: LegacyOp) -> None:
    if op.attr("ref_level", -1) not in (-1, op.desc.only("Y").lod_level - 1):
        raise UnsupportedError("ref_level must be the innermost level of Y's LoD")
    if op.state.has_lengths(op.input("X")):
        op.by_table(out_rows=op.emit("sum", op.emit("multiply", op.lengths("X"), op.lengths("Y"))))
    else:
        op.by_table()


@special_case("sequence_conv")
def sequence_conv(op: LegacyOp) -> None:
    padding = op.optional("PaddingData")
    op.by_table(padding_data=padding if op.attr("paddingTrainable", False) else None)


@special_case("fusion_gru", "fusion_lstm")
def fused_recurrence(op: LegacyOp) -> None:
    """A recurrent op that has the projection of its input fused in."""
    op.ignore("use_seq")
    projected = op.emit("matmul", op.input("X"), op.input("WeightX"))
    op.by_table(input=projected, lengths=op.lengths("X"))


@special_case("fusion_seqconv_eltadd_relu")
def fused_sequence_conv(op: LegacyOp) -> None:
    bias = op.emit("reshape", op.input("Bias"), shape=[-1])
    op.give("Out", op.emit("relu", op.emit("add", op.by_table(), bias)))


@special_case("fusion_seqpool_concat")
def fused_sequence_pool(op: LegacyOp) -> None:
    pooled = []
    for x in op.inputs("X"):
        if (lengths := op.state.lengths(x)) is None:
            raise UnsupportedError(f"{op.desc.type} needs the LoD of every input")
        pooled.append(op.by_table(x=x, lengths=lengths))
    out = op.emit("concat", pooled, axis=op.attr("axis", 1))
    op.give("Out", out, op.emit("full_like", lengths, value=1))


@special_case("sequence_pad")
def sequence_pad(op: LegacyOp) -> None:
    steps = op.attr("padded_length", -1)
    op.by_table(padded_length=op.emit("max", op.lengths("X")) if steps == -1 else steps)


@special_case("crf_decoding", "ctc_align")
def packed_or_padded(op: LegacyOp) -> None:
    is_padded = op.overriding("Length", "InputLength")
    op.by_table(f"pd_op.{op.desc.type}" if is_padded else None)


@special_case("write_to_array")
def write_to_array(op: LegacyOp) -> None:
    op.by_table(array=op.state.read(op.desc.only("Out")))


@special_case("assert")
def assertion(op: LegacyOp) -> None:
    op.ignore("summarize")
    op.state.builder.emit("pd_op.assert", op.input("Cond"), None)


@special_case("select_input")
def select_input(op: LegacyOp) -> None:
    """A `select_input` that was not folded into the branch before it becomes a chain of `if`s."""
    mask, choices = op.emit("cast", op.input("Mask"), dtype=dtypes.int32), op.inputs("X")
    if not choices:
        raise FormatError("select_input has nothing to select from")
    chosen = choices[0]
    for position, choice in enumerate(choices[1:], 1):
        index = op.emit("full", shape=[], value=position, dtype=mask.dtype)
        (chosen,) = add_if(op.state.builder, op.emit("equal", mask, index), [(choice, chosen)])
    op.give("Out", chosen)
