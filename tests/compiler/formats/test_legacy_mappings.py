"""The table of legacy ops, without Paddle. `tests/oracle/legacy` runs the same cases against it."""

import numpy as np
import pytest

import pirjax
from pirjax.compiler.formats.expansions import EXPANSIONS
from pirjax.compiler.ops import OPS, compat
from pirjax.errors import UnsupportedError
from tests.oracle.legacy.case import case, f32, real
from tests.oracle.legacy.table import CASES

NEED_A_WHOLE_PROGRAM = {
    *("write_to_array", "read_from_array", "lod_array_length", "tensor_array_to_tensor"),
    *("select_input", "assert", "data"),
}
"""Arrays and control flow, which have tests of their own."""
ALTERNATIVES = {"pd_op.set_value": "pd_op.set_value_with_tensor"}
"""An op that a special case may translate to by the same entry."""


def translated(row):
    return pirjax.pir.translate_to_pir(row.write()[0])


def test_every_entry_has_a_case():
    covered = {row.type for row in CASES.values()}
    assert compat.entries().keys() - covered == NEED_A_WHOLE_PROGRAM
    assert covered <= compat.entries().keys()


def _names(op, side):
    if op not in OPS:
        expansion = EXPANSIONS[op.removeprefix("pd_op.")]
        sides = {"inputs": expansion.operands, "outputs": expansion.results}
        return sides.get(side, expansion.attrs)
    opdef = OPS[op]
    attrs = [attr.name for attr in opdef.attrs]
    return {
        "inputs": opdef.operand_names,
        "outputs": opdef.result_names,
        "lod": opdef.operand_names + opdef.result_names,
    }.get(side, attrs)


@pytest.mark.parametrize("side", ["inputs", "outputs", "attrs", "tensors", "lod"])
def test_entries_use_real_names(side):
    """Ops that are listed together share a mapping, and each name must belong to one of them."""
    mappings, known = {}, {}
    for entry in compat.entries().values():
        mapping = getattr(entry, side)
        mappings[id(mapping)] = (
            entry.legacy,
            {*mapping, *(mapping.values() if side == "lod" else ())},
        )
        for op in (entry.op, ALTERNATIVES.get(entry.op, entry.op)):
            known.setdefault(id(mapping), set()).update(_names(op, side))
    assert not {
        name: used - known[key] for key, (name, used) in mappings.items() if used - known[key]
    }


@pytest.mark.parametrize("family", sorted({name.partition("-")[0] for name in CASES}))
def test_cases_translate(family):
    for name, row in CASES.items():
        if name.startswith(family):
            translated(row).verify()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (case("relu", X=real(2), fuse_activation="tanh"), "fuse_activation is 'tanh'"),
        (case("softmax", X=real(2), fused_output_scale=2.0), "fused_output_scale is 2.0"),
        (case("fused_softplus", X=real(2), fuse_activation="odd"), "activation 'odd'"),
        (case("fused_bias_act out", x=real(2), quant_scale=0.5), "uses quant_scale"),
        (case("fused_bias_act out", x=real(2), smooth=real(2)), "smooth of fused_bias_act"),
        (case("fc", Input=np.int8([[1]]), W=np.int8([[1]])), "stored as integers"),
        (case("fake_quantize_range_abs_max", X=real(2), InScale=f32(1)), "is_test is False"),
        (case("quantize_linear Y", X=real(2), Scale=f32(1), qmin=-448, qmax=448), "signed integer"),
    ],
)
def test_meanings_that_are_not_translated_raise(row, message):
    with pytest.raises(UnsupportedError, match=message):
        translated(row)


def test_the_gradient_passes_straight_through_simulated_quantisation():
    model = pirjax.jit.compile(translated(case("fake_quantize_dequantize_abs_max", X=real(3))))
    x = pirjax.to_tensor(real(3), stop_gradient=False)
    model(x).sum().backward()
    assert x.grad.tolist() == [1, 1, 1]
